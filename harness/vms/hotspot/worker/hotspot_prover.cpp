#include "harness/vms/hotspot/worker/hotspot_prover.h"

#include <algorithm>

namespace deoptcheck {
namespace {

bool is_trap(const DeoptRecord& record) { return !record.trap_reason.empty(); }

class HotSpotProver : public Prover {
 public:
  HotSpotProver(Vm& vm, OwnMethods own) : vm_(vm), own_(std::move(own)) {}

  void after_start(JNIEnv* env, const TraceStart& start) override {
    is_sampling_ = start.is_sampling;
    told_again_.reset();
    traps_.clear();
    told_ = take_own_records();
    place_on_stack(env, start);
    std::erase_if(told_, is_trap);
    if (is_sampling_ || told_.empty() || !start.may_end_before_frames) return;
    shim::renew_events();
    told_again_ = take_own_records();
  }

  std::vector<DeoptRecord> take_traps() override { return std::exchange(traps_, {}); }

  std::vector<FrameProof> after_stop(std::map<const MethodInfo*, int> exits) override {
    std::vector<FrameProof> proofs;
    for (DeoptRecord& told : told_) {
      const std::string_view evidence = evidence_for(compiled_method(told), exits);
      if (!evidence.empty()) proofs.push_back({std::move(told), std::string(evidence)});
    }
    told_.clear();
    return proofs;
  }

 private:
  const MethodInfo* compiled_method(const DeoptRecord& record) const {
    return own_.by_name(record.scopes.back().method);
  }

  std::vector<DeoptRecord> take_own_records() {
    std::vector<DeoptRecord> records = vm_.take_evidence();
    std::erase_if(records,
                  [this](const DeoptRecord& record) { return compiled_method(record) == nullptr; });
    std::ranges::copy_if(records, std::back_inserter(traps_), is_trap);
    return records;
  }

  std::string_view evidence_for(const MethodInfo* method,
                                std::map<const MethodInfo*, int>& exits) const {
    if (is_sampling_) return kEvidenceOfLog;
    if (exits[method]-- > 0) return kEvidenceOfExit;
    const auto is_of_method = [&](const DeoptRecord& again) {
      return compiled_method(again) == method;
    };
    return told_again_ && std::ranges::none_of(*told_again_, is_of_method) ? kEvidenceOfRecheck
                                                                           : "";
  }

  // JDK 8 names only the compiled method, so the toggling thread's stack supplies the rest. A
  // method above it that has no record of its own was inlined, unless it may have been interpreted.
  void place_on_stack(JNIEnv* env, const TraceStart& start) {
    const std::vector<jvmtiFrameInfo>& stack = start.stack;
    auto next = stack.begin();
    for (DeoptRecord& record : told_) {
      if (record.scopes.back().bci >= 0) continue;
      const MethodInfo* compiled = compiled_method(record);
      const auto frame = std::find_if(next, stack.end(), [&](const jvmtiFrameInfo& candidate) {
        return own_.by_id(env, candidate.method) == compiled;
      });
      if (frame == stack.end()) continue;
      if (record.tier == Tier::kOsr || start.follows_traps) next = frame;
      for (record.scopes.clear(); next <= frame; ++next) {
        if (const MethodInfo* own = own_.by_id(env, next->method)) {
          record.scopes.push_back({own->full_name(), static_cast<int>(next->location)});
        }
      }
    }
  }

  Vm& vm_;
  OwnMethods own_;
  bool is_sampling_ = false;
  std::vector<DeoptRecord> told_;
  std::vector<DeoptRecord> traps_;
  std::optional<std::vector<DeoptRecord>> told_again_;
};

}  // namespace

std::unique_ptr<Prover> new_hotspot_prover(Vm& vm, OwnMethods own) {
  return std::make_unique<HotSpotProver>(vm, std::move(own));
}

}  // namespace deoptcheck
