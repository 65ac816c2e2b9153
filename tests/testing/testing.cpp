#include "testing/testing.h"

#include "support/text.h"

namespace deoptcheck::test {

fs::path source_dir() { return DEOPTCHECK_SOURCE_DIR; }
fs::path program() { return fs::path(DEOPTCHECK_BUILD_DIR) / "bin" / "deoptcheck"; }
Layout layout() { return Layout(DEOPTCHECK_BUILD_DIR); }
fs::path default_jdk() { return DEOPTCHECK_BUILD_JDK; }

std::vector<fs::path> all_jdks() {
  std::vector<fs::path> homes = {default_jdk()};
  const char* more = std::getenv("DEOPTCHECK_TEST_JDKS");
  for (const std::string_view home : split(more != nullptr ? more : "", ':')) {
    if (!home.empty()) homes.emplace_back(home);
  }
  return homes;
}

CommandOutput run_deoptcheck(std::vector<std::string> arguments,
                             std::vector<std::string> environment) {
  arguments.insert(arguments.begin(), program());
  return run_command({.argv = std::move(arguments), .set_environment = std::move(environment)});
}

fs::path Sandbox::write(const fs::path& name, std::string_view content) const {
  fs::path file = path() / name;
  fs::create_directories(file.parent_path());
  write_file(file, content);
  return file;
}

std::string Sandbox::read(const fs::path& name) const {
  return read_file(path() / name, 256 * kMiB);
}

}  // namespace deoptcheck::test
