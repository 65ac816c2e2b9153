#include "profile/hprof/hprof_lines.h"

#include <algorithm>
#include <ctime>
#include <iomanip>
#include <sstream>

#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck::profile::hprof {
namespace {

constexpr size_t kAbsent = std::string_view::npos;

// Takes what is before the first `end`, and `end` itself, from the front of `text`.
std::optional<std::string_view> take_until(std::string_view& text, std::string_view end) {
  const size_t at = text.find(end);
  if (at == kAbsent) return std::nullopt;
  const std::string_view taken = text.substr(0, at);
  text.remove_prefix(at + end.size());
  return taken;
}

std::optional<uint64_t> take_number(std::string_view& text, std::string_view before,
                                    std::string_view after) {
  if (!take_until(text, before)) return std::nullopt;
  return parse_whole<uint64_t>(trim(take_until(text, after).value_or("")));
}

// Where the parenthesis that ends the line opens. A name may have others, as C++ names do.
size_t location_start(std::string_view line) {
  if (!line.ends_with(')')) return kAbsent;
  size_t open = 0;
  for (size_t i = line.size(); i-- > 0;) {
    if (line[i] == ')') ++open;
    if (line[i] == '(' && --open == 0) return i;
  }
  return line.find('(');
}

void read_location(std::string_view location, Frame& frame) {
  if (location == "Native Method") {
    frame.line = Frame::kNativeLine;
    return;
  }
  if (const size_t colon = location.rfind(':'); colon != kAbsent) {
    const std::string_view line = location.substr(colon + 1);
    const std::optional<int> number = parse_whole<int>(line);
    if (number || line == "Native method" || line == "Unknown line" || line == "Compiled method") {
      frame.line = line == "Native method" ? Frame::kNativeLine
                                           : std::max(number.value_or(-1), Frame::kUnknownLine);
      location = location.substr(0, colon);
    }
  }
  if (location != "Unknown Source" && location != "<Unknown Source>") frame.file = location;
}

int64_t parse_local_date(std::string_view text) {
  std::istringstream stream{std::string(trim(text))};
  stream.imbue(std::locale::classic());
  tm local{};
  local.tm_isdst = -1;
  if (!(stream >> std::get_time(&local, "%a %b %d %H:%M:%S %Y"))) return 0;
  constexpr int64_t kNanosPerSecond = 1'000'000'000;
  return std::clamp<int64_t>(mktime(&local), 0, INT64_MAX / kNanosPerSecond) * kNanosPerSecond;
}

}  // namespace

std::optional<ProfileThread> parse_thread_start(std::string_view line) {
  const std::optional<uint64_t> id = take_number(line, ", id = ", ", name=\"");
  // Quotes in a name are not escaped, so it reaches to the last thing that can end it.
  constexpr std::string_view kBetween = "\", group=\"";
  if (!id || !line.ends_with("\")")) return std::nullopt;
  line.remove_suffix(2);
  const size_t between = line.rfind(kBetween);
  if (between == kAbsent) return std::nullopt;
  return ProfileThread{*id, std::string(line.substr(0, between)),
                       std::string(line.substr(between + kBetween.size()))};
}

std::optional<uint64_t> parse_thread_end(std::string_view line) {
  return take_number(line, "(id = ", ")");
}

std::optional<TraceHeading> parse_trace_heading(std::string_view line) {
  const std::optional<uint64_t> id = take_number(line, "TRACE ", ":");
  if (!id) return std::nullopt;
  if (line.empty()) return TraceHeading{*id, std::nullopt};
  const std::optional<uint64_t> thread = take_number(line, "(thread=", ")");
  if (!thread) return std::nullopt;
  return TraceHeading{*id, thread};
}

std::optional<Frame> parse_frame(std::string_view line) {
  const size_t open = location_start(line);
  if (open == kAbsent || open == 0) return std::nullopt;
  const std::string_view label = line.substr(0, open);
  const size_t dot = label.rfind('.');
  Frame frame{.name = std::string(label)};
  if (dot != kAbsent && dot != 0) {
    frame = {std::string(label.substr(0, dot)), std::string(label.substr(dot + 1))};
  }
  read_location(line.substr(open + 1, line.size() - open - 2), frame);
  return frame;
}

std::optional<TableHeading> parse_table_heading(std::string_view line) {
  const std::optional<uint64_t> total = take_number(line, "(total = ", ")");
  if (!total) return std::nullopt;
  return TableHeading{*total, parse_local_date(line)};
}

// The percentages follow the writer's locale, and the counts give them anyway.
std::optional<TableRow> parse_table_row(std::string_view line) {
  if (!take_until(line, "%") || !take_until(line, "%")) return std::nullopt;
  const auto take_column = [&line] {
    line = trim(line);
    return parse_whole<uint64_t>(take_until(line, " ").value_or(""));
  };
  const std::optional<uint64_t> count = take_column();
  const std::optional<uint64_t> trace = take_column();
  if (!count || !trace) return std::nullopt;
  return TableRow{*count, *trace};
}

}  // namespace deoptcheck::profile::hprof
