#include "harness/worker/trial/trial.h"

#include <algorithm>
#include <set>

#include "harness/model/trigger_spec.h"
#include "harness/worker/trial/gdb_mark.h"
#include "harness/worker/trial/side_thread.h"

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

OwnDeopt& spontaneous(OwnDeopt& own) {
  if (own.deopt.reason.empty()) own.deopt.reason = kConstraint;
  own.deopt.evidence = kEvidenceOfLog;
  return own;
}

const Experiment& experiment_in(const Request& request) {
  static const Experiment none;
  const auto* asked = std::get_if<Experiment>(&request.task);
  return asked != nullptr ? *asked : none;
}

bool are_silent(const Answers& answers) {
  return std::ranges::all_of(answers, [](const auto& entry) {
    return std::ranges::all_of(entry.second.outcomes, [](const Outcome& outcome) {
      return outcome[Channel::kStdout].empty() && outcome[Channel::kStderr].empty();
    });
  });
}

// An object that the next collection will take.
jweak make_garbage(JNIEnv* env) {
  const LocalFrame frame(env);
  return env->NewWeakGlobalRef(env->NewIntArray(0));
}

}  // namespace

Trial::Trial(Driver& driver, const Request& request, const CaseIndex& index)
    : driver_(driver),
      request_(request),
      experiment_(experiment_in(request)),
      index_(index),
      witness_(driver, index),
      random_(request.seed,
              fmt::format("{} {} {}", entry().name, name_of(tier()), name_of(experiment_.trigger))),
      expects_silence_(are_silent(experiment_.answers)),
      garbage_(make_garbage(current_env())),
      sampling_hold_(3 * body().sample_interval_micros) {
  observation_.log_has_gaps = !vm().can().logs_every_deoptimization;
  observation_.pace_seconds = request.pace.reference_seconds;
  driver_.heap().take_was_full();
  vm().take_intrinsics();
}

Trial::~Trial() { current_env()->DeleteWeakGlobalRef(garbage_); }

Observation Trial::finish() {
  observation_.collected_garbage = current_env()->IsSameObject(garbage_, nullptr) == JNI_TRUE;
  observation_.filled_heap = driver_.heap().take_was_full();
  observation_.salt = vm().salt();
  if (observation_.shows_difference()) observation_.intrinsics = vm().take_intrinsics();
  driver_.last_trace = witness_.take_recording();
  return std::move(observation_);
}

void Trial::load(Variant variant, const std::vector<int>& live_sites) {
  begin_step(Phase::kLoading);
  // The old classes go only some time after their loader, and their fields may hold the whole heap.
  if (subject_ && driver_.heap().was_full()) driver_.surroundings().restore_statics();
  subject_.reset();
  subject_.emplace(driver_, body(), index_, variant, live_sites);
  ++loads_;
  witness_.set_brief({.variant = variant});
  // Hooks are calls, and the survey has not counted them.
  trace_may_overflow_ |= variant == Variant::kSweep && entry().has_loop;
}

void Trial::begin_step(Phase phase, const std::string& site) {
  position_.phase = phase;
  position_.site = site;
  const bool is_trigger = phase == Phase::kTriggered || phase >= Phase::kSpeculating;
  if (const std::string& stop = request_.stop_at;
      !stop.empty() && (stop == kFirstTrigger ? is_trigger : stop == describe(position_))) {
    is_trigger ? deoptcheck_before_deoptimization() : deoptcheck_before_call();
  }
  const bool pace_is_known =
      !experiment_.answers.empty() && phase >= Phase::kCompiled && phase <= Phase::kRecovering;
  const double usual = std::max(kLeastStallSeconds, kStallFactor * observation_.pace_seconds);
  const double most = request_.pace.stall_seconds;
  driver_.progress().begin(position_, pace_is_known ? std::min(usual, most) : most);
}

SeenOutcome Trial::invoke(int arguments, Phase phase, const std::string& site, bool stops_tracing) {
  ++position_.call;
  begin_step(phase, site);
  const Stopwatch stopwatch;
  SeenOutcome seen = subject_->call(arguments, expects_silence_ && phase == Phase::kWarmUp, [&] {
    if (!stops_tracing) return;
    driver_.disarm();
    mode_at_return_ = static_cast<int>(tracer().tracing_mode());
    witness_.stop_after_call();
  });
  last_call_seconds_ = stopwatch.seconds();
  if (position_.call == 1) observation_.first_call_seconds = last_call_seconds_;
  // A first call mostly loads classes.
  if (!seen.occasion.is_first || body().is_program) {
    observation_.pace_seconds = std::max(observation_.pace_seconds, last_call_seconds_);
  }
  seen.position = position_;
  return seen;
}

bool Trial::is_right(const SeenOutcome& seen) const {
  return fits(experiment_.answers, seen.occasion, seen.outcome);
}

