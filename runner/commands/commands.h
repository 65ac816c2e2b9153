#pragma once

#include <CLI/App.hpp>
#include <functional>

namespace deoptcheck::runner {

// What the command line asked for. It returns the exit status, or throws InputError for status 2.
using Action = std::function<int()>;

// Each adds its subcommand, whose callback sets `chosen`.
void add_run_command(CLI::App& app, Action& chosen);
void add_list_command(CLI::App& app, Action& chosen);
void add_doctor_command(CLI::App& app, Action& chosen);
void add_trace_command(CLI::App& app, Action& chosen);
void add_prof_command(CLI::App& app, Action& chosen);
void add_fuzz_command(CLI::App& app, Action& chosen);
void add_reduce_command(CLI::App& app, Action& chosen);

}  // namespace deoptcheck::runner
