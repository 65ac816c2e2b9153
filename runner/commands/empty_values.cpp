#include "runner/commands/empty_values.h"

#include <algorithm>

#include "support/text.h"

namespace deoptcheck::runner {
namespace {

void require_values(const CLI::App& command, const std::vector<std::string>& words) {
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    // Those words are another program's.
    if (option->count() == 0 || name == "COMMAND") continue;
    // After "--vm=", the parser takes the next word for the value.
    if (std::ranges::count(words, name + '=') > 0 ||
        std::ranges::any_of(option->results(),
                            [](const auto& text) { return trim(text).empty(); })) {
      throw CLI::ValidationError(name, "the value is empty");
    }
  }
  for (const CLI::App* part : command.get_subcommands()) require_values(*part, words);
}

}  // namespace

void refuse_empty_values(CLI::App& app, int argc, char** argv) {
  const std::vector<std::string> words(argv, std::find(argv, argv + argc, std::string_view("--")));
  app.parse_complete_callback([&app, words] { require_values(app, words); });
}

}  // namespace deoptcheck::runner
