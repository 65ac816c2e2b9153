#pragma once

#include <CLI/App.hpp>
#include <string>

namespace deoptcheck::runner {

// Fills @VERSION@ and @COMMANDS@ of a page in roff from the definition of the command line.
std::string man_page(const CLI::App& app, std::string frame);

}  // namespace deoptcheck::runner
