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

// One piece of optimized code.
struct Code {
  const MethodInfo* method = nullptr;
  int loop_bci = -1;                            // of OSR code
  std::shared_ptr<const CompileReport> report;  // null if the compiler keeps no log

  // Whether it is, or has inlined, that method.
  bool holds(const MethodInfo& other) const {
    return method == &other || (report && report->methods.contains(other.full_name()));
  }
};

// The methods of the loaded case that the check runs, brought to the run's tier and kept there.
class CompiledBody {
 public:
  // Warms up and compiles. Ends the trial if the VM refuses.
  CompiledBody(Trial& trial, const Survey& survey);

  // Compiles again what the VM has thrown away.
  void restore();
  // The same, unless the last firing shows that nothing was.
  void restore_after(const Testimony& testimony);
  // Until the next restore(), all of it is interpreted.
  void discard();
  bool is_compiled(const MethodInfo& method) const;

  // As it was once it no longer trapped, callers first.
  const std::vector<Code>& codes() const { return codes_; }
  // The traps that it took until then.
  const std::vector<OwnDeopt>& early_traps() const { return early_traps_; }
  std::vector<const MethodInfo*> methods() const;
  // Null if the check does not run it.
  const VmMethod* find(const MethodInfo& method) const;
  // Compiles that code again, and discards whatever would run `target` in its stead.
  std::shared_ptr<const CompileReport> compile_alone(const Code& code, const MethodInfo& target);
  // Makes a call with that code. If the body is slow, it gets plain code wherever that cannot get
  // in the way, and everywhere once that code has trapped.
  void hurry(const Code& code, const std::function<void()>& call);

 private:
  struct Member {
    const MethodInfo* info;
    VmMethod method;
    bool is_compiled = false;
    bool is_refused = false;
    std::map<int, std::shared_ptr<const CompileReport>> reports = {};  // by the loop's bci
  };

  void choose_members(const Survey& survey);
  void start_profiling(const Survey& survey);
  void set_inlining();
  bool compile(Member& member);
  void list_codes();
  void compile_loops_around(const Code& code);
  static bool may_hold(const Member& member, const MethodInfo& method);
  Member& member_for(const Code& code);
  void require_compiled();
  void settle();

  Trial& trial_;
  Vm& vm_;
  Tier tier_;
  const TriggerSpec& spec_;
  std::vector<Member> members_;
  std::vector<Code> codes_;
  std::vector<OwnDeopt> early_traps_;
};

}  // namespace deoptcheck
