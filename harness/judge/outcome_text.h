#pragma once

// Outcomes as reports show them.

#include "harness/model/observation.h"

namespace deoptcheck {

// A result is its value and an exception {"throws": CLASS}. Long output is cut.
std::string outcome_json(const Outcome& outcome, bool is_program);

// Both as JSON. Long outputs are cut to start at the first line that differs.
std::pair<std::string, std::string> contrast(Outcome expected, Outcome actual, bool is_program);

// As in "wrong output at line 3".
std::string describe_difference(const Outcome& expected, const SeenOutcome& seen, bool is_program);

// Whether two outputs differ in no more than line endings and trailing blanks.
bool same_but_for_blanks(std::string_view first, std::string_view second);

}  // namespace deoptcheck
