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

void append_program(CommandWords& words, const RunOptions& options, const std::string& class_path,
                    const fs::path& libraries) {
  for (const std::string& agent : options.agents) words.push_back("-agentpath:" + agent);
  append(words, options.runtime_options);
  append(words, {"-cp", class_path, options.main_class});
  append(words, options.test_libraries);
  append(words, options.args);
  if (options.add_libdir_argument) words.push_back(libraries / "");
  if (options.jvmti) words.push_back(options.library_named("tiagent"));
}

std::string need_of_own_libraries(const BuiltTest& test, const RunOptions& options) {
  if (options.jvmti) return "it asks for jvmti, which needs the libtiagent of a build of ART";
  if (options.add_libdir_argument)
    return "it asks for add_libdir_argument, which needs the test libraries of a build of ART";
  return test.needs.unmet();
}

}  // namespace deoptcheck::run_test
