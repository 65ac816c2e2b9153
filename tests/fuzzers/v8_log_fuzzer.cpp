#include "tick_checks.h"

// V8's code log. Whatever follows "SNAPSHOT" is its snapshot log.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace deoptcheck::profile::code;
  const std::string bytes(data, size);
  const size_t border = bytes.find("SNAPSHOT");
  std::optional<InputFile> snapshot_log;
  if (border != std::string::npos) snapshot_log.emplace("snapshot", bytes.substr(border));
  check_code_log(
      [&] { return read_v8_log(InputFile("input", bytes.substr(0, border)), snapshot_log); });
  return 0;
}
