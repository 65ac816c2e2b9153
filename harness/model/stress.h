#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/model/compile_report.h"
#include "harness/model/refusal.h"
#include "results/model/result.h"

// What the host and a VM say to each other while a program is deoptimized in one pass.
namespace deoptcheck {

// All but the last are controls, each of which has a little more of what stress does to a VM.
enum class Manner {
  kPlain,   // the VM options alone
  kSham,    // the agent and the hooks too, which never fire
  kTraced,  // tracing from start to end, so that no frame is ever compiled
  kStressed,
};

struct StressOrders {
  Manner manner = Manner::kStressed;
  uint64_t seed = 1;
  Tier tier = Tier::kTiered;
  Trigger trigger = Trigger::kStress;
  std::vector<std::string> packages = {};  // globs; with none, all but the JDK and the launchers
  // With any, hooks fire only there, and again and again. A bci of -1 stands for the whole method.
  std::vector<Scope> places = {};
  int budget = 0;                                   // of traps in one VM; with 0, time decides
  std::vector<std::string> options = {};            // after the VM's own
  std::map<std::string, std::string> classes = {};  // the harness's own, by their internal names
  bool keeps_logs = false;

  bool has(Trigger way) const { return trigger == Trigger::kStress || trigger == way; }
};

// Whether a class, as in a.b.C, is to be stressed.
bool is_chosen_class(const std::vector<std::string>& packages, const std::string& name);

// The first word to a VM that a command is starting.
struct StressWelcome {
  StressOrders orders;
  std::string directory;  // its own, for its logs
  std::string shim;
};

struct ClassToHook {
  std::string bytes;
};

// A method with hooks. Its bytecode indexes are those of the hooked code, unless said otherwise.
struct HookedMethod {
  std::string name;  // as in Counter.sum(I)I
  int first_hook = 0;
  std::vector<int> hook_bcis = {};  // of each hook's call
  std::vector<int> polls = {};      // the hooks that can hand the thread to the harness
  std::vector<int> loop_bcis = {};
  // Triples of an index, the same in the original code, and the line. There is one wherever the
  // line or the distance between the two changes.
  std::vector<int> marks = {};

  // In the original code. A hook stands for the instruction after it.
  Scope place_of(int bci) const;
  // -1 if no hook's call is there.
  int hook_at(int bci) const;
};

struct HookedClass {
  std::string bytes = {};  // empty if the class cannot be read
  std::string source_file = {};
  std::vector<HookedMethod> methods = {};
};

// A known method, compiled and then traced beside the run. It shows that the thread runs compiled
// code again, and that this VM's tracing deoptimizes at all.
enum class Control { kNotRun, kDeoptimized, kNoEvidence };

// A VM that a command has started.
struct StressedVm {
  std::string library;
  std::string id;  // as in hotspot-17.0.15
  std::string description = {};
  std::vector<std::string> options = {};
  std::optional<Refusal> lack = {};
  // It has a WhiteBox of its own, with which it can ask what is compiled.
  bool watches_compiler = false;
  Control control = Control::kNotRun;
};

// What has happened in a VM since its last news.
struct StressNews {
  std::vector<std::string> compiled = {};  // methods, each once
  std::vector<std::string> proven = {};
  std::vector<Deopt> deopts = {};
  std::vector<Scope> toggled = {};  // the places, told before anything can go wrong there
  std::vector<Scope> planted = {};
  std::set<std::string> intrinsics = {};
  bool main_is_refused = false;  // the VM's options forbid compiling it

  bool operator==(const StressNews&) const = default;
};

// The news of any number of VMs, added up.
class StressTally {
 public:
  void add(const StressNews& news);

  const std::vector<Deopt>& deopts() const { return deopts_; }
  // The last few, with the latest last.
  const std::vector<Deopt>& latest() const { return latest_; }
  MethodCounts methods() const;
  std::vector<std::string> unproven_methods() const;
  std::vector<MethodTraps> traps() const;
  // Where hooks fired, or were to, with the latest first.
  std::vector<Scope> places() const;
  const std::set<std::string>& intrinsics() const { return intrinsics_; }
  bool main_is_refused() const { return main_is_refused_; }

 private:
  using Key = std::tuple<std::string, int, Tier, std::string, std::string, Removed>;

  std::map<std::string, bool> is_proven_;
  std::map<Key, size_t> deopt_numbers_;
  std::vector<Deopt> deopts_;
  std::vector<Deopt> latest_;
  std::map<Scope, bool> is_taken_;
  std::map<Scope, int64_t> last_uses_;
  int64_t uses_ = 0;
  std::set<std::string> intrinsics_;
  bool main_is_refused_ = false;
};

}  // namespace deoptcheck
