#include "harness/host/execute/attempt.h"

#include <algorithm>

#include "harness/host/execute/requests.h"
#include "harness/judge/outcome_text.h"

namespace deoptcheck {
namespace {

Expectation expectation_of(const Run& run, const Reference& reference) {
  const PreparedCase& prepared = *run.prepared;
  const bool is_unmodified = run.combination.tier == Tier::kTiered;
  const auto toggles = [](const PreparedCheck& check) {
    return check.entry.calls_here || check.entry.starts_tracing;
  };
  return {.outcome = is_unmodified ? reference.unmodified : reference.first,
          .later_outcome = is_unmodified ? std::nullopt : reference.later,
          .is_program = prepared.source.is_program,
          .modes = prepared.source.tracing,
          .tier = run.combination.tier,
          .trigger = run.combination.trigger,
          .must_prove = owes_proof(run),
          .may_miss_here = std::ranges::count_if(prepared.checks, toggles) > 1,
          .has_smali =
              !run.vm->install.dexer.empty() && fs::is_directory(prepared.source.path / "smali"),
          .trace = expected_trace(*run.check, run.combination.trigger)};
}

}  // namespace

Attempt attempt(const Settings& settings, const Run& run, const Reference& reference,
                Worker& worker) {
  Request request = request_for(run, settings);
  request.pace_seconds = reference.pace_seconds;
  Attempt made{worker.run(std::move(request), settings.timeout_seconds), {}};
  const Expectation expected = expectation_of(run, reference);
  if (made.reply.observation) {
    made.judgement = judge(expected, *made.reply.observation);
    return made;
  }
  made.judgement.verdict = made.reply.verdict;
  made.judgement.message = made.reply.message;
  if (made.reply.position) made.judgement.place = describe(*made.reply.position);
  if (!reference.vm_failed) {
    made.judgement.expected = outcome_json(expected.outcome, expected.is_program);
  }
  return made;
}

}  // namespace deoptcheck
