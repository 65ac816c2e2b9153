#include "runner/commands/report_flags.h"

#include "support/process.h"

namespace deoptcheck::runner {

void add_report_flags(CLI::App& command, ReportFiles& reports, std::string_view only) {
  for (auto& [format, path] : reports.files()) {
    if (!only.empty() && format->flag != only) continue;
    command.add_option(format->flag, path, format->help)->type_name("FILE");
  }
}

void withdraw_reports_of_bad_command(const CLI::App& app) {
  if (app.count("--parse-only") > 0) return;
  for (const CLI::App* command : app.get_subcommands()) {
    ReportFiles reports;
    const std::vector<std::string> unknown = command->remaining();
    std::vector<fs::path> inputs(unknown.begin(), unknown.end());
    for (const CLI::Option* option : command->get_options()) {
      if (reports.has_flag(option->get_name())) continue;
      inputs.insert(inputs.end(), option->results().begin(), option->results().end());
    }
    for (auto& [format, path] : reports.files()) {
      const CLI::Option* option = command->get_option_no_throw(format->flag);
      if (option != nullptr && option->count() > 0) path = option->results().back();
    }
    // In "report --json FILE", with no other file, that one was meant as the input.
    if (command->get_name() == "report" && command->count("FILE") == 0) {
      inputs.push_back(reports.path_of("--json"));
    }
    reports.withdraw(inputs);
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
