#pragma once

#include <CLI/App.hpp>
#include <string>
#include <vector>

namespace deoptcheck::runner {

// What the last of the words after the program's name may become, by the definition of the command
// line. Nothing where a file's name, or any text, may stand.
std::vector<std::string> completions(const CLI::App& app, const std::vector<std::string>& words);

}  // namespace deoptcheck::runner
