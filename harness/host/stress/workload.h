#pragma once

#include "harness/judge/stress_judge.h"
#include "support/files.h"
#include "support/process.h"

namespace deoptcheck {

// Something that runs to its end in VMs which it starts itself, and is judged by how it ends.
class Workload {
 public:
  struct Traits {
    bool is_test =
        false;  // otherwise it is the user's command, whose first run has the user's streams
    double plain_limit_seconds = 0;  // with 0, none
  };

  // A program that is run first, for what it leaves behind.
  struct Step {
    std::vector<std::string> argv;
    std::string name;
    double limit_seconds = 0;  // with 0, none
  };

  // How one run of it is started.
  struct Start {
    std::vector<std::string> argv;
    std::vector<std::string> environment = {};  // NAME=VALUE, beside the runner's own
    size_t launcher = 0;                        // the word before which a debugger goes
    std::vector<Step> steps = {};
  };

  virtual ~Workload() = default;

  virtual Traits traits() const = 0;
  // Why it cannot run. Throws InputError if it is bad.
  virtual std::optional<Refusal> prepare() { return std::nullopt; }
  // The directory is empty, and lasts for this run.
  virtual Start set_up(const fs::path& directory) = 0;
  // After a failure without stress: whether later runs will be set up in a more thorough way.
  virtual bool set_up_more() { return false; }
  virtual void take_status(const ExitStatus& status, Performance& performance) const = 0;
  // The words of deoptcheck's command line before its flags, and those after them.
  virtual std::pair<std::string, std::string> words_to_repeat() const = 0;
};

}  // namespace deoptcheck
