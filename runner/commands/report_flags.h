#pragma once

#include <CLI/App.hpp>

#include "results/formats/console.h"
#include "runner/gate/report_files.h"

namespace deoptcheck::runner {

// --json, --junit, --html and --markdown.
void add_report_flags(CLI::App& command, ReportFiles& reports);

// Throws InputError if the output cannot be written, or would replace one of the inputs.
void require_separate_output(const fs::path& output, const std::vector<fs::path>& inputs);

// The name to type to run this program.
std::string own_command();

}  // namespace deoptcheck::runner