void Trial::note(SeenOutcome seen) {
  seen.load = loads_ > 1 ? 1 : 0;
  const auto [noted, is_first] =
      noted_.try_emplace({seen.occasion, seen.load}, seen.outcome, Mask());
  auto& [sample, unstable] = noted->second;
  if (is_first || widen(unstable, sample, seen.outcome))
    observation_.outcomes.push_back(std::move(seen));
}

void Trial::compare(SeenOutcome seen, const std::vector<OwnDeopt>& deopts) {
  const bool does_not_load = seen.is_linkage_error && seen.occasion.is_first;
  if (needs_tracing(entry()) && seen.position.phase != Phase::kTriggered && !does_not_load) return;
  ++observation_.compared_calls;
  if (std::holds_alternative<Rehearsal>(request_.task)) return note(std::move(seen));
  // A search for the wrong value already knows that outcomes are wrong.
  if (is_right(seen) || experiment_.focus) return;

  const bool may_have_trapped = seen.position.phase == Phase::kCompiled;
  for (const OwnDeopt& own : may_have_trapped ? take_spontaneous_deopts() : deopts)
    seen.deopts.push_back(own.deopt);
  observation_.outcomes.push_back(std::move(seen));
  throw TrialOver();
}

void Trial::call(Phase phase, int arguments) { compare(invoke(arguments, phase, "", true), {}); }

void Trial::call_first(int arguments) {
  if (!is_slow() || !vm().can().speculates || vm().lack(Tier::kBaseline))
    return call(Phase::kInterpreted, arguments);
  std::set<const MethodInfo*> met;
  const SideThread compiler({.longest_pause_seconds = 2e-3, .growth = 1.5}, 0,
                            SideThread::kWithoutEnd, [&](SideThread& /*self*/) {
                              for (const auto& [info, id] : classes().initialized_methods()) {
                                if (index_.is_caller(*info) || !met.insert(info).second) continue;
                                if (const auto method = compilable_method(current_env(), id))
                                  vm().start_profiling(*method, tier());
                              }
                            });
  call(Phase::kWarmUp, arguments);
}

