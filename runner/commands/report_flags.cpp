#include "runner/commands/report_flags.h"

#include "support/error.h"
#include "support/process.h"

namespace deoptcheck::runner {

void add_report_flags(CLI::App& command, ReportFiles& reports) {
  for (auto& [format, path] : reports.files()) {
    command.add_option(format->flag, path, format->help)->type_name("FILE");
  }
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
