#pragma once

#include <set>

#include "harness/worker/trial/progress.h"
#include "harness/worker/trial/stdout_capture.h"
#include "harness/worker/vm/vm.h"
#include "jni/tracing/tracing.h"

namespace deoptcheck {

// The case needs something that the harness cannot give it.
class CaseUnsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The harness's own Java classes in the VM. There is one, for as long as the process lives.
class Driver {
 public:
  Driver(Vm& vm, Progress& progress, StdoutCapture& output);

  Vm& vm() const { return vm_; }
  Progress& progress() const { return progress_; }
  StdoutCapture& output() const { return output_; }

  // Starts tracing at that visit of the site, counted from 1, on whichever thread makes it.
  void arm(int site, int64_t visit, const shim::TraceRequest& trace);
  void disarm();
  int last_armed_site() const { return last_armed_site_; }
  void begin_census(int site_count);
  std::vector<jint> end_census();

  // A compiled hook is quicker to pass, but is one more frame for each toggle to deoptimize.
  void set_hook_compiled(bool compiled);

  void restore_statics();
  void begin_program();
  // Waits for the program's threads. Gives the status if it called System.exit. Throws
  // CaseUnsupported.
  std::optional<int> end_program();
  // Those that the case has left behind.
  int other_threads();

  // False if the thread has no stack left for it. Any attached thread may call it.
  bool call_trace_probe(JNIEnv* env) const;
  const VmMethod& control_method() const { return control_; }
  void call_control_method();

  // Gives a method of the JDK a profile, once, so that compilers inline it as they usually would.
  void profile_library_method(jmethodID method);

  // The trace that a red run keeps.
  std::optional<shim::Recording> last_trace;

 private:
  Vm& vm_;
  JNIEnv* env_;
  Progress& progress_;
  StdoutCapture& output_;
  JavaClass hooks_;
  JavaClass statics_;
  JavaClass program_;
  JavaClass probes_;
  jfieldID armed_site_;
  jfieldID visits_;
  jfieldID any_saved_;
  jmethodID restore_;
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
