#include "runner/gate/report_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "results/formats/html_report.h"
#include "results/formats/json_reader.h"
#include "results/formats/json_report.h"
#include "results/formats/junit_report.h"
#include "results/formats/markdown_report.h"
#include "support/error.h"
#include "support/precious_files.h"

namespace deoptcheck::runner {
namespace {

constexpr auto kReportFormats = std::to_array<ReportFormat>({
    {"--json", "Write the results as JSON", OutputFormat::kJson, write_json_report},
    {"--junit", "Write the results as JUnit XML", OutputFormat::kOther, write_junit_report},
    {"--html", "Write the results as one HTML page", OutputFormat::kOther, write_html_report},
    {"--markdown", "Write a summary for a pull request", OutputFormat::kOther,
     write_markdown_report},
});

OutputGuard guard_of(const std::vector<fs::path>& inputs) {
  OutputGuard guard;
  for (const fs::path& input : inputs) guard.reads(input);
  return guard;
}

// Throws InputError for some files that are none.
bool holds_report(const ReportFiles::File& file) {
  std::string head(4096, '\0');
  std::ifstream(file.path).read(head.data(), std::ssize(head));
  if (is_report(head)) return true;
  // Results that another program has laid out anew.
  return file.format->content == OutputFormat::kJson && read_json_report(file.path).complete;
}

bool is_replaceable_report(const ReportFiles::File& file, const std::vector<fs::path>& inputs) {
  std::error_code missing;
  if (!fs::is_regular_file(file.path, missing) || is_stream(file.path)) return false;
  try {
    guard_of(inputs).writes(file.format->flag, file.path, file.format->content).check();
    return holds_report(file);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

ReportFiles::ReportFiles() {
  for (const ReportFormat& format : kReportFormats) files_.push_back({&format, {}});
}

const fs::path& ReportFiles::path_of(std::string_view flag) const {
  return std::ranges::find(files_, flag, [](const File& file) { return file.format->flag; })->path;
}

bool ReportFiles::has_flag(std::string_view name) const {
  return std::ranges::any_of(files_, [&](const File& file) { return file.format->flag == name; });
}

void ReportFiles::claim(const std::vector<fs::path>& inputs) const {
  withdraw(inputs);
  check(inputs);
}

void ReportFiles::withdraw(const std::vector<fs::path>& inputs) const {
  Report unfinished;
  unfinished.complete = false;
  for (const File& file : files_) {
    if (!is_replaceable_report(file, inputs)) continue;
    try {
      file.format->write(unfinished, file.path);
    } catch (const InputError&) {
      // The disk is full.
      std::error_code stays;
      fs::remove(link_target(file.path), stays);
    }
  }
}

void ReportFiles::check(const std::vector<fs::path>& inputs) const {
  OutputGuard guard = guard_of(inputs);
  for (const auto& [format, path] : files_) guard.writes(format->flag, path, format->content);
  guard.check();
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
