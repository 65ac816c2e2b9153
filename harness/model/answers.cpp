#include "harness/model/answers.h"

#include <algorithm>

namespace deoptcheck {
namespace {

bool fits_answer(const Answer& answer, const Outcome& outcome) {
  if (std::ranges::find(answer.outcomes, outcome) != answer.outcomes.end()) return true;
  if (answer.unstable.empty()) return false;
  const Outcome steady = without(answer.unstable, outcome);
  return std::ranges::any_of(answer.outcomes, [&](const Outcome& right) {
    return without(answer.unstable, right) == steady;
  });
}

}  // namespace

const Answer* answer_for(const Answers& answers, Occasion occasion) {
  for (const bool is_first : {occasion.is_first, !occasion.is_first}) {
    const auto found = answers.find({occasion.arguments, is_first});
    if (found != answers.end()) return &found->second;
  }
  return nullptr;
}

bool fits(const Answers& answers, Occasion occasion, const Outcome& outcome) {
  const Answer* answer = answer_for(answers, occasion);
  if (answer == nullptr) return false;
  return fits_answer(*answer, outcome) ||
         (occasion.is_first &&
          fits_answer(*answer_for(answers, {occasion.arguments, false}), outcome));
}

}  // namespace deoptcheck
