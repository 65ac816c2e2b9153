#include "harness/host/execute/inquiry.h"

#include <algorithm>
#include <chrono>

#include "harness/judge/judge.h"
#include "harness/judge/reference.h"

namespace deoptcheck {
namespace {

// The runs of a check follow each other in the plan, so few checks are needed at once.
constexpr size_t kChecksKept = 64;

}  // namespace

Inquiry::Closed Inquiry::hold(const Run& run, Charge charge, const Terms& terms) {
  charge.reference_is_under_test = workers_.is_own_reference(run);
  const std::shared_ptr<Shared> shared = shared_by(run);
  Dossier dossier{std::move(charge)};
  {
    const std::lock_guard lock(shared->mutex);
    dossier.rehearsals = shared->rehearsals;
  }
  std::unique_ptr<UsedWorker> worker;
  while (true) {
    Step step = judge(dossier);
    if (auto* result = std::get_if<RunResult>(&step))
      return {std::move(*result), std::move(dossier), std::move(worker)};
    if (const auto* rehearsal = std::get_if<Rehearsal>(&step)) {
      rehearse(run, *rehearsal, *shared, dossier.rehearsals);
    } else if (auto* approach = std::get_if<Approach>(&step)) {
      approach->needs_fresh_vm |= terms.more_options.has_value();
      terms.amend(*approach);
      Workers::Made made =
          workers_.attempt(run, *approach, terms.more_options.value_or(std::vector<std::string>()));
      // The trace that a failure keeps is that of the attempt which is blamed.
      if (!approach->ignores_gc_calls) worker = std::move(made.worker);
      dossier.attempts.push_back(
          {std::move(*approach), std::move(made.reply), made.was_alone, dossier.rehearsals.size()});
    } else {
      dossier.case_is_proven = terms.is_case_proven();
    }
  }
}

std::variant<Outcome, Refusal> Inquiry::ask_interpreter(const Run& run, const Charge& charge) {
  const std::shared_ptr<Shared> shared = shared_by(run);
  Rehearsals rehearsals;
  while (true) {
    auto step = answer_to_record(charge, rehearsals);
    if (auto* outcome = std::get_if<Outcome>(&step)) return std::move(*outcome);
    if (auto* refusal = std::get_if<Refusal>(&step)) return std::move(*refusal);
    rehearse(run, std::get<Rehearsal>(step), *shared, rehearsals);
  }
}

std::shared_ptr<Inquiry::Shared> Inquiry::shared_by(const Run& run) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(recent_, [&](const auto& one) {
    return one->check == run.check && one->prepared.lock() == run.prepared;
  });
  if (found != recent_.end()) return *found;
  if (recent_.size() == kChecksKept) recent_.pop_back();
  const std::shared_ptr<Shared>& added = recent_.emplace_front(std::make_shared<Shared>());
  added->prepared = run.prepared;
  added->check = run.check;
  return added;
}

// What another run has added meanwhile may be all that the judge needs.
void Inquiry::rehearse(const Run& run, const Rehearsal& rehearsal, Shared& shared,
                       Rehearsals& known) {
  const std::lock_guard lock(shared.mutex);
  if (shared.rehearsals.size() == known.size()) {
    const auto start = std::chrono::steady_clock::now();
    Reply reply = workers_.rehearse(run, rehearsal);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    shared.rehearsals.push_back(
        std::make_shared<Rehearsed>(Rehearsed{rehearsal, std::move(reply), took.count()}));
  }
  known = shared.rehearsals;
}

}  // namespace deoptcheck
