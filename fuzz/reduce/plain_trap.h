#pragma once

// Turns a trap that `speculate` forced into one that a warm-up and one more call bring about. The
// case gets a new check, which calls the old one and has one parameter: 0 in the warm-up.

#include "fuzz/source/edit.h"
#include "harness/host/plan/prepared_case.h"

namespace deoptcheck::fuzz {

struct ForcedTrap {
  const Outline& outline;
  const PreparedCase& prepared;  // with one check
  const RunResult& failure;
};

// For a failure that has an other call: the new check makes that call. Some do not compile.
std::vector<CaseFiles> with_plain_call(const ForcedTrap& trap);

// Puts a branch before the statement, which is taken at that visit in the new check's call.
std::optional<CaseFiles> with_plain_branch(const ForcedTrap& trap, const Node& statement,
                                           int visit);

}  // namespace deoptcheck::fuzz
