#pragma once

#include <CLI/App.hpp>

#include "results/formats/console.h"
#include "runner/gate/report_files.h"

namespace deoptcheck::runner {

// --json, --junit, --html and --markdown, or `only` one of them.
void add_report_flags(CLI::App& command, ReportFiles& reports, std::string_view only = {});

// A command line that could not be parsed leaves no earlier report under its names either.
void withdraw_reports_of_bad_command(const CLI::App& app);

// The name to type to run this program.
std::string own_command();

}  // namespace deoptcheck::runner
