#include "runner/commands/report_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "results/formats/html_report.h"
#include "results/formats/json_report.h"
#include "results/formats/junit_report.h"
#include "results/formats/markdown_report.h"
#include "support/error.h"
#include "support/process.h"

namespace deoptcheck::runner {
namespace {

struct ReportFormat {
  const char* flag;
  const char* help;
  void (*write)(const Report&, const fs::path&);
};

constexpr auto kReportFormats = std::to_array<ReportFormat>({
    {"--json", "Write the results as JSON", write_json_report},
    {"--junit", "Write the results as JUnit XML", write_junit_report},
    {"--html", "Write the results as one HTML page", write_html_report},
    {"--markdown", "Write a summary for a pull request", write_markdown_report},
});

}  // namespace

void ReportFlags::add_to(CLI::App& command) {
  for (const ReportFormat& format : kReportFormats) {
    command.add_option(format.flag, files_[format.flag], format.help)->type_name("FILE");
  }
}

void ReportFlags::require_writable(const std::vector<fs::path>& inputs) const {
  std::map<fs::path, std::string> flags_by_file;
  for (const auto& [flag, file] : files_) {
    if (file.empty()) continue;
    require_separate_output(file, inputs);
    const auto [other, is_new] =
        flags_by_file.try_emplace(fs::absolute(file).lexically_normal(), flag);
    if (!is_new && !file.string().starts_with("/dev/")) {
      throw InputError(
          fmt::format("{}: named by both {} and {}", file.string(), other->second, flag));
    }
  }
}

bool ReportFlags::writes_to_stdout() const {
  return std::ranges::any_of(files_, [](const auto& file) { return file.second == "/dev/stdout"; });
}

int ReportFlags::write(const Report& report) const {
  int status = exit_status(report);
  for (const ReportFormat& format : kReportFormats) {
    try {
      if (const fs::path& file = files_.at(format.flag); !file.empty()) format.write(report, file);
    } catch (const InputError& error) {
      std::fprintf(stderr, "deoptcheck: %s\n", printable(error.what()).c_str());
      if (status == 0) status = 2;
    }
  }
  return status;
}

void require_separate_output(const fs::path& output, const std::vector<fs::path>& inputs) {
  require_writable(output);
  for (const fs::path& input : inputs) {
    std::error_code differs;
    if (fs::is_regular_file(input, differs) && fs::equivalent(input, output, differs)) {
      throw InputError(output.string() + ": is also an input, which would be lost");
    }
  }
}

std::string own_command() {
  const fs::path self = fs::read_symlink("/proc/self/exe");
  const std::optional<fs::path> on_path = find_on_path("deoptcheck");
  std::error_code differs;
  return on_path && fs::equivalent(*on_path, self, differs) ? "deoptcheck"
                                                            : shell_quote(self.string());
}

}  // namespace deoptcheck::runner
