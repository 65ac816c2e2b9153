#include "profile/trace/file_kind.h"

#include <fmt/format.h>

#include "profile/trace/packet_reader.h"
#include "support/text.h"

namespace deoptcheck::profile {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  std::string_view start;
  std::string_view name;
};

constexpr ForeignFormat kForeignFormats[] = {
    {"JAVA PROFILE 1.0.1\0"sv, "a binary hprof file"},
    {"JAVA PROFILE 1.0.2\0"sv, "a binary heap dump"},
    {"JAVA PROFILE 1.0.3\0"sv, "a binary heap dump"},
    {"SIMPLEPERF", "a simpleperf trace"},
    {"PERFILE2", "a perf recording"},
    {"FLR\0"sv, "a Flight Recorder file"},
    {"# tracer:", "an ftrace log"},
    {"TRACE:\n", "an atrace log"},
    {"PK\3\4", "a zip archive"},
    {"\xFF\xFE", "UTF-16 text; save it as UTF-8"},
    {"\xFE\xFF", "UTF-16 text; save it as UTF-8"},
    {"*version\r", "a method trace that was damaged by being copied as text"},
    {"\xEF\xBB\xBF*version", "a method trace that was damaged by being copied as text"},
    {"{", "JSON"},
    {"[", "JSON"},
};

bool starts_like_hprof_text(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = trim(text);
  return text.starts_with("JAVA PROFILE 1.0") || text.starts_with("THREAD START") ||
         text.starts_with("TRACE ") || text.starts_with("CPU SAMPLES");
}

}  // namespace

FileKind identify_file(InputFile& input) {
  const std::string_view start = input.peek(256).substr(0, 256);
  if (start.empty()) {
    input.fail(
        "it is empty: a VM writes its trace when tracing stops, and nothing if it dies first");
  }
  if (start.starts_with("*version\n") || start.starts_with("SLOW")) return FileKind::kMethodTrace;
  if (starts_with_method_packet(start)) return FileKind::kMethodTrace;

  constexpr std::string_view kRefusal = "not an Android method trace or hprof text";
  for (const ForeignFormat& format : kForeignFormats) {
    if (start.starts_with(format.start)) {
      input.fail(fmt::format("{}: it looks like {}", kRefusal, format.name));
    }
  }
  if (starts_like_hprof_text(start)) return FileKind::kHprofText;
  // A Perfetto trace is a protobuf message that repeats field 1.
  if (start.front() == '\n' && valid_utf8(start) != start) {
    input.fail(fmt::format("{}: it looks like a Perfetto trace", kRefusal));
  }
  const std::string_view line = trim(start).substr(0, trim(start).find('\n'));
  input.fail(fmt::format("{}: it starts with \"{}\"", kRefusal, printable(abbreviate(line, 24))));
}

}  // namespace deoptcheck::profile
