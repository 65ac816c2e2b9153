#pragma once

#include <string>
#include <vector>

#include "harness/host/formats/discovery.h"
#include "results/model/kinds.h"

namespace deoptcheck {

struct Run;

// What the user narrowed the plan to. An empty list leaves everything in.
struct Selection {
  std::vector<std::string> case_globs;
  std::vector<std::string> checks;
  std::vector<Tier> tiers;
  std::vector<Trigger> triggers;
  int repeat = 1;
  std::vector<fs::path> problem_lists;  // of jtreg tests, beside those of their suites
  bool allows_unused_names = false;     // for a list of cases that has been narrowed already

  bool has_case(const std::string& name) const;
  bool has_run(const std::string& check, Tier tier, Trigger trigger) const;
  // As in "--filter escape --tier osr". Empty if it leaves everything in.
  std::string as_flags() const;
};

// A misspelt name beside a good one would leave its runs out of a green gate. So this throws
// InputError if the plan has runs, but none for one of the selection's globs or checks.
void require_runs_for_names(const Selection& selection, const std::vector<CaseLocation>& cases,
                            const std::vector<Run>& plan);

// A sentence on the tiers, the triggers and the cases that were asked for and have no run.
std::vector<std::string> notes_on_selection(const Selection& selection,
                                            const std::vector<CaseLocation>& cases,
                                            const std::vector<Run>& plan);

}  // namespace deoptcheck
