#pragma once

#include <map>

#include "fuzz/reduce/reducer.h"

namespace deoptcheck::fuzz {

// The red programs that have one signature.
struct Finding {
  std::string signature;
  std::vector<RunResult> examples;  // the first few
  std::vector<std::string> programs;
  fs::path directory;
  std::string status = "not triaged yet";
  bool is_reduced = false;
};

// Groups red runs, and turns each group into a directory with a reduced case.
class Triage {
 public:
  explicit Triage(fs::path directory) : directory_(std::move(directory)) {}

  const Finding& add(const RunResult& result);

  // Confirms each finding in a fresh VM and reduces it, unless an earlier sitting has. `common`
  // has the campaign's settings; with 0 seconds nothing is reduced. Throws Cancelled.
  void settle(const Layout& layout, Workbench& campaign, const ReductionTask& common);

  const std::map<std::string, Finding>& findings() const { return findings_; }

 private:
  fs::path directory_;
  std::map<std::string, Finding> findings_;
};

}  // namespace deoptcheck::fuzz
