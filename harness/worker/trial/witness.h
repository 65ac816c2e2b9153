#pragma once

#include <thread>

#include "harness/worker/trial/case_index.h"
#include "harness/worker/trial/driver.h"
#include "harness/worker/trial/trace_shape.h"

namespace deoptcheck {

// What the traces since the last look have shown.
struct Testimony {
  int64_t traces = 0;
  std::vector<TracingModes> modes;
  std::vector<OwnDeopt> proven;
  std::vector<OwnDeopt> before_start;  // frames that had left compiled code of their own accord
  std::string trace_problem;
  std::string trouble;  // a trace could not be read, which says nothing of the VM
  std::string lost_exit;
  const MethodInfo* first_entry = nullptr;
  bool overflowed = false;
  bool took_no_sample = false;
  std::optional<TracedCalls> calls;
};

// Watches every start and stop of tracing, checks the trace, and has the VM's prover say which
// frames were deoptimized.
class Witness : public shim::TracingObserver {
 public:
  Witness(Driver& driver, const CaseIndex& index);
  ~Witness() override;
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;

  struct Brief {
    bool watching = false;
    bool recheck = false;  // frames may outlast the trace
    Variant variant = Variant::kRepeatable;
    // How long a thread that has started sampling waits there to be sampled.
    std::chrono::microseconds sampling_hold{};
    bool lists_calls = false;
  };
  // Only while no thread starts or stops tracing.
  void set_brief(const Brief& brief) { brief_ = brief; }
  const Brief& brief() const { return brief_; }

  // Stops the trace that is running after the body has returned.
  void stop_after_call();
  Testimony take_testimony();
  // The trace that ended last.
  std::optional<shim::Recording> take_recording();

  void before_start(JNIEnv* env) override;
  void after_start(JNIEnv* env) override;
  void after_stop(JNIEnv* env, shim::Recording recording) override;

 private:
  struct OpenTrace {
    TracingModes modes;
    bool on_calling_thread = false;
    TraceStart start;
    std::vector<const MethodInfo*> own_frames;  // of the starter's stack, innermost first
    std::vector<OwnDeopt> before_start;
    uint16_t thread = 0;
    bool probed = false;
  };

  const MethodInfo* own_method(JNIEnv* env, jmethodID id);
  MethodRole role_of(uint32_t method);
  void check_shape(const TraceShape& shape, const shim::Recording& recording, Testimony& testimony);

  Driver& driver_;
  const CaseIndex& index_;
  std::thread::id calling_thread_ = std::this_thread::get_id();
  std::unique_ptr<Prover> prover_;
  Brief brief_;
  // The shim lets one thread start or stop at a time, which guards these.
  std::optional<OpenTrace> open_;
  bool body_has_returned_ = false;
  bool probe_was_seen_ = false;
  std::unordered_map<jmethodID, const MethodInfo*> own_by_id_;
  std::unordered_map<uint32_t, MethodRole> roles_;

  std::mutex mutex_;
  Testimony testimony_;
  std::optional<shim::Recording> recording_;
};

}  // namespace deoptcheck
