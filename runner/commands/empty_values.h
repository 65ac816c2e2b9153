#pragma once

#include <CLI/App.hpp>

namespace deoptcheck::runner {

// Makes it a parse error to give any flag or path an empty value. That is most often a variable
// that was not set, and the default would then be tested in place of what was meant.
void refuse_empty_values(CLI::App& app, int argc, char** argv);

// The arguments as CLI::App::parse takes them, with an empty value for each flag that has lost its
// own, as in "--vm $UNSET --json FILE". The parser would take the next flag for the value.
std::vector<std::string> words_to_parse(const CLI::App& app, int argc, char** argv);

}  // namespace deoptcheck::runner
