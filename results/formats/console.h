#pragma once

#include <chrono>
#include <cstdio>
#include <map>
#include <string>

#include "results/formats/gate_listener.h"
#include "results/formats/long_runs.h"

namespace deoptcheck {

// Shows a gate as it goes: on a terminal a status line, in a log one line for each case, and in
// both every failure in full. Not for use by two threads at once.
class Console : public GateListener {
 public:
  struct Options {
    bool verbose = false;                // a line for every run
    bool coverage = false;               // each sweep's coverage, method by method
    std::string program = "deoptcheck";  // how to call this program, in commands to type
  };

  Console(std::FILE* out, Options options);

  // Shows only what is wrong, and the end, of a gate that is over.
  void replay(const Report& report);

  void expect(const RunName& run) override;
  void show_progress(const std::vector<RunInProgress>& runs) override;
  void show(const RunResult& result) override;
  void finish(const Report& report) override;

 private:
  struct CaseProgress {
    int64_t planned = 0;
    Summary done;
  };

  void print(std::string_view text);
  void print_heading(Verdict verdict, std::string_view rest);
  void print_case(const std::string& name, const Summary& summary);
  void print_coverage(const RunResult& result);
  void update_status(const std::string& news);

  std::FILE* out_;
  Options options_;
  bool is_terminal_;
  bool has_colour_;
  bool is_replay_ = false;
  bool status_shown_ = false;
  std::chrono::steady_clock::time_point status_time_;
  int64_t planned_ = 0;
  int64_t done_ = 0;
  int64_t red_ = 0;
  std::map<std::string, CaseProgress> cases_;
  LongRuns long_runs_;
  std::string last_error_;
};

}  // namespace deoptcheck
