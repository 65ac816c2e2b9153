#include "harness/host/launch/launcher.h"

#include "support/text.h"

namespace deoptcheck::run_test {

void append(CommandWords& words, const CommandWords& more) {
  words.insert(words.end(), more.begin(), more.end());
}

CommandWords wrapper_of(const RunOptions& options) {
  CommandWords words;
  for (const std::string& command : options.invoke_with) {
    for (const std::string_view word : split(command, ' ')) {
      if (!word.empty()) words.emplace_back(word);
    }
  }
  return words;
}

void append_program(CommandWords& words, const RunOptions& options, const std::string& class_path) {
  for (const std::string& agent : options.agents) words.push_back("-agentpath:" + agent);
  append(words, options.runtime_options);
  append(words, {"-cp", class_path, options.main_class, options.library_name()});
  append(words, options.args);
}

}  // namespace deoptcheck::run_test
