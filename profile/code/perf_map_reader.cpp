#include <fmt/format.h>

#include "profile/code/code_log.h"
#include "profile/code/text_lines.h"

namespace deoptcheck::profile::code {

CodeLog read_perf_map(const InputFile& file) {
  constexpr std::string_view kKind = "a perf map (lines of START SIZE NAME, in hexadecimal)";
  CodeLog log{.files = {file}};
  const std::string_view text = file.bytes();
  const size_t unfinished_line = text.rfind('\n') + 1;
  for_each_line(text, [&](std::string_view line, size_t number) {
    const bool is_unfinished = line.data() >= text.data() + unfinished_line;
    const std::optional<uint64_t> start = parse_number(take_word(line), 16);
    const std::optional<uint64_t> size = parse_number(take_word(line), 16);
    if (start && size && (!line.empty() || !is_unfinished)) {
      log.add({.address = *start, .size = *size, .name = line});
    } else if (log.changes.empty()) {
      file.fail_as_not(kKind);
    } else if (is_unfinished) {
      log.truncation = fmt::format("{}: truncated in line {}", file.name(), number);
    } else {
      file.fail(fmt::format("line {}: expected START SIZE NAME, in hexadecimal", number));
    }
  });
  if (log.changes.empty()) file.fail_as_not(kKind);
  return log;
}

}  // namespace deoptcheck::profile::code
