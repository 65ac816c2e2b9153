#include "harness/host/execute/references.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/execute/requests.h"
#include "harness/judge/outcome_text.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

// The runs of a check follow each other in the plan, so few references are needed at once.
constexpr size_t kReferencesKept = 256;
constexpr int64_t kUnmodified = 0;
// The first call may initialize classes that no warm-up does, so it counts a little for the pace.
constexpr double kFirstCallWeight = 0.01;

class ReferenceVmFailed : public InputError {
 public:
  using InputError::InputError;
};

class ReferenceUnsupported : public InputError {
 public:
  using InputError::InputError;
};

// The expected file decides, but how its lines end is the editor's doing.
Outcome expected_of_program(const Case& source, const SeenOutcome& seen) {
  const Outcome& outcome = seen.outcome;
  if (source.expected_stdout) {
    const bool agrees = same_but_for_blanks(*source.expected_stdout, outcome.value);
    return {agrees ? outcome.value : *source.expected_stdout, "", 0};
  }
  if (outcome.exception.empty() && outcome.exit_status == 0) return outcome;
  throw InputError(fmt::format("{}: the program fails in the interpreter too: {}",
                               source.path.string(),
                               describe_difference({outcome.value, "", 0}, seen, true)));
}

}  // namespace

std::string nondeterministic(const Run& run) {
  return fmt::format("{}: {} is nondeterministic: it disagrees with itself in the interpreter",
                     run.prepared->source.path.string(), run.check->name);
}

std::shared_ptr<const Reference> References::of(const Run& run) {
  const auto compute = [this, run] {
    Reference reference;
    try {
      reference = run.prepared->source.is_program ? of_program(run) : of_check(run);
    } catch (const ReferenceUnsupported& reason) {
      reference.unsupported = reason.what();
    } catch (const InputError& error) {
      reference.problem = error.what();
      reference.vm_failed = dynamic_cast<const ReferenceVmFailed*>(&error) != nullptr;
    }
    return std::make_shared<const Reference>(std::move(reference));
  };
  if (run.check->expected) return compute();

  std::unique_lock lock(mutex_);
  const Key key{run.vm, run.check};
  auto entry = std::ranges::find_if(recent_, [&](const auto& known) { return known.first == key; });
  if (entry == recent_.end()) {
    if (recent_.size() == kReferencesKept) recent_.pop_back();
    entry = recent_.emplace(recent_.begin(), key, std::async(std::launch::deferred, compute));
  }
  const auto future = entry->second;
  lock.unlock();
  return future.get();
}

Reference References::of_check(const Run& run) {
  Reference reference;
  if (run.check->expected) {
    reference.first = *run.check->expected;
    return reference;
  }
  const Observation observed = ask(run, 3, false);
  const std::vector<SeenOutcome>& seen = observed.outcomes;
  for (const SeenOutcome& other : seen) {
    if (other.outcome != seen.front().outcome) throw InputError(nondeterministic(run));
  }
  reference.first = seen.front().outcome;
  reference.pace_seconds =
      std::max(observed.pace_seconds, kFirstCallWeight * observed.first_call_seconds);
  return reference;
}

Reference References::of_program(const Run& run) {
  const Observation plain = ask(run, kUnmodified, false);
  const Outcome& own = plain.outcomes.front().outcome;
  Reference reference;
  std::vector<SeenOutcome> repeated;
  const double slowest = request_for(run, session_.settings()).stall_seconds / 20;
  if (plain.first_call_seconds > std::max(slowest, 1.0)) {
    reference.cannot_repeat =
        "the program is too slow to call many times; a longer --timeout allows it";
  } else {
    try {
      Observation again = ask(run, 3, true);
      repeated = std::move(again.outcomes);
      reference.cannot_repeat = again.unsupported;
    } catch (const ReferenceVmFailed&) {
      reference.cannot_repeat = "the program cannot be run twice in one VM";
    }
  }
  if (repeated.size() > 2)
    reference.cannot_repeat = "the program changes each time it is run in one VM";

  const bool is_confirmed = !repeated.empty() && repeated.front().outcome == own;
  if (!is_confirmed && ask(run, kUnmodified, true).outcomes.front().outcome != own) {
    throw InputError(nondeterministic(run));
  }
  reference.unmodified = expected_of_program(run.prepared->source, plain.outcomes.front());
  if (repeated.empty()) return reference;
  // A program can tell that it was changed to be repeatable, by its stack trace for one.
  reference.first = is_confirmed ? reference.unmodified : repeated.front().outcome;
  if (repeated.back().outcome != repeated.front().outcome)
    reference.later = repeated.back().outcome;
  return reference;
}

bool References::disagrees_with_itself(const Run& run, const Reference& reference, int64_t calls) {
  constexpr int64_t kLeastCalls = 30;
  try {
    if (run.combination.tier == Tier::kTiered) {
      return ask(run, kUnmodified, false).outcomes.front().outcome !=
             ask(run, kUnmodified, true).outcomes.front().outcome;
    }
    const std::vector<SeenOutcome> seen = ask(run, std::max(calls, kLeastCalls), true).outcomes;
    const bool later_calls_differ = seen.size() > 2;
    const bool first_call_differs = !reference.later && seen.front().outcome != seen.back().outcome;
    return later_calls_differ || first_call_differs;
  } catch (const InputError&) {
    return false;
  }
}

Observation References::ask(const Run& run, int64_t calls, bool shift_hash_codes) {
  Request request = request_for(run, session_.settings());
  request.tier = Tier::kInterpreter;
  request.trigger.reset();
  request.unmodified = calls == kUnmodified;
  request.plain_calls = calls;
  request.shift_hash_codes = shift_hash_codes;
  // A body that reads the tracing mode means something only with tracing on.
  if (request.entry.reads_mode && !request.entry.starts_tracing) {
    request.trigger = request.entry.calls_here ? Trigger::kInside : Trigger::kAround;
  }

  const Launch launch = session_.reference_launch(*run.vm, *run.prepared);
  std::unique_ptr<Worker> worker =
      request.is_program ? session_.new_worker(launch) : session_.take_worker(launch, nullptr);
  Reply reply = worker->run(request, session_.settings().timeout_seconds);
  if (!request.is_program) session_.give_back(std::move(worker), nullptr);

  const std::string where = run.prepared->source.path.string() + ": in the reference interpreter, ";
  if (!reply.observation) throw ReferenceVmFailed(where + reply.message);
  Observation& observed = *reply.observation;
  if (observed.outcomes.empty() && !observed.unsupported.empty())
    throw ReferenceUnsupported(observed.unsupported);
  if (observed.outcomes.empty()) throw InputError(where + "the run failed: " + observed.error);
  if (const SeenOutcome& first = observed.outcomes.front(); first.is_linkage_error) {
    throw InputError(where + "the case does not load: " + first.exception_text);
  }
  return std::move(observed);
}

}  // namespace deoptcheck
