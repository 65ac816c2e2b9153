#include "harness/worker/stress/stressor.h"

#include "harness/worker/trial/driver.h"
#include "harness/worker/trial/gdb_mark.h"
#include "harness/worker/vm/tracer.h"
#include "support/on_exit.h"

namespace deoptcheck {
namespace {

constexpr SideThread::Pace kPaceOfTicks = {
    .longest_pause_seconds = 500e-6, .growth = 1.002, .most_pause_seconds = 20e-3};
constexpr double kFirstAsyncPauseSeconds = 2e-3;
constexpr double kGrowthOfAsyncPauses = 1.04;
// For so much work, the program waits for each compilation, so that a short one meets its code and
// a seed repeats. That would make a long one several times as slow.
constexpr double kSecondsInStep = 1.5;
constexpr double kWaitForFirstProofSeconds = 50e-3;
// The harness's own thread may just have planted the branch that is taken.
constexpr double kWaitForPlanterSeconds = 2e-3;
constexpr int32_t kGapWhileBusy = 8;
constexpr int64_t kLongestPollGap = int64_t{1} << 30;
constexpr int kMostMissesOfAMethod = 6;
// For toggles in methods that are proven: so much at any rate, and then a share of the time.
constexpr double kFreeTogglingSeconds = 0.1;
constexpr double kShareOfToggling = 0.1;

// The caller of the hook, which is the caller of the native.
jmethodID polling_method() {
  jmethodID method = nullptr;
  jlocation location = 0;
  tracer().jvmti()->GetFrameLocation(nullptr, 2, &method, &location);
  return method;
}

}  // namespace

Stressor::Stressor(Vm& vm, StressOrders orders, Ties ties, bool watches_compiler)
    : vm_(vm),
      orders_(std::move(orders)),
      beat_(std::move(ties.beat)),
      tell_of_hang_(std::move(ties.tell_of_hang)),
      chronicle_(table_, std::move(ties.tell)),
      hooks_(vm, orders_),
      toggles_(vm, chronicle_),
      planter_(vm, orders_, hooks_, table_, chronicle_),
      random_(orders_.seed, "polls"),
      async_pause_seconds_(kFirstAsyncPauseSeconds) {
  const bool fires = orders_.manner == Manner::kStressed;
  if (orders_.has(Trigger::kSweep) || orders_.has(Trigger::kAsync))
    control_ = toggles_.try_known_method(hooks_);
  const bool can_toggle = fires && control_ == Control::kDeoptimized;
  toggles_at_hooks_ = can_toggle && orders_.has(Trigger::kSweep);
  toggles_anywhere_ = can_toggle && orders_.has(Trigger::kAsync) && orders_.places.empty();
  // A program that watches the compiler expects its code to stay.
  plants_ =
      fires && orders_.has(Trigger::kSpeculate) && !watches_compiler && !vm.lack(Tier::kOptimized);
  vm.take_new_code();
  hooks_.set_listener({.due = [this](int hook) { on_due(hook); },
                       .burnt = [this](int hook) { on_burnt(hook); },
                       .compile_ahead = [this](jmethodID main) { compile_ahead(main); }});
  hook_classes(std::move(ties.hooking), table_);
  ticker_.emplace(kPaceOfTicks, orders_.seed, SideThread::kWithoutEnd,
                  [this](SideThread& /*self*/) { on_tick(); });
  if (orders_.manner != Manner::kTraced) return;
  shim::TraceRequest whole = trace_of(1);
  whole.release_threads_when_full = false;
  tracer().start_tracing(current_env(), whole);
}

template <typename Work>
bool Stressor::if_free(Work work) {
  if (is_busy_.test_and_set()) return false;
  const OnExit leave([this] { is_busy_.clear(); });
  const LocalFrame frame(current_env());
  take_news();
  work();
  chronicle_.tell();
  return true;
}

// Only the harness's own thread is waited for, and not for long, since it may need a lock of this
// one's.
template <typename Work>
void Stressor::within(double seconds, Work work) {
  if (if_free(work) || seconds == 0) return;
  for (const Stopwatch waited; is_ticking_ && waited.seconds() < seconds;)
    std::this_thread::yield();
  if_free(work);
}

void Stressor::compile_ahead(jmethodID main) {
  const auto compile = [&] {
    const profile::TraceMethod& named = tracer().trace_method(current_env(), main);
    StressedMethod* method = table_.find(named.class_name + '.' + named.name + named.descriptor);
    const std::optional<VmMethod> code = compilable_method(current_env(), main);
    if (method == nullptr || !code || vm_.lack(Tier::kTiered)) return;
    method->id = main;
    const bool wants_trap = plants_ && (!toggles_at_hooks_ || orders_.tier != Tier::kTiered);
    if (wants_trap) {
      planter_.plant_in_main(*method);
    } else if (toggles_at_hooks_ && !vm_.compile(*code, quickest_tier(vm_))) {
      chronicle_.news().main_is_refused = true;
    }
    chronicle_.news().main_is_refused |= method->hooks.hook_bcis.empty();
    // It would take the frame out of its code before the first hook.
    next_async_seconds_ = async_clock() + 10 * kFirstAsyncPauseSeconds;
  };
  while (!if_free(compile)) std::this_thread::yield();
}

void Stressor::end() {
  // A thread that this one has blocked would never leave.
  constexpr double kLongestWaitSeconds = 10;
  for (const Stopwatch waited; waited.seconds() < kLongestWaitSeconds;) {
    if (is_busy_.test_and_set()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      continue;
    }
    take_news();
    return chronicle_.tell();
  }
}

void Stressor::on_due(int hook) {
  hooks_.make_due(hook, kGapWhileBusy);
  // The shortest programs come to only one poll in compiled code.
  within(chronicle_.has_proof() ? 0 : kWaitForFirstProofSeconds, [&] {
    StressedMethod* method = table_.holder_of(hook);
    if (method == nullptr) return;
    Poll& poll = polls_[hook];
    poll.visits += poll.gap + 1;
    method->id = polling_method();
    if (wants_toggle(hook, poll, *method)) {
      toggle_at(hook, *method);
      poll.next_toggle = poll.visits + (orders_.places.empty() ? 2 * poll.visits : ++poll.toggles);
    }
    if (plants_) planter_.plant_around(*method);
    schedule(hook, poll, *method);
  });
}

void Stressor::on_burnt(int hook) {
  const auto follow_up = [&] {
    StressedMethod* method = table_.holder_of(hook);
    if (method != nullptr && toggles_at_hooks_ && planter_.has_missed(hook))
      toggle_at(hook, *method);
    // A VM that has rebuilt the frame wrongly may not last through a compilation.
    chronicle_.tell();
    planter_.follow_up(hook);
  };
  within(kWaitForPlanterSeconds, follow_up);
}

void Stressor::on_tick() {
  beat_();
  const bool leaves_step = is_in_step_ && work_.seconds() > kSecondsInStep;
  if (!table_.has_chosen_class() && !leaves_step) return;
  is_ticking_ = true;
  try {
    if (tell_of_hang_ && stuck_.has_found_one()) std::exchange(tell_of_hang_, nullptr)();
    if_free([&] {
      if (leaves_step) {
        is_in_step_ = false;
        return vm_.compile_in_background();
      }
      if (plants_ && planter_.plant_anywhere()) return;
      if (!toggles_anywhere_ || async_clock() < next_async_seconds_) return;
      note(toggles_.toggle());
      async_pause_seconds_ *= kGrowthOfAsyncPauses;
      next_async_seconds_ = async_clock() + async_pause_seconds_;
    });
  } catch (const VmError&) {
    // The heap is full for now, or the VM is ending.
    current_env()->ExceptionClear();
  }
  is_ticking_ = false;
}

void Stressor::note(const std::vector<DeoptRecord>& records) {
  for (const DeoptRecord& record : records) {
    chronicle_.add_deopt(record, kEvidenceOfLog);
    planter_.note_trap(record);
  }
}

void Stressor::take_news() {
  note(vm_.take_evidence());
  for (const auto& [name, tier] : vm_.take_new_code()) {
    if (StressedMethod* method = chronicle_.add_code(name, tier)) wake(*method);
  }
  for (const auto& report : vm_.take_reports()) {
    bool holds_own = false;
    for (const std::string& name : report->methods)
      holds_own |= chronicle_.add_code(name, Tier::kOptimized) != nullptr;
    if (holds_own)
      chronicle_.news().intrinsics.insert(report->intrinsics.begin(), report->intrinsics.end());
    planter_.note_code(report);
  }
}

// Its new code is to poll at once, since it may not run for long.
void Stressor::wake(StressedMethod& method) {
  for (const int hook : method.hooks.polls) {
    polls_[hook].gap = 0;
    hooks_.make_due(hook, 0);
  }
}

// A VM compiles after some hundred calls, and again after some thousand. The gaps are short enough
// to notice that, and grow with the visits.
void Stressor::schedule(int hook, Poll& poll, const StressedMethod& method) {
  const bool is_owed = toggles_at_hooks_ && method.has_code && !method.is_proven &&
                       method.misses < kMostMissesOfAMethod;
  const int64_t most = is_owed ? int64_t{1} << (2 * method.misses) : 24 + poll.visits / 12;
  poll.gap = static_cast<int32_t>(random_.below(std::min(most, kLongestPollGap)));
  hooks_.make_due(hook, poll.gap);
}

bool Stressor::wants_toggle(int hook, const Poll& poll, const StressedMethod& method) const {
  const bool needs_optimized = orders_.tier == Tier::kOptimized || orders_.tier == Tier::kOsr;
  if (!toggles_at_hooks_ || !(needs_optimized ? method.has_optimized_code : method.has_code) ||
      method.misses >= kMostMissesOfAMethod ||
      !is_allowed_place(orders_, method.place_of_hook(hook))) {
    return false;
  }
  if (!method.is_proven || (method.has_optimized_code && !method.is_proven_optimized)) return true;
  return poll.visits >= poll.next_toggle &&
         toggling_seconds_ < kFreeTogglingSeconds + kShareOfToggling * clock_.seconds();
}

void Stressor::toggle_at(int hook, StressedMethod& method) {
  const Stopwatch work;
  chronicle_.news().toggled.push_back(method.place_of_hook(hook));
  chronicle_.tell();
  if (!orders_.places.empty()) deoptcheck_before_deoptimization();
  const int misses = method.misses + 1;
  const bool was_owed_optimized = method.has_optimized_code && !method.is_proven_optimized;
  method.misses = misses;
  note(toggles_.toggle());
  // Its callers' baseline code may go on running it inlined.
  if (was_owed_optimized && !method.is_proven_optimized) method.misses = misses;
  toggling_seconds_ += work.seconds();
}

}  // namespace deoptcheck
