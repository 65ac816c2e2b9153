#include "harness/worker/trial/witness.h"

#include <algorithm>

#include "harness/model/trace_expectation.h"

namespace deoptcheck {
namespace {

constexpr jint kWatchedFrames = 512;

int current_mode() { return static_cast<int>(tracer().tracing_mode()); }

std::vector<jvmtiFrameInfo> current_stack() {
  std::array<jvmtiFrameInfo, kWatchedFrames> frames;
  jint count = 0;
  tracer().jvmti()->GetStackTrace(nullptr, 0, kWatchedFrames, frames.data(), &count);
  return {frames.begin(), frames.begin() + count};
}

TracedCalls calls_in(const shim::Recording& recording) {
  TracedCalls calls;
  calls.overflowed = recording.summary.overflowed;
  std::unordered_map<uint32_t, uint32_t> listed;
  for (const profile::TraceMethod* method : recording.summary.methods) {
    const std::string& holder = method->class_name;
    if (holder.starts_with("deoptcheck.driver.") || holder.ends_with(kCallerSuffix)) continue;
    listed[method->index] = calls.methods.size();
    calls.methods.push_back(holder + '.' + method->name + method->descriptor);
  }
  for (const profile::TraceRecord& record : recording.records) {
    const auto method = listed.find(record.method);
    if (method == listed.end() || record.action == profile::TraceAction::kExit) continue;
    (record.action == profile::TraceAction::kEntry ? calls.entries : calls.unwinds)
        .push_back(method->second);
  }
  return calls;
}

}  // namespace

Witness::Witness(Driver& driver, const CaseIndex& index)
    : driver_(driver),
      index_(index),
      prover_(driver.vm().new_prover(
          {[&index](const std::string& name) { return index.find(name); },
           [this](JNIEnv* env, jmethodID id) { return own_method(env, id); }})) {
  tracer().set_tracing_observer(this);
}

Witness::~Witness() { tracer().set_tracing_observer(nullptr); }

void Witness::stop_after_call() {
  if (tracer().tracing_mode() == shim::TracingMode::kOff) return;
  body_has_returned_ = true;
  tracer().stop_tracing(current_env());
  body_has_returned_ = false;
}

Testimony Witness::take_testimony() {
  const std::lock_guard lock(mutex_);
  return std::exchange(testimony_, {});
}

std::optional<shim::Recording> Witness::take_recording() {
  const std::lock_guard lock(mutex_);
  return std::exchange(recording_, std::nullopt);
}

void Witness::before_start(JNIEnv* env) {
  if (!brief_.watching) return;
  OpenTrace& trace = open_.emplace(OpenTrace());
  trace.modes.before = current_mode();
  trace.on_calling_thread = std::this_thread::get_id() == calling_thread_;
  for (const DeoptRecord& record : driver_.vm().take_evidence()) {
    if (auto own = index_.own_deopt(record, brief_.variant))
      trace.before_start.push_back(*std::move(own));
  }
  trace.start = {.stack = current_stack(),
                 .follows_traps = !trace.before_start.empty(),
                 .may_end_before_frames = brief_.recheck || !trace.on_calling_thread};
  for (const jvmtiFrameInfo& frame : trace.start.stack) {
    if (const MethodInfo* own = own_method(env, frame.method)) trace.own_frames.push_back(own);
  }
}

void Witness::after_start(JNIEnv* env) {
  if (!open_) return;
  open_->modes.during = current_mode();
  open_->thread = tracer().trace_thread_id(env);
  open_->start.is_sampling = open_->modes.during == kSamplingMode;
  if (open_->start.is_sampling) std::this_thread::sleep_for(brief_.sampling_hold);
  prover_->after_start(env, open_->start);
  if (tracer().tracing_mode() != shim::TracingMode::kTracing) return;
  open_->probed = !probe_was_seen_ && driver_.call_trace_probe(env);
}

void Witness::after_stop(JNIEnv* /*env*/, shim::Recording recording) {
  Testimony found;
  if (open_) {
    open_->modes.after = current_mode();
    TraceShape shape = shape_of(recording.records, open_->thread,
                                [this](uint32_t method) { return role_of(method); });
    for (FrameProof& proof : prover_->after_stop(std::move(shape.earlier_frames))) {
      auto own = index_.own_deopt(proof.record, brief_.variant, driver_.last_armed_site());
      if (!own) continue;
      own->deopt.evidence = std::move(proof.evidence);
      found.proven.push_back(*std::move(own));
    }
    check_shape(shape, recording, found);
    found.first_entry = shape.first_entry;
    if (brief_.lists_calls) found.calls = calls_in(recording);
  }

  const std::lock_guard lock(mutex_);
  testimony_.overflowed |= recording.summary.overflowed;
  if (testimony_.trouble.empty()) testimony_.trouble = recording.trouble;
  for (const OwnDeopt& own : found.proven) {
    const Deopt& deopt = own.deopt;
    recording.summary.extra_keys.emplace_back(
        "deopt", fmt::format("0\t{}\t{}\t{}", deopt.method, deopt.bci, name_of(deopt.from)));
  }
  recording_ = std::move(recording);
  if (!open_) return;
  ++testimony_.traces;
  if (std::ranges::count(testimony_.modes, open_->modes) == 0)
    testimony_.modes.push_back(open_->modes);
  std::ranges::move(found.proven, std::back_inserter(testimony_.proven));
  std::ranges::move(open_->before_start, std::back_inserter(testimony_.before_start));
  if (testimony_.trace_problem.empty()) testimony_.trace_problem = found.trace_problem;
  if (testimony_.lost_exit.empty()) testimony_.lost_exit = found.lost_exit;
  testimony_.first_entry = found.first_entry;
  testimony_.calls = std::move(found.calls);
  testimony_.took_no_sample = open_->modes.during == kSamplingMode && recording_->records.empty() &&
                              !recording_->hides_starter;
  open_.reset();
}

void Witness::check_shape(const TraceShape& shape, const shim::Recording& recording,
                          Testimony& testimony) {
  if (open_->modes.during != static_cast<int>(shim::TracingMode::kTracing) ||
      recording.hides_starter)
    return;
  const profile::TraceSummary& summary = recording.summary;
  const bool others_may_have_filled_it = summary.overflowed && summary.threads.size() > 1;
  if (open_->probed && !others_may_have_filled_it) {
    probe_was_seen_ = true;
    testimony.trace_problem = probe_problem(shape.probe_actions);
  }
  if (testimony.trace_problem.empty()) testimony.trace_problem = shape.mismatch;
  if (!body_has_returned_ || !open_->on_calling_thread || summary.overflowed) return;

  if (testimony.trace_problem.empty() && !shape.left_open.empty()) {
    testimony.trace_problem = fmt::format("the trace has an entry of {} but no exit event for it",
                                          shape.left_open.back()->full_name());
  }
  const auto [lost, found] = std::ranges::mismatch(open_->own_frames, shape.earlier_exits);
  const bool has_whole_stack = std::ssize(open_->start.stack) < kWatchedFrames;
  if (has_whole_stack && shape.earlier_exits.size() > open_->own_frames.size()) {
    if (!testimony.trace_problem.empty()) return;
    testimony.trace_problem =
        fmt::format("the trace has an exit event too many, for {}", (*found)->full_name());
  } else if (lost != open_->own_frames.end()) {
    testimony.lost_exit = (*lost)->full_name();
  }
}

const MethodInfo* Witness::own_method(JNIEnv* env, jmethodID id) {
  const auto [known, is_new] = own_by_id_.try_emplace(id);
  if (is_new) known->second = index_.find(tracer().trace_method(env, id));
  return known->second;
}

MethodRole Witness::role_of(uint32_t method) {
  const auto [known, is_new] = roles_.try_emplace(method);
  if (is_new) {
    const profile::TraceMethod& traced = tracer().trace_method(method);
    known->second = {index_.find(traced), traced.class_name == "deoptcheck.driver.Probes"};
  }
  return known->second;
}

}  // namespace deoptcheck
