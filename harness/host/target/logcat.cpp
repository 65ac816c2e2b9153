#include "harness/host/target/logcat.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "support/text.h"

namespace deoptcheck {
namespace {

struct LogcatLine {
  std::string writer;
  std::string_view message;
};

// "DATE TIME PID TID LEVEL TAG: MESSAGE"
LogcatLine split_logcat_line(std::string_view line) {
  std::string date;
  std::string time;
  LogcatLine parts;
  std::istringstream(std::string(line)) >> date >> time >> parts.writer;
  parts.message = line.substr(std::min(line.find(": "), line.size()));
  parts.message.remove_prefix(std::min<size_t>(2, parts.message.size()));
  if (parts.message.ends_with('\r')) parts.message.remove_suffix(1);
  return parts;
}

}  // namespace

// The process itself logs the signal. Another, crash_dump, then logs the stack and names it.
std::string crash_in_logcat(std::string_view log, std::string_view pid) {
  if (pid.empty()) return "";
  std::vector<LogcatLine> lines;
  for (const std::string_view line : split(log, '\n')) lines.push_back(split_logcat_line(line));
  const std::string lead = fmt::format("pid: {},", pid);
  std::string dumper;
  for (const LogcatLine& line : lines) {
    if (line.message.starts_with(lead)) dumper = line.writer;
  }
  std::string report;
  for (const LogcatLine& line : lines) {
    if (line.writer == pid || (!dumper.empty() && line.writer == dumper))
      report.append(line.message) += '\n';
  }
  return report;
}

}  // namespace deoptcheck
