#pragma once

#include "harness/model/reply.h"
#include "harness/model/stress.h"

// The verdict on a jtreg test or a command, which is judged by how it ends.
namespace deoptcheck {

// One run of it, from start to end.
struct Performance {
  enum class End {
    kWell,
    kBadly,
    kDeclined,  // it says that it cannot be a test here
    kOverTime,
    kHung,    // one of its VMs said so
    kKilled,  // by a signal from outside
  };

  Manner manner = Manner::kStressed;
  End end = End::kWell;
  std::string ending = {};  // as in "exited with status 1"
  std::string output = {};  // its end, unless it went to the user
  std::optional<Death> crash = {};
  std::vector<StressedVm> vms = {};
  StressTally tally = {};
  double seconds = 0;

  bool went_well() const { return end == End::kWell && !crash; }
};

struct StressCharge {
  RunName name;
  // Stress may hide what a test is about, so a test runs without it first.
  bool is_plain_first = false;
  bool has_controls = true;
  double timeout_seconds = 0;         // if the user gave one
  int least_percent_proven = 0;       // of the compiled methods
  std::string required_library = {};  // of the VM that the user named
};

// The run's result, or else the manner in which it is to be performed next. Pure.
std::variant<RunResult, Manner> judge(const StressCharge& charge,
                                      const std::vector<Performance>& performances);

// The first one under stress, or null.
const Performance* judged_performance(const std::vector<Performance>& performances);

// The VM that a result is about: the first that ran the library, or else the last of all.
const StressedVm* judged_vm(const Performance& performance, const std::string& library);

}  // namespace deoptcheck
