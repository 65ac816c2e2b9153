#include "profile/trace/text_part.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck::profile {
namespace {

enum class TextSection : uint8_t { kNone, kVersion, kThreads, kMethods, kUnknown };

void require_room(const InputFile& input, size_t used, size_t limit, std::string_view things) {
  if (used >= limit) {
    input.fail_at_byte(input.offset(), fmt::format("over the limit of {} {}", limit, things));
  }
}

std::optional<DeoptMarker> parse_marker(std::string_view value) {
  const std::vector<std::string_view> fields = split(value, '\t');
  if (fields.size() < 4) return std::nullopt;
  const auto micros = parse_whole<uint64_t>(fields[0]);
  const auto bci = parse_whole<int>(fields[2]);
  if (!micros || !bci) return std::nullopt;
  return DeoptMarker{*micros * 1000, std::string(fields[1]), *bci, std::string(fields[3])};
}

bool add_key_line(const InputFile& input, std::string_view line, TraceInfo& info) {
  const size_t equals = line.find('=');
  // The version number is repeated in the binary header, which is the one that counts.
  if (equals == std::string_view::npos) return parse_whole<int>(trim(line)).has_value();
  require_room(input, info.keys.size() + info.deopts.size(), kMaxTraceKeys, "keys");
  const std::string_view name = line.substr(0, equals);
  const std::string_view value = line.substr(equals + 1);
  if (name != "deopt") {
    info.keys.emplace_back(name, value);
    return true;
  }
  std::optional<DeoptMarker> marker = parse_marker(value);
  if (marker) info.deopts.push_back(std::move(*marker));
  return marker.has_value();
}

bool add_thread_line(const InputFile& input, std::string_view line, TraceInfo& info) {
  const size_t tab = line.find('\t');
  const auto id = parse_whole<uint32_t>(line.substr(0, tab));
  if (!id || tab == std::string_view::npos) return false;
  add_thread(input, *id, line.substr(tab + 1), info);
  return true;
}

// What the line should have been, or nothing if it was read.
std::string_view add_section_line(const InputFile& input, TextSection section,
                                  std::string_view line, TraceInfo& info) {
  switch (section) {
    case TextSection::kNone:
      return "*version";
    case TextSection::kVersion:
      if (add_key_line(input, line, info)) return {};
      return line.starts_with("deopt=") ? "a time, a method, a bci and a tier" : "key=value";
    case TextSection::kThreads:
      return add_thread_line(input, line, info) ? "" : "a thread's id, a tab and its name";
    case TextSection::kMethods:
      return add_method_line(input, line, info) ? "" : "a method's id, class and name, with tabs";
    case TextSection::kUnknown:
      break;
  }
  return {};
}

TextSection section_named(std::string_view line) {
  if (line == "*version") return TextSection::kVersion;
  if (line == "*threads") return TextSection::kThreads;
  return line == "*methods" ? TextSection::kMethods : TextSection::kUnknown;
}

}  // namespace

bool read_text_part(InputFile& input, TraceInfo& info) {
  const uint64_t start = input.offset();
  TextSection section = TextSection::kNone;
  for (std::string_view line = input.line(); line.ends_with('\n'); line = input.line()) {
    require_room(input, input.offset() - start, kMaxTextPartBytes, "bytes of text");
    const uint64_t line_start = input.offset() - line.size();
    line.remove_suffix(1);
    if (line == "*end") return true;
    if (line.starts_with('*')) {
      section = section_named(line);
      continue;
    }
    const std::string_view expected = add_section_line(input, section, line, info);
    if (expected.empty()) continue;
    const std::string cause =
        fmt::format("expected {}, found \"{}\"", expected, printable(abbreviate(line, 60)));
    if (start == 0) input.fail_at_line(cause);
    input.fail_at_byte(line_start, cause);
  }
  return false;
}

bool add_method_line(const InputFile& input, std::string_view line, TraceInfo& info) {
  if (line.starts_with("0x")) line.remove_prefix(2);
  const size_t tab = line.find('\t');
  const auto id = parse_whole<uint64_t>(line.substr(0, tab), 16);
  return id && tab != std::string_view::npos && add_method(input, *id, line.substr(tab + 1), info);
}

bool add_method(const InputFile& input, uint64_t id, std::string_view fields, TraceInfo& info) {
  if (fields.ends_with('\n')) fields.remove_suffix(1);
  std::vector<std::string_view> parts = split(fields, '\t');
  if (parts.size() < 2) return false;
  parts.resize(5);
  Frame frame{std::string(parts[0]), std::string(parts[1]), std::string(parts[2]),
              std::string(parts[3])};
  frame.line = std::max(parse_whole<int>(parts[4]).value_or(-1), Frame::kUnknownLine);
  // Dalvik writes java/lang/String. Where there are dots, a slash belongs to a hidden class's name.
  if (frame.class_name.find('.') == std::string::npos &&
      frame.class_name.find("/0x") == std::string::npos) {
    std::ranges::replace(frame.class_name, '/', '.');
  }
  require_room(input, info.methods.size(), kMaxTraceMethods, "methods");
  info.methods.try_emplace(id, std::move(frame));
  return true;
}

void add_thread(const InputFile& input, uint32_t id, std::string_view name, TraceInfo& info) {
  require_room(input, info.threads.size(), kMaxTraceThreads, "threads");
  info.threads.try_emplace(id, name);
}

}  // namespace deoptcheck::profile
