#include "harness/worker/stress/toggles.h"

#include "harness/worker/trial/driver.h"
#include "harness/worker/vm/tracer.h"

namespace deoptcheck {
namespace {

constexpr size_t kRecordsOfAToggle = 256;

// Counts, in one trace, the entries of the method that is inlined into the known one.
class InlinedEntries : public shim::TracingObserver {
 public:
  InlinedEntries() { tracer().set_tracing_observer(this); }
  ~InlinedEntries() override { tracer().set_tracing_observer(nullptr); }
  InlinedEntries(const InlinedEntries&) = delete;
  InlinedEntries& operator=(const InlinedEntries&) = delete;

  int count() const { return count_; }

  void before_start(JNIEnv* /*env*/) override {}
  void after_start(JNIEnv* /*env*/) override {}
  void after_stop(JNIEnv* /*env*/, shim::Recording recording) override {
    for (const profile::TraceRecord& record : recording.records) {
      if (record.action == profile::TraceAction::kEntry &&
          tracer().trace_method(record.method).name == "inlined") {
        ++count_;
      }
    }
  }

 private:
  int count_ = 0;
};

}  // namespace

Toggles::Toggles(Vm& vm, Chronicle& chronicle)
    : vm_(vm),
      chronicle_(chronicle),
      prover_(vm.new_prover({[this](const std::string& name) { return stand_in_for(name); },
                             [](JNIEnv* /*env*/, jmethodID /*id*/) { return nullptr; }})) {}

Control Toggles::try_known_method(StressHooks& hooks) {
  if (vm_.lack(Tier::kTiered)) return Control::kNotRun;
  // So that its call is resolved.
  hooks.call_known_method();
  if (!vm_.compile(hooks.known_method(), quickest_tier(vm_))) return Control::kNotRun;
  const InlinedEntries entries;
  hooks.set_listener({.due = [this](int /*hook*/) { start(); }});
  hooks.call_known_method();
  hooks.set_listener({});
  tracer().stop_tracing(current_env());
  const std::string known = fmt::format("{}.known()V", StressHooks::kClassName);
  const auto is_known = [&](const FrameProof& proof) {
    return proof.record.scopes.back().method == known;
  };
  const bool is_proven =
      std::ranges::any_of(prover_->after_stop({}), is_known) && entries.count() > 0;
  return is_proven ? Control::kDeoptimized : Control::kNoEvidence;
}

std::vector<DeoptRecord> Toggles::toggle() {
  start();
  tracer().stop_tracing(current_env());
  for (const FrameProof& proof : prover_->after_stop({}))
    chronicle_.add_deopt(proof.record, proof.evidence);
  return prover_->take_traps();
}

void Toggles::start() {
  tracer().start_tracing(current_env(), trace_of(kRecordsOfAToggle));
  prover_->after_start(current_env(), {.stack = {}, .may_end_before_frames = true});
}

const MethodInfo* Toggles::stand_in_for(const std::string& method) { return &stand_ins_[method]; }

}  // namespace deoptcheck
