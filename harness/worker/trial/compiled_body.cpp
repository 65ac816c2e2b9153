#include "harness/worker/trial/compiled_body.h"

#include <algorithm>

#include "harness/model/trace_expectation.h"
#include "harness/worker/trial/side_thread.h"
#include "harness/worker/trial/warm_up.h"

namespace deoptcheck {
namespace {

constexpr size_t kMostLibraryMethods = 300;

// The sizes up to which HotSpot inlines any method, and a hot one.
constexpr int kSmallMethodBytes = 35;
constexpr int kHotMethodBytes = 325;
constexpr int kSmallBodyBytes = 2000;

constexpr int kSettlingRounds = 6;
constexpr int kLooksUntilLoops = 10;

}  // namespace

bool must_not_inline(const Body& body, const MethodInfo& method) {
  return std::ranges::any_of(body.dont_inline, [&](const std::string& name) {
    return names_method(name, method.full_name());
  });
}

bool would_inline(const MethodInfo& method, bool inlines_much) {
  return method.code_bytes <= (inlines_much ? kHotMethodBytes : kSmallMethodBytes);
}

bool compile_at(Vm& vm, const VmMethod& method, const MethodInfo& info, Tier tier,
                Variant variant) {
  if (tier != Tier::kOsr) return vm.compile(method, tier);
  const std::vector<int>& starts = starts_in(info, variant);
  bool any = false;
  for (const int head : info.loop_heads) any |= vm.compile_loop(method, starts[head]);
  return any;
}

CompiledBody::CompiledBody(Trial& trial, const Survey& survey)
    : trial_(trial),
      vm_(trial.vm()),
      tier_(trial.tier()),
      spec_(spec_of(trial.experiment().trigger)) {
  if (tier_ == Tier::kInterpreter) return;
  choose_members(survey);
  for (const Member& member : members_) {
    if (must_not_inline(trial_.body(), *member.info)) {
      vm_.set_inlining(member.method, Inlining::kNever);
    }
  }
  if (tier_ != Tier::kBaseline) {
    start_profiling(survey);
    warm_up(trial_);
  }
  trial_.begin_step(Phase::kCompiling);
  if (has_hooks(trial_.classes().variant())) set_inlining();
  // Only an interpreted frame can enter OSR code.
  if (tier_ == Tier::kOsr) {
    for (const Member& member : members_) vm_.discard_code(member.method);
  }
  restore();
  require_compiled();
  settle();
  list_codes();
}

void CompiledBody::choose_members(const Survey& survey) {
  const CaseIndex& index = trial_.index();
  const Entry& entry = trial_.entry();
  // A compiler does not inline a method that already has much code, so callers come first.
  std::map<const MethodInfo*, size_t> ranks;
  ranks[index.find(entry)] = 0;
  for (const MethodInfo* method : survey.own_methods) ranks.try_emplace(method, ranks.size());

  for (const auto& [info, id] : trial_.classes().loaded_methods()) {
    if (index.is_caller(*info)) {
      const bool is_ours = info->name == entry.name && info->descriptor == entry.caller_descriptor;
      if (!is_ours || spec_.sites != TriggerSpec::Sites::kEntry) continue;
    } else if (!ranks.contains(info) && (survey.is_complete || info->in_library)) {
      continue;
    }
    ranks.try_emplace(info, ranks.size());
    if (auto method = compilable_method(current_env(), id))
      members_.push_back({info, *std::move(method)});
  }
  std::ranges::sort(members_, {}, [&](const Member& member) { return ranks[member.info]; });
}

void CompiledBody::start_profiling(const Survey& survey) {
  for (size_t i = 0; i < std::min(survey.library_methods.size(), kMostLibraryMethods); ++i) {
    trial_.begin_step(Phase::kCompiling);
    trial_.driver().profile_library_method(survey.library_methods[i]);
  }
  for (const Member& member : members_) {
    trial_.begin_step(Phase::kCompiling);
    vm_.start_profiling(member.method, tier_);
  }
}

// Hooks make every method look big, so inlining goes by the sizes without them.
void CompiledBody::set_inlining() {
  int body_bytes = 0;
  for (const Member& member : members_) body_bytes += member.info->code_bytes;
  const bool inlines_much = tier_ != Tier::kBaseline && body_bytes <= kSmallBodyBytes;
  for (const Member& member : members_) {
    if (would_inline(*member.info, inlines_much) && !must_not_inline(trial_.body(), *member.info)) {
      vm_.set_inlining(member.method, Inlining::kAlways);
    }
  }
}

bool CompiledBody::compile(Member& member) {
  trial_.begin_step(Phase::kCompiling);
  const bool has_code =
      compile_at(vm_, member.method, *member.info, tier_, trial_.classes().variant());
  if (has_code && !trial_.index().is_caller(*member.info))
    trial_.observation().compiled_methods.insert(member.info->full_name());
  for (const auto& report : vm_.take_reports()) {
    trial_.note_code(*report);
    if (report->method == member.info->full_name()) member.reports[report->loop_bci] = report;
  }
  return has_code;
}

void CompiledBody::list_codes() {
  for (Member& member : members_) {
    if (!member.is_compiled) continue;
    if (tier_ != Tier::kOsr) codes_.push_back({member.info, -1, member.reports[-1]});
    for (const int head : tier_ == Tier::kOsr ? member.info->loop_heads : std::vector<int>()) {
      const int bci = starts_in(*member.info, trial_.classes().variant())[head];
      codes_.push_back({member.info, bci, member.reports[bci]});
    }
  }
  std::erase_if(codes_, [](const Code& code) { return code.report && !code.report->has_run; });
}

std::vector<const MethodInfo*> CompiledBody::methods() const {
  std::vector<const MethodInfo*> all(members_.size());
  std::ranges::transform(members_, all.begin(), &Member::info);
  return all;
}

const VmMethod* CompiledBody::find(const MethodInfo& method) const {
  const auto member = std::ranges::find(members_, &method, &Member::info);
  return member != members_.end() ? &member->method : nullptr;
}

std::shared_ptr<const CompileReport> CompiledBody::compile_alone(const Code& code,
                                                                 const MethodInfo& target) {
  trial_.begin_step(Phase::kCompiling);
  for (Member& member : members_) {
    // A compiler does not inline a method that already has much code.
    const bool is_in_the_way =
        may_hold(member, target) || may_hold(member, *code.method) || code.holds(*member.info);
    if (is_in_the_way && std::exchange(member.is_compiled, false)) vm_.discard_code(member.method);
  }
  Member& root = member_for(code);
  root.is_compiled = tier_ == Tier::kOsr ? vm_.compile_loop(root.method, code.loop_bci)
                                         : vm_.compile(root.method, tier_);
  const auto reports = vm_.take_reports();
  for (const auto& report : reports) trial_.note_code(*report);
  return reports.empty() ? nullptr : reports.back();
}

void CompiledBody::hurry(const Code& code, const std::function<void()>& call) {
  if (!trial_.is_slow()) return call();
  const Tier plain = quickest_tier(vm_);
  for (Member& member : members_) {
    if (!member.is_compiled && !may_hold(member, *code.method))
      member.is_compiled = vm_.compile(member.method, plain);
  }
  const VmMethod& root = member_for(code).method;
  int looks_since_trap = 0;
  const auto look = [&](SideThread& /*self*/) {
    if (looks_since_trap == 0 && vm_.is_compiled(root, tier_)) return;
    if (++looks_since_trap == 1) vm_.compile(root, plain);
    // The time now goes to a frame that was running at the trap, or to a caller.
    if (looks_since_trap == kLooksUntilLoops) compile_loops_around(code);
  };
  const SideThread compiler({.longest_pause_seconds = 1e-3, .growth = 1.1}, 0,
                            SideThread::kWithoutEnd, look);
  call();
}

void CompiledBody::compile_loops_around(const Code& code) {
  for (Member& member : members_) {
    if (!may_hold(member, *code.method)) continue;
    member.is_compiled = true;
    if (!vm_.lack(Tier::kOsr))
      compile_at(vm_, member.method, *member.info, Tier::kOsr, trial_.classes().variant());
    vm_.compile(member.method, quickest_tier(vm_));
  }
}

bool CompiledBody::may_hold(const Member& member, const MethodInfo& method) {
  return member.info == &method || member.reports.empty() ||
         std::ranges::any_of(member.reports, [&](const auto& one) {
           return !one.second || one.second->methods.contains(method.full_name());
         });
}

CompiledBody::Member& CompiledBody::member_for(const Code& code) {
  return *std::ranges::find(members_, code.method, &Member::info);
}

void CompiledBody::restore() {
  for (Member& member : members_) {
    // Where a frame deoptimizes only as a call returns into it, an interpreted callee that throws
    // would leave the loop compiled. A compiled callee takes its caller along.
    if (tier_ == Tier::kOsr && member.info->loop_heads.empty() &&
        !vm_.can().deoptimizes_at_any_exception) {
      vm_.compile(member.method, Tier::kOptimized);
      continue;
    }
    // The VM says whether a method has OSR code, but not for which of its loops.
    const bool is_known = tier_ != Tier::kOsr || member.info->loop_heads.size() == 1;
    if (member.is_refused || (is_known && vm_.is_compiled(member.method, tier_))) continue;
    // A compilation can fail for a passing reason, such as a class that loads meanwhile.
    member.is_compiled = compile(member);
    if (!member.is_compiled) member.is_compiled = compile(member);
    member.is_refused = !member.is_compiled;
  }
}

void CompiledBody::restore_after(const Testimony& testimony) {
  const bool went_well = !testimony.proven.empty() && testimony.before_start.empty();
  if (!went_well || !vm_.can().keeps_code_across_tracing) restore();
}

void CompiledBody::discard() {
  for (const Member& member : members_) vm_.discard_code(member.method);
}

bool CompiledBody::is_compiled(const MethodInfo& method) const {
  const auto member = std::ranges::find(members_, &method, &Member::info);
  return member != members_.end() && member->is_compiled;
}

void CompiledBody::require_compiled() {
  const auto counts = [&](const Member& member) {
    return member.is_compiled && !trial_.index().is_caller(*member.info);
  };
  // A check names the method to test. A program has many, and compilers may decline some.
  const bool any_will_do = trial_.body().is_program || tier_ == Tier::kOsr;
  if (any_will_do ? std::ranges::any_of(members_, counts)
                  : !members_.empty() && counts(members_.front())) {
    return;
  }
  if (tier_ == Tier::kOsr && !trial_.experiment().must_prove) {
    trial_.give_up(Reason::kNoOsrFrame, "the body runs no loop that the VM compiles for OSR");
  }
  trial_.give_up(Reason::kNotCompiled, fmt::format("the VM did not compile {}.{} at the {} tier",
                                                   trial_.index().manifest().entry_class,
                                                   trial_.entry().name, name_of(tier_)));
}

// Code that traps never reaches the trigger compiled. The VM learns from each trap, so it is
// compiled again until a call goes through.
void CompiledBody::settle() {
  for (int round = 0; round < kSettlingRounds; ++round) {
    vm_.take_evidence();
    call_for_profile(trial_, spec_.warms_up_with_own_arguments ? 0 : round, Phase::kCompiled);
    const std::vector<OwnDeopt> traps = trial_.take_spontaneous_deopts();
    for (const Member& member : members_) {
      if (std::ranges::count(traps, member.info, &OwnDeopt::compiled_method) > 0) {
        vm_.discard_code(member.method);
      }
    }
    std::ranges::copy(traps, std::back_inserter(early_traps_));
    restore();
    if (traps.empty() || trial_.is_out_of_time()) break;
  }
  vm_.take_evidence();
}

}  // namespace deoptcheck
