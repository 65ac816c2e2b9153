#include "harness/worker/triggers/debugger/debugger.h"

#include "harness/worker/triggers/debugger/locals.h"
#include "harness/worker/vm/tracer.h"
#include "jni/base/agent.h"
#include "support/on_exit.h"

namespace deoptcheck {
namespace {

constexpr uint64_t kMostStepsOfAProbe = 12;
// The same in bytes of a class file and in units of a dex file.
constexpr jlocation kLengthOfACall = 3;
// A value that waits for its frame must survive a collection, which is too slow to make each time.
constexpr uint64_t kOddsOfCollecting = 64;

const char* verb_of(DebugAction action) {
  switch (action) {
    case DebugAction::kRead:
      return "reads the frames at";
    case DebugAction::kWalkHeap:
      return "walks the heap at";
    case DebugAction::kStep:
      return "steps on from";
    case DebugAction::kPopHook:
      return "pops the callee of";
    case DebugAction::kBreak:
      return "sets a breakpoint at";
    case DebugAction::kRedefine:
      return "redefines the class of";
    case DebugAction::kSetLocal:
      return "sets a local at";
    case DebugAction::kPopFrame:
      return "pops the frame of";
    case DebugAction::kReturnEarly:
      return "forces a return from";
  }
  return "";
}

}  // namespace

std::string describe(const Probe& probe, const CaseIndex& index) {
  return fmt::format("with a debugger{} that {} {}{}",
                     probe.is_from_other_thread ? " on another thread" : "", verb_of(probe.action),
                     index.describe_site(probe.visit.first),
                     probe.is_on_virtual_thread ? ", on a virtual thread" : "");
}

jvmtiEnv* debugger_environment(Debugging debugging) {
  static jvmtiEnv* const jvmti = [&] {
    jvmtiEnv* made = tracer().new_jvmti();
    shim::take_offered(made, shim::debugger_capabilities(debugging == Debugging::kMonitors));
    return made;
  }();
  return jvmti;
}

GlobalRef current_thread(jvmtiEnv* jvmti) {
  const LocalFrame frame(current_env());
  jthread thread = nullptr;
  shim::check(jvmti->GetCurrentThread(&thread), "GetCurrentThread");
  return {current_env(), thread};
}

void disturb_running(jvmtiEnv* jvmti, jthread thread, uint64_t choice) {
  jint count = 0;
  shim::JvmtiMemory<jobject> monitors(jvmti);
  jvmti->GetOwnedMonitorInfo(thread, &count, monitors.out());
  if (choice % 8 == 0) stack_roots(jvmti, thread);
  if (choice % 8 != 1) return;
  for (const jvmtiEventMode mode : {JVMTI_ENABLE, JVMTI_DISABLE})
    jvmti->SetEventNotificationMode(mode, JVMTI_EVENT_SINGLE_STEP, thread);
}

Debugger::Debugger(Trial& trial, FrameWatch& watch)
    : trial_(trial),
      watch_(watch),
      jvmti_(debugger_environment(trial.driver().launch().debugging)) {
  instance_ = this;
  shim::check(jvmti_->GetCapabilities(&held_), "GetCapabilities");
  jvmtiEventCallbacks callbacks{};
  callbacks.SingleStep = on_step;
  callbacks.Breakpoint = on_breakpoint;
  shim::check(jvmti_->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
}

Debugger::~Debugger() {
  finish();
  instance_ = nullptr;
}

bool Debugger::can(DebugAction action) const {
  const bool steps = held_.can_generate_single_step_events != 0;
  switch (action) {
    case DebugAction::kRead:
      return true;
    case DebugAction::kWalkHeap:
      return held_.can_tag_objects != 0;
    case DebugAction::kStep:
      return steps;
    case DebugAction::kPopHook:
    case DebugAction::kPopFrame:
      return steps && held_.can_pop_frame != 0;
    case DebugAction::kBreak:
      return steps && held_.can_generate_breakpoint_events != 0;
    case DebugAction::kRedefine:
      return held_.can_retransform_classes != 0;
    case DebugAction::kSetLocal:
      return held_.can_access_local_variables != 0;
    case DebugAction::kReturnEarly:
      return steps && held_.can_force_early_return != 0;
  }
  return false;
}

void Debugger::arm(const Probe& probe) {
  probe_ = probe;
  caller_ = std::this_thread::get_id();
  was_refused_ = false;
  trial_.driver().arm(probe.visit.first, probe.visit.second, [this] {
    try {
      act_in_hook();
    } catch (const VmError&) {
      // The stack or the heap is all but full.
      was_refused_ = true;
    }
  });
}

std::optional<Reading> Debugger::finish() {
  if (std::exchange(steps_left_, 0) > 0) set_event(JVMTI_EVENT_SINGLE_STEP, false);
  if (std::exchange(has_breakpoint_, false)) {
    jvmti_->ClearBreakpoint(own_frame_.method, own_frame_.location + kLengthOfACall);
    set_event(JVMTI_EVENT_BREAKPOINT, false);
  }
  thread_ = {};
  if (was_refused_) told_.reset();
  return std::exchange(told_, std::nullopt);
}

void Debugger::act_in_hook() {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  thread_ = current_thread(jvmti_);
  watch_.note_armed_visits(probe_.visit.second);
  const std::vector<std::pair<jint, FramePlace>> frames = watch_.own_frames(nullptr);
  if (frames.empty()) return;
  shim::check(jvmti_->GetFrameLocation(nullptr, frames.front().first, &own_frame_.method,
                                       &own_frame_.location),
              "GetFrameLocation");
  // Another thread of the case may be changing the objects, or have made the visit.
  const bool is_alone = std::this_thread::get_id() == caller_ &&
                        (!trial_.index().manifest().uses_threads ||
                         trial_.driver().surroundings().other_threads() == 0);
  const int64_t steps = is_alone && watch_.can_compare() ? watch_.steps() : -1;
  told_ = Reading{steps};
  const Locals locals(jvmti_, thread_.get(), frames, trial_.vm().can().runs_class_files);
  switch (probe_.action) {
    case DebugAction::kRead:
    case DebugAction::kWalkHeap:
      as_actor([&] {
        Anatomy anatomy = watch_.new_anatomy();
        probe_.action == DebugAction::kRead ? locals.read(anatomy) : locals.read_roots(anatomy);
        told_ = anatomy.finish(steps);
      });
      break;
    case DebugAction::kSetLocal:
      as_actor([&] { need(locals.change_one(probe_.choice)); });
      if (probe_.choice / kOddsOfCollecting % kOddsOfCollecting == 0)
        jvmti_->ForceGarbageCollection();
      break;
    case DebugAction::kRedefine:
      return as_actor([this] { redefine(); });
    case DebugAction::kBreak:
      set_event(JVMTI_EVENT_BREAKPOINT, true);
      has_breakpoint_ = true;
      as_actor([this] {
        need(jvmti_->SetBreakpoint(own_frame_.method, own_frame_.location + kLengthOfACall));
      });
      [[fallthrough]];
    case DebugAction::kStep:
      told_->frames.push_back({"",
                               trial_.index().describe_site(probe_.visit.first),
                               {{"<the list of stops>", "the hook"}}});
      [[fallthrough]];
    case DebugAction::kPopHook:
    case DebugAction::kPopFrame:
    case DebugAction::kReturnEarly:
      // Only the topmost frame can be popped or made to return, and that is now a native's.
      steps_left_ =
          1 + (probe_.steps_on ? static_cast<int>(probe_.choice % kMostStepsOfAProbe) : 0);
      if (probe_.action != DebugAction::kBreak)
        as_actor([this] { set_event(JVMTI_EVENT_SINGLE_STEP, true); });
      return;
  }
  watch_.read_after(probe_.visit);
}

void Debugger::as_actor(const std::function<void()>& work) {
  if (!probe_.is_from_other_thread) return work();
  other_.run([&] {
    shim::check(jvmti_->SuspendThread(thread_.get()), "SuspendThread");
    const OnExit leave([this] { jvmti_->ResumeThread(thread_.get()); });
    work();
  });
}

// With no transformer, the VM redefines the class as it is.
void Debugger::redefine() {
  jclass holder = nullptr;
  need(jvmti_->GetMethodDeclaringClass(own_frame_.method, &holder));
  need(jvmti_->RetransformClasses(1, &holder));
}

void Debugger::set_event(jvmtiEvent event, bool is_on) const {
  jvmti_->SetEventNotificationMode(is_on ? JVMTI_ENABLE : JVMTI_DISABLE, event, thread_.get());
}

void Debugger::step_to(jmethodID method, jlocation location) {
  const DebugAction action = probe_.action;
  if (action == DebugAction::kStep || action == DebugAction::kBreak) {
    if (method != own_frame_.method) {
      // Android 10 crashes if an exception leaves the last frame of a thread that is stepping.
      if (tracer().trace_method(current_env(), method).class_name.starts_with("deoptcheck."))
        return;
      steps_left_ = 0;
      return set_event(JVMTI_EVENT_SINGLE_STEP, false);
    }
    told_->frames.front().values.front().text += fmt::format(", step {}", location);
    if (--steps_left_ == 0) set_event(JVMTI_EVENT_SINGLE_STEP, false);
    return;
  }
  if (method !=
      (action == DebugAction::kPopHook ? trial_.driver().hook_method() : own_frame_.method))
    return;
  steps_left_ = 0;
  set_event(JVMTI_EVENT_SINGLE_STEP, false);
  as_actor([&] {
    action == DebugAction::kReturnEarly ? return_early(method)
                                        : need(jvmti_->PopFrame(thread_.get()));
  });
  watch_.read_after(probe_.visit);
}

void Debugger::return_early(jmethodID method) {
  const std::string& descriptor = tracer().trace_method(current_env(), method).descriptor;
  jthread thread = thread_.get();
  switch (descriptor[descriptor.rfind(')') + 1]) {
    case 'V':
      return need(jvmti_->ForceEarlyReturnVoid(thread));
    case 'J':
      return need(jvmti_->ForceEarlyReturnLong(thread, (int64_t{1} << 32) + 1));
    case 'F':
      return need(jvmti_->ForceEarlyReturnFloat(thread, 1.5F));
    case 'D':
      return need(jvmti_->ForceEarlyReturnDouble(thread, 1.5));
    case 'L':
    case '[':
      return need(jvmti_->ForceEarlyReturnObject(thread, nullptr));
    default:
      return need(jvmti_->ForceEarlyReturnInt(thread, 1));
  }
}

void Debugger::on_step(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/, jthread /*thread*/, jmethodID method,
                       jlocation location) {
  if (instance_ == nullptr || instance_->steps_left_ == 0) return;
  try {
    instance_->step_to(method, location);
  } catch (const VmError&) {
    instance_->was_refused_ = true;
  }
}

void Debugger::on_breakpoint(jvmtiEnv* jvmti, JNIEnv* /*env*/, jthread /*thread*/, jmethodID method,
                             jlocation location) {
  if (instance_ == nullptr || !std::exchange(instance_->has_breakpoint_, false)) return;
  instance_->told_->frames.front().values.front().text += ", the breakpoint";
  jvmti->ClearBreakpoint(method, location);
  instance_->set_event(JVMTI_EVENT_BREAKPOINT, false);
  if (instance_->probe_.steps_on) instance_->set_event(JVMTI_EVENT_SINGLE_STEP, true);
}

}  // namespace deoptcheck
