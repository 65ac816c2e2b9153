#pragma once

#include "harness/model/trigger_spec.h"
#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// By the case's "dontInline".
bool must_not_inline(const Body& body, const MethodInfo& method);
// By its size without hooks.
bool would_inline(const MethodInfo& method, bool inlines_much);
// For OSR, each of its loops. False if the VM declines.
bool compile_at(Vm& vm, const VmMethod& method, const MethodInfo& info, Tier tier, Variant variant);

// The methods of the loaded case that the check runs, brought to the run's tier and kept there.
class CompiledBody {
 public:
  // Warms up and compiles. Ends the trial if the VM refuses.
  CompiledBody(Trial& trial, const Survey& survey);

  // Compiles again what the VM has thrown away.
  void restore();
  // The same, unless the last firing shows that nothing was.
  void restore_after(const Testimony& testimony);
  bool is_compiled(const MethodInfo& method) const;

 private:
  struct Member {
    const MethodInfo* info;
    VmMethod method;
    bool is_compiled = false;
    bool is_refused = false;
  };

  void choose_members(const Survey& survey);
  void warm_up(const Survey& survey);
  void set_inlining();
  bool compile(const Member& member);
  void require_compiled();
  void settle();
  void call_for_profile(int64_t number, Phase phase);

  Trial& trial_;
  Vm& vm_;
  Tier tier_;
  const TriggerSpec& spec_;
  std::vector<Member> members_;
};

}  // namespace deoptcheck
