#pragma once

// What only several runs together can show.

#include <string>
#include <vector>

#include "results/model/report.h"

namespace deoptcheck {

// A run that was repeated, and red at least once.
struct RepeatedFailure {
  RunKey key;
  int64_t red = 0;
  int64_t runs = 0;

  bool is_flaky() const { return red < runs; }
};
std::vector<RepeatedFailure> repeated_failures(const Report& report);

// An entry of the known failures, all of whose runs on one VM passed.
struct FixedEntry {
  KnownFailure entry;
  std::string vm;
  int64_t runs = 0;
};
std::vector<FixedEntry> fixed_entries(const Report& report);

// What a reader of the counts alone would miss, one a line: the skips and their reasons, what was
// not compared, both of the above, the coverage of sites and traps, and the runs that were
// interrupted. Of each kind there are at most `limit`, and then how many more there are.
std::vector<std::string> report_notes(const Report& report, size_t limit);

// Names and values that tell this gate from another: its part, selection, VM options and builds.
std::vector<std::pair<std::string, std::string>> what_was_tested(const Report& report);

// Both of the above, for a reader who has not seen the command line.
std::vector<std::string> notes_for_file(const Report& report, size_t limit);

// What follows the conclusion of a part of a gate, as in " (only shard 1/4)".
std::string partial_mark(const Report& report);

// As in "9 sites, 5 reached, 4 proven (1 not compiled); 2 left out for want of a hook".
std::string describe(const SiteCounts& sites);

// As in "5 of 9 traps taken: 4/4 added_branch, 1/5 null_check (2 left out for time)".
std::string describe(const TrapCounts& traps);
// The same for each method of a run, with its name first.
std::vector<std::string> describe_traps(const RunResult& result);

// What there is to say about a run that is not red, one thing a line. Empty if there is nothing.
std::string remarks_on(const RunResult& result);

}  // namespace deoptcheck
