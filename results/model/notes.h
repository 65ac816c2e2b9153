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

// Both of the above in words, one a line: at most `limit` of each, then how many more there are.
std::vector<std::string> report_notes(const Report& report, size_t limit);

}  // namespace deoptcheck
