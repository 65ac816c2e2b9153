#pragma once

// Outcomes as reports show them.

#include "harness/model/observation.h"

namespace deoptcheck {

// A result is its value and an exception {"throws": CLASS}. Long output is cut.
std::string outcome_json(const Outcome& outcome, bool is_program);

// The first difference between two outcomes.
struct Contrast {
  Channel channel = Channel::kException;
  std::string message;   // as in "wrong output at line 3"
  std::string symptom;   // the same without a place or a value
  std::string expected;  // JSON, cut to start near the difference
  std::string actual;
};

// With the outcome of the answer that comes closest.
Contrast contrast(const Answer& answer, const SeenOutcome& seen, bool is_program);

// Whether two outputs differ in no more than line endings and trailing blanks.
bool same_but_for_blanks(std::string_view first, std::string_view second);

}  // namespace deoptcheck
