#include "harness/host/stress/command_workload.h"

#include <fmt/format.h>

#include "support/text.h"

namespace deoptcheck {
namespace {

class CommandWorkload : public Workload {
 public:
  CommandWorkload(std::vector<std::string> words, const VmInstall* vm)
      : words_(std::move(words)), vm_(vm) {}

  Traits traits() const override { return {}; }

  Start set_up(const fs::path& /*directory*/) override {
    Start start{words_};
    if (vm_ == nullptr) return start;
    const fs::path programs = vm_->home / "bin";
    const char* path = std::getenv("PATH");
    start.environment = {"JAVA_HOME=" + vm_->home.string(),
                         fmt::format("PATH={}:{}", programs.string(), path != nullptr ? path : "")};
    // The command is looked for on the runner's own PATH.
    std::string& program = start.argv.front();
    if (program.find('/') == std::string::npos && is_present(programs / program))
      program = programs / program;
    return start;
  }

  void take_status(const ExitStatus& status, Performance& performance) const override {
    performance.end = status.ok() ? Performance::End::kWell : Performance::End::kBadly;
    performance.ending = status.describe();
  }

  std::pair<std::string, std::string> words_to_repeat() const override {
    std::string after = " --";
    for (const std::string& word : words_) after += ' ' + shell_quote(word);
    return {"stress", after};
  }

 private:
  std::vector<std::string> words_;
  const VmInstall* vm_;
};

}  // namespace

std::unique_ptr<Workload> command_workload(std::vector<std::string> words, const VmInstall* vm) {
  return std::make_unique<CommandWorkload>(std::move(words), vm);
}

}  // namespace deoptcheck
