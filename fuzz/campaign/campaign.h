#pragma once

#include <chrono>
#include <set>

#include "fuzz/campaign/journal.h"
#include "fuzz/campaign/triage.h"
#include "fuzz/generate/mutator.h"

namespace deoptcheck::fuzz {

// Program N of a seed is the same whatever the shard and the number of jobs. Of the VMs, only the
// oldest one's release of Java counts.
struct CampaignOptions {
  Settings settings;
  GateSettings reported_settings;
  Selection selection;
  Shard shard;  // of the programs, not of their runs
  fs::path out;
  std::string flags;  // those that decide the programs and their runs, as a shell takes them
  fs::path feature_directory;
  std::vector<std::string> features;
  std::vector<CaseLocation> mutated_cases;
  int mutant_percent = 50;
  uint64_t first = 0;
  uint64_t programs = 0;  // over all shards; 0: no limit
  double seconds = 0;     // of this sitting; 0: no limit
  double reduce_seconds = 300;
  int runs = 1;  // of each program on each VM
  int jobs = 1;
  bool keeps_all = false;
  bool fails_fast = false;
  bool allows_unproven = false;
};

struct CampaignCounts {
  int64_t programs = 0;
  int64_t proven = 0;  // programs with a proven deoptimization
  int64_t discarded = 0;
  int64_t resumed = 0;    // programs of earlier sittings
  int64_t unvouched = 0;  // green programs that ran on an unknown build, and do not count
};

// Writes programs and runs them, until the time is up. Everything that it learns is in its
// directory at once, so that another campaign there goes on where it stopped.
class Campaign {
 public:
  // Each is called by one thread at a time.
  struct Listener {
    std::function<void(const Campaign&)> on_progress;
    std::function<void(const Finding&)> on_finding;
    std::function<void(const std::string&)> on_triage;
  };

  // Throws InputError and Cancelled.
  Campaign(const Layout& layout, CampaignOptions options, Listener listener);

  // Each throws InputError. If the session is cancelled, the report becomes incomplete.
  void search();
  void triage();

  // Calls on_progress. It may be called from another thread during search().
  void show_progress();
  // For on_progress: the programs that are under way, and for how many seconds each has been.
  std::vector<std::pair<std::string, double>> running() const;

  Report& report() { return report_; }
  const Summary& summary() const { return report_.summary; }
  const CampaignCounts& counts() const { return counts_; }
  const std::map<std::string, Finding>& findings() const { return triage_.findings(); }

 private:
  Description identity();
  std::optional<uint64_t> take_number();
  void replay(const Record& record);
  bool is_mutant(uint64_t number) const;
  std::string name_of_program(uint64_t number) const;
  Record examine(uint64_t number);
  bool is_sound(const CaseLocation& mutant);
  void run_on(const VmConfig& vm, Workbench::Plan& plan, const Program& program, Record& record);
  bool is_finding(const RunResult& result) const;
  std::string repeat_command(uint64_t number) const;
  void count(const Record& record, bool is_new);

  Layout layout_;
  CampaignOptions options_;
  Listener listener_;
  Generator generator_;
  std::optional<Mutator> mutator_;
  Workbench bench_;
  Triage triage_;
  std::optional<Journal> journal_;

  std::mutex mutex_;
  Report report_;
  CampaignCounts counts_;
  std::set<uint64_t> resumed_;
  std::set<uint64_t> unvouched_;
  std::map<uint64_t, std::chrono::steady_clock::time_point> started_;
  uint64_t next_ = 0;  // counted from the first program
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_over_ = false;
};

}  // namespace deoptcheck::fuzz
