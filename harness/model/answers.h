#pragma once

#include <compare>

#include "harness/model/mask.h"

namespace deoptcheck {

// The calls that must end alike.
struct Occasion {
  int arguments = 0;  // 0: the check's own; from 1, those of its warm-up
  // The first with those arguments since the classes were loaded, which may run initializers.
  bool is_first = false;

  auto operator<=>(const Occasion&) const = default;  // NOLINT(modernize-use-nullptr): no pointers
};

// What the interpreter does on one occasion.
struct Answer {
  std::vector<Outcome> outcomes;  // more than one where it matters what was called before
  Mask unstable;
};

using Answers = std::map<Occasion, Answer>;

// The answer that a call on that occasion is held against first. Null if there is none.
const Answer* answer_for(const Answers& answers, Occasion occasion);

// A first call may follow others in the same VM, and may then end as a later one does.
bool fits(const Answers& answers, Occasion occasion, const Outcome& outcome);

}  // namespace deoptcheck