Survey Trial::survey(int arguments) {
  // A trace around a body that starts its own would change what the body does.
  if (!entry().starts_tracing) driver_.arm(kCallerSite, 1, trace_of(kSurveyRecords));
  call(Phase::kInterpreted, arguments);
  const std::optional<shim::Recording> recording = witness_.take_recording();

  Survey survey;
  if (recording && !entry().starts_tracing) {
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

shim::TraceRequest Trial::firing_trace() const {
  shim::TraceRequest trace = trace_of(experiment_.lists_calls ? kListedRecords : kFiringRecords);
  trace.sample_interval_micros = body().sample_interval_micros;
  return trace;
}

Witness::Brief Trial::firing_brief() const {
  return {.watching = true,
          .recheck = trace_may_overflow_,
          .variant = witness_.brief().variant,
          .sampling_hold = sampling_hold_,
          .lists_calls = experiment_.lists_calls};
}

Testimony Trial::fire(std::optional<int> site, int64_t visit) {
  const Variant variant = classes().variant();
  witness_.take_testimony();
  witness_.set_brief(firing_brief());
  const int mode_before = static_cast<int>(tracer().tracing_mode());
  if (site) driver_.arm(*site, visit, firing_trace());
  SeenOutcome seen = invoke(0, Phase::kTriggered, site ? index_.describe_site(*site) : "", true);
  witness_.set_brief({.variant = variant});

  Testimony testimony = witness_.take_testimony();
  if (!testimony.modes.empty()) {
    testimony.modes.front().before = mode_before;
    // The harness stops a check's trace, as ART's controller would. A program must stop its own.
    if (!site && body().is_program) testimony.modes.back().after = mode_at_return_;
  }
  record(testimony);
  if (testimony.traces > 0 || !needs_tracing(entry())) {
    compare(std::move(seen), testimony.proven.empty() ? testimony.before_start : testimony.proven);
  }
  if (!observation_.trace_problem.empty()) throw TrialOver();
  if (testimony.took_no_sample && site) {
    sampling_hold_ *= 4;
    if (sampling_hold_ < kLongestSamplingHold) return fire(site, visit);
    reject_trace("Not sampling. The trace has no sample of a waiting thread.");
  }
  const bool needed_recheck = testimony.overflowed && !std::exchange(trace_may_overflow_, true);
  return needed_recheck && testimony.proven.empty() ? fire(site, visit) : testimony;
}

Testimony Trial::call_amid_toggles() {
  SeenOutcome seen = invoke(0, Phase::kTriggered, "", false);
  const bool is_wrong = !is_right(seen);
  // The toggle that caused it may not have been weighed yet.
  while (is_wrong && tracer().tracing_mode() != shim::TracingMode::kOff) std::this_thread::yield();
  Testimony testimony = witness_.take_testimony();
  record(testimony);
  compare(std::move(seen), testimony.proven);
  if (!observation_.trace_problem.empty()) throw TrialOver();
  return testimony;
}

void Trial::call_expecting_traps() {
  vm().take_evidence();
  SeenOutcome seen = invoke(0, Phase::kTriggered, "", true);
  const std::vector<OwnDeopt> traps = take_spontaneous_deopts();
  for (const OwnDeopt& own : traps) record(own.deopt);
  compare(std::move(seen), traps);
}

std::vector<OwnDeopt> Trial::speculate(const Speculation& speculation, int arguments,
                                       std::optional<int> tracing_site) {
  const Variant variant = classes().variant();
  vm().take_evidence();
  if (tracing_site) {
    witness_.set_brief(firing_brief());
    driver_.arm(*tracing_site, 1, firing_trace());
  }
  SeenOutcome seen = invoke(arguments, Phase::kSpeculating, speculation.how, true);
  witness_.set_brief({.variant = variant});
  Testimony testimony = witness_.take_testimony();
  std::vector<OwnDeopt> traps = std::exchange(testimony.before_start, {});
  record_traps(traps, speculation.by);
  std::ranges::move(take_traps(speculation.by), std::back_inserter(traps));
  record(testimony);
  compare(std::move(seen), traps.empty() ? testimony.proven : traps);
  if (!observation_.trace_problem.empty()) throw TrialOver();
  return traps;
}

SeenOutcome Trial::call(const OtherCall& other, Phase phase, const std::string& how) {
  begin_step(phase, how);
  SeenOutcome seen = subject_->call(other);
  seen.position = position_;
  return seen;
}

std::vector<OwnDeopt> Trial::take_own_deopts() {
  std::vector<OwnDeopt> all;
  for (const DeoptRecord& record : vm().take_evidence()) {
    if (auto own = index_.own_deopt(record, witness_.brief().variant))
      all.push_back(*std::move(own));
  }
  return all;
}

std::vector<OwnDeopt> Trial::take_deopts_under_debugger() {
  std::vector<OwnDeopt> deopts = take_own_deopts();
  for (OwnDeopt& own : deopts) {
    if (!own.deopt.reason.empty()) continue;
    own.deopt.evidence = kEvidenceOfDebugger;
    record(own.deopt);
  }
  return deopts;
}

std::vector<OwnDeopt> Trial::take_traps(std::optional<Forcing> forced_by) {
  std::vector<OwnDeopt> traps = take_own_deopts();
  record_traps(traps, forced_by);
  return traps;
}

// Keeps only the uncommon traps among them.
void Trial::record_traps(std::vector<OwnDeopt>& deopts, std::optional<Forcing> forced_by) {
  std::erase_if(deopts, [](const OwnDeopt& own) { return own.deopt.reason.empty(); });
  for (OwnDeopt& own : deopts) {
    const bool is_elsewhere = forced_by == Forcing::kBranch && own.site < 0;
    if (!is_elsewhere) own.deopt.forced_by = forced_by;
    record(spontaneous(own).deopt);
  }
}

std::vector<OwnDeopt> Trial::take_spontaneous_deopts() {
  std::vector<OwnDeopt> all;
  for (OwnDeopt& own : take_own_deopts()) {
    if (own.deopt.reason.empty() && entry().starts_tracing) continue;
    all.push_back(spontaneous(own));
  }
  return all;
}

void Trial::record(const Testimony& testimony) {
  Observation& seen = observation_;
  seen.traces += testimony.traces;
  if (!testimony.trouble.empty()) seen.obstacle = {Reason::kSetUp, testimony.trouble};
  for (const TracingModes& modes : testimony.modes) {
    if (std::ranges::count(seen.modes, modes) == 0) seen.modes.push_back(modes);
  }
  for (const OwnDeopt& own : testimony.proven) record(own.deopt);
  if (spec_of(experiment_.trigger).proof == TriggerSpec::Proof::kToldFrameOrTrap &&
      testimony.proven.empty()) {
    for (OwnDeopt own : testimony.before_start) record(spontaneous(own).deopt);
  }
  seen.trapped_early |= !testimony.before_start.empty();
  if (seen.trace_problem.empty()) seen.trace_problem = testimony.trace_problem;
  if (testimony.calls) seen.calls = *testimony.calls;
  if (seen.lost_exit.empty()) seen.lost_exit = testimony.lost_exit;
}

void Trial::record(const Deopt& deopt) {
  std::vector<Deopt>& deopts = observation_.deopts;
  const auto [known, is_new] =
      recorded_.try_emplace({deopt.method, deopt.bci, deopt.from, deopt.inlined_into,
                             deopt.evidence + deopt.reason, deopt.removed, deopt.forced_by},
                            deopts.size());
  if (is_new) {
    deopts.push_back(deopt);
  } else {
    ++deopts[known->second].count;
  }
}

bool Trial::has_proof() const {
  return std::ranges::count(observation_.deopts, tier(), &Deopt::from) > 0;
}

void Trial::give_up(Reason reason, std::string message) {
  observation_.obstacle = {reason, std::move(message)};
  throw TrialOver();
}

void Trial::reject_trace(std::string problem) {
  observation_.trace_problem = std::move(problem);
  throw TrialOver();
}

}  // namespace deoptcheck
