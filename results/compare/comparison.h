#pragma once

#include <string>
#include <vector>

#include "results/model/report.h"

namespace deoptcheck {

// In the order in which they are shown. The first four are regressions.
enum class ChangeKind {
  kNewFailure,
  kWorseFailure,
  kLostProof,
  kLostCoverage,
  kNewError,
  kNewKnownFailure,
  kChangedAnswer,
  kLessCompared,
  kFewerTraps,
  kMissedByTiming,
  kStillFailing,
  kFixed,
};

struct Change {
  ChangeKind kind;
  RunKey key;
  std::string what;         // as in "pass -> fail"
  std::string explanation;  // of the newer result, if it is to be looked into
};

struct Comparison {
  std::vector<std::string> notes;
  std::vector<Change> changes;  // by kind, then by key
  int64_t compared = 0;
  bool is_conclusive = true;
  std::string partial_mark;  // if the gates are shards or reruns
};

// VMs with one id are compared with each other, and the rest in their order. Throws InputError if
// the two cannot be compared. `program` is how to call this program, in commands to type.
Comparison compare_reports(const Report& base, const Report& changed, std::string_view program);

// 1: a regression. 2: none, but the newer gate has new errors or is unfinished. Otherwise 0.
int exit_status(const Comparison& comparison);

}  // namespace deoptcheck
