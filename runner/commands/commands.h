#pragma once

#include <CLI/App.hpp>
#include <functional>
#include <optional>

namespace deoptcheck::runner {

// What the command line asked for. It returns the exit status, or throws InputError for status 2.
using Action = std::function<int()>;

// Tells git bisect run that this commit cannot be tested.
constexpr int kBisectSkip = 125;

// Each adds its subcommand, whose callback sets `chosen`.
void add_run_command(CLI::App& app, Action& chosen);
void add_stress_command(CLI::App& app, Action& chosen);
void add_run_test_command(CLI::App& app, Action& chosen);
void add_list_command(CLI::App& app, Action& chosen);
void add_doctor_command(CLI::App& app, Action& chosen);
void add_new_command(CLI::App& app, Action& chosen);
void add_results_commands(CLI::App& app, Action& chosen);
void add_manual_commands(CLI::App& app, Action& chosen);
void add_trace_command(CLI::App& app, Action& chosen);
void add_prof_command(CLI::App& app, Action& chosen);
void add_fuzz_command(CLI::App& app, Action& chosen);
void add_reduce_command(CLI::App& app, Action& chosen);

// Answers a shell's request for completions, whose words are not yet a command line to parse.
std::optional<int> complete_if_asked(const CLI::App& app, int argc, char** argv);

// run-test keeps ART's spelling of flags, and its status 1 for bad usage.
std::optional<int> run_test_if_asked(CLI::App& app, const Action& chosen, int argc, char** argv);

}  // namespace deoptcheck::runner
