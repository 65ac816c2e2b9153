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

const CLI::Option* option_named_by(const CLI::App& command, const std::string& word) {
  return word.starts_with('-') ? command.get_option_no_throw(word.substr(0, word.find('=')))
                               : nullptr;
}

}  // namespace

void refuse_empty_values(CLI::App& app, int argc, char** argv) {
  const std::vector<std::string> words(argv, std::find(argv, argv + argc, std::string_view("--")));
  app.parse_complete_callback([&app, words] { require_values(app, words); });
}

std::vector<std::string> words_to_parse(const CLI::App& app, int argc, char** argv) {
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  const CLI::App* command = &app;
  for (size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    const CLI::Option* option = option_named_by(*command, words[i]);
    if (option == nullptr) {
      // From here on the words are another program's.
      if (command->get_option_no_throw("COMMAND") != nullptr) break;
      const auto named = command->get_subcommands(
          [&](const CLI::App* part) { return part->check_name(words[i]); });
      if (!named.empty()) command = named.front();
      continue;
    }
    const size_t equals = words[i].find('=');
    const bool ends_with_equals = equals == words[i].size() - 1;
    if (option->get_expected_min() == 0 || (equals != std::string::npos && !ends_with_equals))
      continue;
    if (ends_with_equals) words[i].pop_back();
    ++i;
    if (ends_with_equals || (i < words.size() && option_named_by(*command, words[i]) != nullptr)) {
      words.emplace(words.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  std::ranges::reverse(words);
  return words;
}

}  // namespace deoptcheck::runner
