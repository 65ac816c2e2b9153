#include "harness/worker/trial/compiled_body.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {
namespace {

constexpr int64_t kMostVisits = 16;
constexpr int kSecondChances = 3;

// All of them if they are few. Otherwise the first two, the last, and a seeded choice between.
std::set<int64_t> visits_to_fire(int64_t visits, Random& random) {
  std::set<int64_t> chosen = {1, std::clamp<int64_t>(visits, 1, 2), std::max<int64_t>(visits, 1)};
  while (std::ssize(chosen) < std::min(visits, kMostVisits))
    chosen.insert(1 + random.below(visits));
  return chosen;
}

// An entry barrier may turn a call away from its code, and the frame is then interpreted
// throughout.
bool may_have_missed_its_code(const Trial& trial, const Testimony& last) {
  return trial.tier() != Tier::kInterpreter && trial.body().sample_interval_micros == 0 &&
         !trial.has_proof() && last.traces > 0 && last.lost_exit.empty();
}

}  // namespace

void run_inside(Trial& trial) {
  const Survey survey = load_and_survey(trial);
  if (trial.entry().starts_tracing) {
    const CompiledBody body(trial, survey);
    trial.fire(std::nullopt, 0);
    return;
  }

  trial.driver().begin_census(trial.index().manifest().site_count);
  trial.call(Phase::kInterpreted);
  const int64_t visits = trial.driver().end_census().at(kHereSite);
  CompiledBody body(trial, survey);
  std::optional<Testimony> last;
  for (const int64_t visit : visits_to_fire(visits, trial.random())) {
    if (trial.is_out_of_time() && trial.has_proof()) break;
    for (int firing = 0; firing < trial.experiment().firings; ++firing) {
      if (last) body.restore_after(*last);
      last = trial.fire(kHereSite, visit);
    }
  }
  for (int chance = 0; chance < kSecondChances && last && may_have_missed_its_code(trial, *last);
       ++chance) {
    body.restore_after(*last);
    last = trial.fire(kHereSite, 1);
  }
}

}  // namespace deoptcheck
