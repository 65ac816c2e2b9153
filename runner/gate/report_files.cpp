#include "runner/gate/report_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "results/formats/html_report.h"
#include "results/formats/json_report.h"
#include "results/formats/junit_report.h"
#include "results/formats/markdown_report.h"
#include "support/error.h"

namespace deoptcheck::runner {
namespace {

constexpr auto kReportFormats = std::to_array<ReportFormat>({
    {"--json", "Write the results as JSON", write_json_report},
    {"--junit", "Write the results as JUnit XML", write_junit_report},
    {"--html", "Write the results as one HTML page", write_html_report},
    {"--markdown", "Write a summary for a pull request", write_markdown_report},
});

}  // namespace

ReportFiles::ReportFiles() {
  for (const ReportFormat& format : kReportFormats) files_.push_back({&format, {}});
}

bool ReportFiles::has_flag(std::string_view name) const {
  return std::ranges::any_of(files_, [&](const File& file) { return file.format->flag == name; });
}

void ReportFiles::claim(const std::vector<fs::path>& inputs) const {
  std::map<fs::path, std::string> flags_by_file;
  for (const auto& [format, file] : files_) {
    if (file.empty()) continue;
    require_writable(file);
    for (const fs::path& input : inputs) {
      std::error_code differs;
      if (fs::is_regular_file(input, differs) && fs::equivalent(input, file, differs)) {
        throw InputError(file.string() + ": is also an input, which would be lost");
      }
    }
    const auto [other, is_new] =
        flags_by_file.try_emplace(fs::absolute(file).lexically_normal(), format->flag);
    if (!is_new && !file.string().starts_with("/dev/")) {
      throw InputError(
          fmt::format("{}: named by both {} and {}", file.string(), other->second, format->flag));
    }
  }
}

bool ReportFiles::writes_to_stdout() const {
  return std::ranges::any_of(files_, [](const File& file) { return file.path == "/dev/stdout"; });
}

int ReportFiles::write(const Report& report) const {
  int status = exit_status(report);
  for (const auto& [format, file] : files_) {
    try {
      if (!file.empty()) format->write(report, file);
    } catch (const InputError& error) {
      std::fprintf(stderr, "deoptcheck: %s\n", printable(error.what()).c_str());
      if (status == 0) status = 2;
    }
  }
  return status;
}

}  // namespace deoptcheck::runner
