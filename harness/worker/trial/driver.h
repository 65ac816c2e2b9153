#pragma once

#include <set>

#include "harness/worker/trial/fuses.h"
#include "harness/worker/trial/heap_reserve.h"
#include "harness/worker/trial/progress.h"
#include "harness/worker/trial/surroundings.h"
#include "jni/tracing/tracing.h"

namespace deoptcheck {

// The harness's hooks and probes in the VM. There is one, for as long as the process lives.
class Driver {
 public:
  Driver(Vm& vm, Launch launch, Progress& progress, Surroundings& surroundings);

  Vm& vm() const { return vm_; }
  const Launch& launch() const { return launch_; }
  Progress& progress() const { return progress_; }
  Surroundings& surroundings() const { return surroundings_; }
  HeapReserve& heap() { return heap_; }
  Fuses& fuses() { return fuses_ ? *fuses_ : fuses_.emplace(vm_, launch_.runtime_jar); }

  // Starts tracing at that visit of the site, counted from 1, on whichever thread makes it.
  void arm(int site, int64_t visit, const shim::TraceRequest& trace);
  // Does something else there. What it throws becomes an InternalError.
  void arm(int site, int64_t visit, std::function<void()> action);
  // What follows the action at each armed site, until it is null.
  void set_sequel(std::function<void()> sequel);
  void disarm();
  // Starts it now, on a thread that stands at the site.
  void start_tracing_at(int site, const shim::TraceRequest& trace);
  int last_armed_site() const { return last_armed_site_; }

  void begin_census(int site_count);
  std::vector<jint> end_census();
  // Until the census ends, each hook throws once there have been that many visits.
  void limit_steps(int32_t steps);
  int32_t steps_left() const;
  bool has_run_out_of_steps() const { return steps_left() == 1; }
  jmethodID hook_method() const { return hook_.id; }

  // During a census, it hears of each visit that is due, on the thread that makes it.
  using VisitListener = std::function<void(int site, bool is_due)>;
  void set_visit_listener(VisitListener listener);
  void make_due(int site, int32_t visits_from_now);
  // Below 0 until it is due.
  int32_t visits_past_due(int site) const;
  // Lets the listener hear of the other visits too.
  void report_each_visit(bool reports);

  // A compiled hook is quicker to pass, but is one more frame for each toggle to deoptimize.
  void set_hook_compiled(bool compiled);

  // False if the thread has no stack left for it.
  bool call_trace_probe(JNIEnv* env) const;
  const VmMethod& control_method() const { return control_; }
  void call_control_method();

  // Gives a method of the JDK a profile, once, so that compilers inline it as they usually would.
  void profile_library_method(jmethodID method);

  // The trace that a red run keeps.
  std::optional<shim::Recording> last_trace;
  // Has the runner put the hooks of stress into a class.
  std::function<HookedClass(const ClassToHook&)> hook_class;
  std::function<void(int status)> on_halt;
  // Of a program that has run to the end of its VM. It counts only if the VM then exits in order.
  std::optional<Observation> last_words;
  // Sends them and ends the process, for a thread that can no longer use the VM.
  std::function<void()> leave;

 private:
  Vm& vm_;
  Launch launch_;
  Progress& progress_;
  Surroundings& surroundings_;
  HeapReserve heap_{vm_};
  JavaClass hooks_;
  JavaClass probes_;
  jfieldID armed_site_;
  jfieldID visits_;
  jfieldID steps_left_;
  jfieldID reports_each_visit_;
  std::optional<Fuses> fuses_;
  jmethodID trace_probe_;
  VmMethod control_;
  VmMethod hook_;
  std::set<jmethodID> profiled_;
  int last_armed_site_ = -1;
};

// The compiled tier that the VM reaches with the least work.
Tier quickest_tier(const Vm& vm);

// As the harness starts it: in memory, and no longer in anyone's way once it is full.
shim::TraceRequest trace_of(size_t records);

}  // namespace deoptcheck
