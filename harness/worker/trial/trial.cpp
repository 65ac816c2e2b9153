#include "harness/worker/trial/trial.h"

#include <algorithm>
#include <set>

namespace deoptcheck {
namespace {

constexpr size_t kSurveyRecords = 100'000;
// Events slow a call a hundredfold. Past this many, the rest of the call goes without them.
constexpr size_t kFiringRecords = 1024;
constexpr size_t kListedRecords = 500'000;

// Once the body's pace is known, a hang need not cost the whole timeout.
constexpr double kLeastStallSeconds = 5;
constexpr double kStallFactor = 1000;
constexpr std::chrono::seconds kLongestSamplingHold{4};

// HotSpot gives one reason for all that is no trap: a class load or a call site change that broke
// an assumption, or an exception that a VM able to trace delivers to the interpreter.
OwnDeopt& spontaneous(OwnDeopt& own) {
  if (own.deopt.reason.empty()) own.deopt.reason = "constraint";
  own.deopt.evidence = kEvidenceOfLog;
  return own;
}

}  // namespace

Trial::Trial(Driver& driver, const Request& request, const CaseIndex& index)
    : driver_(driver),
      request_(request),
      index_(index),
      witness_(driver, index),
      random_(request.seed, fmt::format("{} {} {}", request.entry.name, name_of(request.tier),
                                        name_of(request.trigger))) {
  sampling_hold_ = std::chrono::microseconds(3 * request.sample_interval_micros);
  observation_.log_has_gaps = !vm().can().logs_every_deoptimization;
  observation_.pace_seconds = request.pace_seconds;
}

void Trial::load(Variant variant, const std::vector<int>& live_sites) {
  begin_step(Phase::kLoading);
  subject_.reset();
  subject_.emplace(driver_, request_, index_, variant, live_sites);
  witness_.set_brief({.variant = variant});
  // Hooks are calls, and the survey has not counted them.
  trace_may_overflow_ |= variant == Variant::kSweep && request_.entry.has_loop;
}

void Trial::begin_step(Phase phase, const std::string& site) {
  position_.phase = phase;
  position_.site = site;
  // A trap's warm-up has other arguments, so only the reference knows the pace of its call.
  const bool knows_checked_call = request_.trigger != Trigger::kTrap || request_.pace_seconds > 0;
  const bool pace_is_known = phase == Phase::kCompiled || phase == Phase::kRecovering ||
                             (phase == Phase::kTriggered && knows_checked_call);
  const double usual = std::max(kLeastStallSeconds, kStallFactor * observation_.pace_seconds);
  driver_.progress().begin(
      position_, pace_is_known ? std::min(usual, request_.stall_seconds) : request_.stall_seconds);
}

SeenOutcome Trial::invoke(const std::vector<Value>& args, Phase phase, const std::string& site,
                          bool stops_tracing) {
  ++position_.call;
  begin_step(phase, site);
  const Stopwatch stopwatch;
  SeenOutcome seen = subject_->call(args, [&] {
    if (!stops_tracing) return;
    driver_.disarm();
    mode_at_return_ = static_cast<int>(tracer().tracing_mode());
    witness_.stop_after_call();
  });
  last_call_seconds_ = stopwatch.seconds();
  if (position_.call == 1) observation_.first_call_seconds = last_call_seconds_;
  // A first call mostly loads classes.
  if (!seen.is_first_call || request_.is_program) {
    observation_.pace_seconds = std::max(observation_.pace_seconds, last_call_seconds_);
  }
  seen.position = position_;
  return seen;
}

void Trial::compare(SeenOutcome seen, const std::vector<OwnDeopt>& deopts) {
  const Entry& entry = request_.entry;
  const bool does_not_load = seen.is_linkage_error && seen.is_first_call;
  const bool needs_tracing = entry.reads_mode && !entry.starts_tracing && !request_.unmodified;
  if (needs_tracing && seen.position.phase != Phase::kTriggered && !does_not_load) return;

  // Only a program's first call may rightly differ from its later ones.
  const auto is_peer = [&](const SeenOutcome& other) {
    return !request_.is_program || other.is_first_call == seen.is_first_call;
  };
  std::vector<SeenOutcome>& outcomes = observation_.outcomes;
  const auto peer = std::ranges::find_if(outcomes, is_peer);
  const bool has_peer = peer != outcomes.end();
  if (has_peer && peer->outcome == seen.outcome) return;
  for (const OwnDeopt& own : deopts) seen.deopts.push_back(own.deopt);
  outcomes.push_back(std::move(seen));
  if (has_peer) throw TrialOver();
}

void Trial::call(Phase phase) {
  SeenOutcome seen = invoke(request_.args, phase, "", true);
  const bool may_have_trapped = phase == Phase::kCompiled && !observation_.outcomes.empty() &&
                                seen.outcome != observation_.outcomes.back().outcome;
  compare(std::move(seen), may_have_trapped ? take_spontaneous_deopts() : std::vector<OwnDeopt>());
}

void Trial::call_with(const std::vector<Value>& args, Phase phase) {
  invoke(args, phase, "", true);
}

Survey Trial::survey(const std::vector<Value>* args) {
  // A trace around a body that starts its own would change what the body does.
  if (!request_.entry.starts_tracing) driver_.arm(kCallerSite, 1, trace_of(kSurveyRecords));
  args != nullptr ? call_with(*args, Phase::kInterpreted) : call(Phase::kInterpreted);
  const std::optional<shim::Recording> recording = witness_.take_recording();

  Survey survey;
  if (recording && !request_.entry.starts_tracing) {
    survey.is_complete = !recording->summary.overflowed;
    survey.records = recording->records.size();
    for (const profile::TraceMethod* method : recording->summary.methods) {
      if (const MethodInfo* own = index_.find(*method)) {
        survey.own_methods.push_back(own);
      } else {
        survey.library_methods.push_back(tracer().traced_method_id(method->index));
      }
    }
  }
  trace_may_overflow_ |= !survey.is_complete || survey.records > kFiringRecords / 2;
  return survey;
}

Testimony Trial::fire(std::optional<int> site, int64_t visit) {
  const Variant variant = subject_->variant();
  witness_.take_testimony();
  witness_.set_brief({.watching = true,
                      .recheck = trace_may_overflow_,
                      .variant = variant,
                      .sampling_hold = sampling_hold_,
                      .lists_calls = request_.lists_calls});
  const int mode_before = static_cast<int>(tracer().tracing_mode());
  shim::TraceRequest trace = trace_of(request_.lists_calls ? kListedRecords : kFiringRecords);
  trace.sample_interval_micros = request_.sample_interval_micros;
  if (site) driver_.arm(*site, visit, trace);
  SeenOutcome seen =
      invoke(request_.args, request_.unmodified ? Phase::kUnmodified : Phase::kTriggered,
             site ? index_.describe_site(*site) : "", true);
  witness_.set_brief({.variant = variant});

  Testimony testimony = witness_.take_testimony();
  if (!testimony.modes.empty()) {
    testimony.modes.front().before = mode_before;
    // The harness stops a check's trace, as ART's controller would. A program must stop its own.
    if (!site && request_.is_program) testimony.modes.back().after = mode_at_return_;
  }
  record(testimony);
  if (testimony.traces > 0 || !request_.entry.reads_mode || request_.entry.starts_tracing) {
    compare(std::move(seen), testimony.proven.empty() ? testimony.before_start : testimony.proven);
  }
  if (!observation_.trace_problem.empty()) throw TrialOver();
  if (testimony.took_no_sample && site) {
    sampling_hold_ *= 4;
    if (sampling_hold_ < kLongestSamplingHold) return fire(site, visit);
    give_up(&Observation::trace_problem,
            "Not sampling. The trace has no sample of a waiting thread.");
  }
  const bool needed_recheck = testimony.overflowed && !std::exchange(trace_may_overflow_, true);
  return needed_recheck && testimony.proven.empty() ? fire(site, visit) : testimony;
}

Testimony Trial::call_amid_toggles() {
  SeenOutcome seen = invoke(
      request_.args, request_.unmodified ? Phase::kUnmodified : Phase::kTriggered, "", false);
  const bool is_new =
      observation_.outcomes.empty() ||
      std::ranges::count(observation_.outcomes, seen.outcome, &SeenOutcome::outcome) == 0;
  // The toggle that caused it may not have been weighed yet.
  while (is_new && tracer().tracing_mode() != shim::TracingMode::kOff) std::this_thread::yield();
  Testimony testimony = witness_.take_testimony();
  record(testimony);
  compare(std::move(seen), testimony.proven);
  if (!observation_.trace_problem.empty()) throw TrialOver();
  return testimony;
}

void Trial::call_expecting_traps() {
  vm().take_evidence();
  SeenOutcome seen = invoke(request_.args, Phase::kTriggered, "", true);
  const std::vector<OwnDeopt> traps = take_spontaneous_deopts();
  for (const OwnDeopt& own : traps) record(own.deopt);
  compare(std::move(seen), traps);
}

std::vector<OwnDeopt> Trial::take_spontaneous_deopts() {
  std::vector<OwnDeopt> all;
  for (const DeoptRecord& record : vm().take_evidence()) {
    std::optional<OwnDeopt> own = index_.own_deopt(record, subject_->variant());
    if (!own) continue;
    if (own->deopt.reason.empty() && request_.entry.starts_tracing) continue;
    all.push_back(spontaneous(*own));
  }
  return all;
}

void Trial::record(const Testimony& testimony) {
  Observation& seen = observation_;
  seen.traces += testimony.traces;
  for (const TracingModes& modes : testimony.modes) {
    if (std::ranges::count(seen.modes, modes) == 0) seen.modes.push_back(modes);
  }
  for (const OwnDeopt& own : testimony.proven) record(own.deopt);
  if (request_.trigger == Trigger::kInside && testimony.proven.empty()) {
    for (OwnDeopt own : testimony.before_start) record(spontaneous(own).deopt);
  }
  seen.trapped_early |= !testimony.before_start.empty();
  if (seen.trace_problem.empty()) seen.trace_problem = testimony.trace_problem;
  if (testimony.calls) seen.calls = *testimony.calls;
  if (seen.lost_exit.empty()) seen.lost_exit = testimony.lost_exit;
}

void Trial::record(const Deopt& deopt) {
  std::vector<Deopt>& deopts = observation_.deopts;
  const auto [known, is_new] = recorded_.try_emplace(
      {deopt.method, deopt.bci, deopt.from, deopt.inlined_into, deopt.evidence + deopt.reason},
      deopts.size());
  if (is_new) {
    deopts.push_back(deopt);
  } else {
    ++deopts[known->second].count;
  }
}

bool Trial::has_proof() const {
  return std::ranges::count(observation_.deopts, request_.tier, &Deopt::from) > 0;
}

void Trial::give_up(std::string Observation::*why, std::string message) {
  observation_.*why = std::move(message);
  throw TrialOver();
}

}  // namespace deoptcheck
