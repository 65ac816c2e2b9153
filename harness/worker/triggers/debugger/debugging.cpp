#include "harness/worker/inspect/second_look.h"
#include "harness/worker/triggers/census.h"
#include "harness/worker/triggers/debugger/debugger.h"
#include "harness/worker/triggers/debugger/locals.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {
namespace {

constexpr size_t kDebuggedSitesOfALoad = 256;
// Those VMs' baseline compiler also runs out of registers sooner.
constexpr size_t kDebuggedSitesWhenRecompiling = 64;
// Each site is read. For each of --firings, so many get another action besides.
constexpr size_t kOtherActions = 18;
constexpr uint64_t kOddsOfVirtualThread = 8;
constexpr size_t kMostMethodsWithABreakpoint = 3;
// A call that a debugger has changed may take so many times as long as the usual one, and a little.
constexpr int64_t kStepsOfAChangedCall = 3;
constexpr int64_t kSpareStepsOfAChangedCall = 3000;
// Of the allowance.
constexpr double kShareOfInterpreting = 0.2;
constexpr double kShareOfDebugging = 0.5;
constexpr int kRoamedCalls = 4;

// Where each deoptimization costs a recompilation, they get only so much of that.
constexpr double kShareWhenRecompiling = 0.05;

// What came of one probe.
struct Effect {
  std::optional<Reading> told;
  Reading rebuilt;
  SeenOutcome seen;
  std::vector<OwnDeopt> deopts = {};
  bool met_limit = false;  // of the harness's, or of the VM's, which compiled code need not meet
};

bool are_of_one_moment(const Effect& one, const Effect& other) {
  return one.told && other.told && one.told->steps >= 0 && one.told->steps == other.told->steps;
}

class DebugRun {
 public:
  explicit DebugRun(Trial& trial)
      : trial_(trial), index_(trial.index()), watch_(trial), debugger_(trial, watch_) {}

  void run() {
    survey_ = load_and_survey(trial_);
    refuse_slow_body(trial_);
    census_ = take_census(trial_, survey_);
    std::vector<int> sites = census_.reached;
    std::erase_if(sites, [&](int site) { return index_.method_of_site(site).in_library; });
    const auto budget = static_cast<size_t>(trial_.experiment().site_budget);
    trial_.random().shuffle(sites);
    if (budget > 0 && sites.size() > budget) sites.resize(budget);
    const size_t most = recompiles() ? kDebuggedSitesWhenRecompiling : kDebuggedSitesOfALoad;
    const Stopwatch whole;
    for (size_t next = 0; next < sites.size() && (next == 0 || whole.seconds() < allowance());
         next += most) {
      const auto group = std::span(sites).subspan(next, std::min(most, sites.size() - next));
      if (census_.reached.size() > most) load_with(group);
      debug(group);
    }
  }

 private:
  bool recompiles() const { return !trial_.vm().can().keeps_code_across_tracing; }
  double allowance() const {
    return trial_.request().pace.allowance_seconds * (recompiles() ? kShareWhenRecompiling : 1);
  }
  bool is_late(double share) const { return clock_.seconds() > allowance() * share; }

  // A hook in each loop ends a call that a debugger has made endless.
  void load_with(std::span<const int> group) {
    std::vector<int> live(group.begin(), group.end());
    live.push_back(surest_site(census_, trial_));
    for (const MethodInfo& method : index_.manifest().methods) {
      for (const int head : method.loop_heads) live.push_back(method.first_site + head);
    }
    trial_.load(Variant::kSweep, live);
    trial_.call_first();
  }

  // A changed call must do no harm, and another kind of thread must not show.
  bool is_free() const {
    const MethodInfo* body = index_.find(trial_.entry());
    return body != nullptr && body->freedom != Freedom::kNone;
  }

  bool may_step_on() const {
    const Answer* usual = answer_for(trial_.experiment().answers, {0, false});
    return trial_.vm().can().steps_through_last_throw || usual == nullptr ||
           usual->outcomes.front()[Channel::kException].empty();
  }

  Probe probe_at(int site, DebugAction action) {
    Random& random = trial_.random();
    if (action == DebugAction::kPopFrame && index_.method_of_site(site).spoils_arguments)
      action = DebugAction::kReturnEarly;
    const bool may_be_virtual = has_virtual_threads(trial_.vm()) && is_free() &&
                                action != DebugAction::kWalkHeap &&
                                action != DebugAction::kRedefine;
    return {{site, visit_for(static_cast<int>(random.below(3)), census_.visits[site], trial_)},
            action,
            random.below(2) == 0,
            may_be_virtual && random.below(kOddsOfVirtualThread) == 0,
            random.next(),
            may_step_on()};
  }

  // Reads and other actions take turns, in case time runs out.
  std::vector<Probe> plan(std::span<const int> sites) {
    using enum DebugAction;
    std::vector<DebugAction> actions = {kSetLocal, kPopFrame, kSetLocal, kReturnEarly, kPopHook,
                                        kStep,     kSetLocal, kPopFrame, kWalkHeap};
    std::erase_if(actions, [&](DebugAction one) {
      return !debugger_.can(one) || (changes_call(one) && !is_free());
    });
    if (!trial_.driver().launch().sets_locals) std::erase(actions, kSetLocal);
    trial_.random().shuffle(actions);
    std::vector<Probe> probes;
    // A VM may enter OSR code only after many rounds.
    const int64_t surest_visit = trial_.tier() == Tier::kOsr
                                     ? std::max(1, census_.visits[surest_site(census_, trial_)] - 1)
                                     : 1;
    if (debugger_.can(kStep))
      probes.push_back({{surest_site(census_, trial_), surest_visit}, kStep});
    const size_t others = actions.empty() ? 0 : kOtherActions * trial_.experiment().firings;
    for (size_t i = 0; i < std::max(sites.size(), std::min(others, sites.size() * actions.size()));
         ++i) {
      if (i < sites.size()) probes.push_back(probe_at(sites[i], kRead));
      if (i < others)
        probes.push_back(
            probe_at(sites[trial_.random().below(sites.size())], actions[i % actions.size()]));
    }
    return probes;
  }

  // A breakpoint must reach all code that holds its method, so each is in another method.
  std::vector<Probe> breakpoints(std::span<const int> sites) {
    std::vector<Probe> probes;
    std::set<const MethodInfo*> met;
    for (const int site : sites) {
      if (debugger_.can(DebugAction::kBreak) && met.size() < kMostMethodsWithABreakpoint &&
          met.insert(&index_.method_of_site(site)).second)
        probes.push_back(probe_at(site, DebugAction::kBreak));
    }
    return probes;
  }

  void debug(std::span<const int> sites) {
    std::vector<std::pair<Probe, Effect>> answered;
    // The first few are made whatever the time.
    constexpr size_t kLeastProbes = 4;
    clock_ = Stopwatch();
    for (const Probe& probe : plan(sites)) {
      if (answered.size() >= kLeastProbes && is_late(kShareOfInterpreting)) break;
      answered.emplace_back(probe, interpret(probe));
    }
    std::vector<std::pair<Probe, Effect>> breaking;
    for (const Probe& probe : breakpoints(sites)) breaking.emplace_back(probe, interpret(probe));

    CompiledBody body(trial_, survey_);
    has_removals_ = std::ranges::any_of(body.codes(), [](const Code& code) {
      return code.report && !(code.report->allocations.empty() && code.report->locks.empty());
    });
    clock_ = Stopwatch();
    for (size_t made = 0; auto& [probe, expected] : answered) {
      if (made++ >= kLeastProbes && is_late(kShareOfDebugging)) break;
      if (!stands_alone(probe) || (expected.told && !expected.met_limit))
        try_probe(body, probe, expected);
    }
    if (has_removals_) roam(body);
    // Each costs the methods their code.
    for (const auto& [probe, expected] : breaking) try_probe(body, probe, expected);
    if (debugger_.can(DebugAction::kRedefine)) redefine(body, answered.front().first.visit);
  }

  // The class stays as it is, so only the VM's log can show that its old code was left. A step at
  // the same visit shows that there was such code.
  void redefine(CompiledBody& body, const Visit& visit) {
    const auto left_code = [&](const Probe& probe) {
      body.restore();
      const Effect effect = run_compiled(probe);
      trial_.compare(effect.seen, effect.deopts);
      return effect.told ? std::optional(effect.deopts) : std::nullopt;
    };
    const auto stayed_compiled = [&] {
      const auto stepped = left_code({visit, DebugAction::kStep});
      const auto redefined =
          left_code({visit, DebugAction::kRedefine, trial_.random().below(2) == 0});
      return stepped && !stepped->empty() && stepped->back().deopt.reason.empty() && redefined &&
             redefined->empty();
    };
    // Threads, and the moment of an OSR entry, differ from call to call.
    const bool is_sure = trial_.vm().can().runs_class_files && trial_.tier() != Tier::kOsr &&
                         !index_.manifest().uses_threads;
    if (!stayed_compiled() || !is_sure) return;
    trial_.give_up(Reason::kStayedCompiled,
                   "the frame stayed compiled when a debugger redefined the class of " +
                       index_.describe_site(visit.first));
  }

  // Otherwise the call must end as any other.
  static bool stands_alone(const Probe& probe) {
    return changes_call(probe.action) || probe.is_on_virtual_thread;
  }

  Effect perform(const Probe& probe) {
    Effect effect;
    const int64_t most_steps = std::min<int64_t>(
        kAnySteps, kStepsOfAChangedCall * census_.steps + kSpareStepsOfAChangedCall);
    const auto call = [&] {
      watch_.during(changes_call(probe.action) ? static_cast<int32_t>(most_steps) : kAnySteps, [&] {
        debugger_.arm(probe);
        effect.seen = trial_.call_unjudged(Phase::kDebugging, describe(probe, index_));
        effect.told = debugger_.finish();
      });
    };
    trial_.vm().take_evidence();
    probe.is_on_virtual_thread ? run_on_virtual_thread(call) : call();
    effect.rebuilt = std::move(watch_.readings()[probe.visit]);
    const std::string& thrown = effect.seen.outcome[Channel::kException];
    effect.met_limit = watch_.was_cut_short() || thrown == "java.lang.StackOverflowError" ||
                       thrown == "java.lang.OutOfMemoryError";
    return effect;
  }

  Effect interpret(const Probe& probe) {
    Effect effect = perform(probe);
    if (!stands_alone(probe)) trial_.compare(effect.seen, {});
    return effect;
  }

  // What the VM did by itself is no proof, but may have cost the frame its code before the probe.
  std::vector<OwnDeopt> take_proofs() {
    std::vector<OwnDeopt> deopts = trial_.take_deopts_under_debugger();
    const auto traps = std::stable_partition(
        deopts.begin(), deopts.end(), [](const OwnDeopt& own) { return own.deopt.reason.empty(); });
    trial_.observation().trapped_early |= traps != deopts.end();
    return deopts;
  }

  Effect run_compiled(const Probe& probe) {
    Effect effect = perform(probe);
    effect.deopts = take_proofs();
    if (probe.is_on_virtual_thread && has_removals_ && effect.told) forget_removed(*effect.told);
    return effect;
  }

  // HotSpot rebuilds nothing for the debugger of a virtual thread. It shows a removed object as
  // null, and leaves a removed lock out.
  static void forget_removed(Reading& told) {
    for (ReadFrame& frame : told.frames) {
      std::erase_if(frame.values, [](const ReadValue& value) {
        return value.text == "null" || value.name == kOwnedMonitors;
      });
    }
    told.has_gaps = true;
  }

  std::optional<WrongValue> wrong_value(const Effect& expected, const Effect& actual) const {
    if (!are_of_one_moment(expected, actual)) return std::nullopt;
    std::optional<WrongValue> value = first_difference(*expected.told, *actual.told, unsteady_);
    if (value) value->was_rebuilt = false;
    return value ? value : first_difference(expected.rebuilt, actual.rebuilt, unsteady_);
  }

  bool ends_otherwise(const Effect& expected, const Effect& actual) const {
    if (!are_of_one_moment(expected, actual)) return false;
    const Answer* usual = answer_for(trial_.experiment().answers, {0, false});
    const Mask& unstable = usual != nullptr ? usual->unstable : Mask();
    return without(unstable, expected.seen.outcome) != without(unstable, actual.seen.outcome);
  }

  void try_probe(CompiledBody& body, const Probe& probe, Effect expected) {
    const Effect actual = run_compiled(probe);
    const auto differs = [&](const Effect& effect) {
      return wrong_value(expected, effect) ||
             (stands_alone(probe) && ends_otherwise(expected, effect));
    };
    const SecondLook look{[&] {
                            const Effect again = perform(probe);
                            if (!again.told || again.told->steps != expected.told->steps ||
                                (stands_alone(probe) && ends_otherwise(expected, again))) {
                              return expected.told.reset();
                            }
                            add_differences(*expected.told, *again.told, unsteady_);
                            add_differences(expected.rebuilt, again.rebuilt, unsteady_);
                          },
                          [&] { return differs(actual); },
                          [&] { return differs(run_compiled(probe)); }};
    const bool is_wrong = differs(actual) && look.confirms(body);
    report_unsteady(unsteady_, trial_);
    if (is_wrong) blame(probe, expected, actual);
    if (!stands_alone(probe)) trial_.compare(actual.seen, actual.deopts);
    if (is_wrong) throw TrialOver();
    if (actual.deopts.empty() && trial_.vm().can().keeps_code_across_tracing &&
        trial_.tier() != Tier::kOsr)
      return;
    body.restore();
    if (census_.is_busy()) trial_.driver().set_hook_compiled(true);
  }

  void blame(const Probe& probe, const Effect& expected, const Effect& actual) {
    Observation& observed = trial_.observation();
    SeenOutcome seen = actual.seen;
    for (const OwnDeopt& own : actual.deopts) seen.deopts.push_back(own.deopt);
    if ((observed.wrong_value = wrong_value(expected, actual))) {
      observed.wrong_value->position = seen.position;
      observed.wrong_value->deopts = seen.deopts;
    }
    if (stands_alone(probe) && ends_otherwise(expected, actual))
      observed.wrong_effect = {expected.seen.outcome, std::move(seen)};
  }

  // Without stopping the thread, so that it is also met between sites, and while it waits.
  void roam(CompiledBody& body) {
    jvmtiEnv* jvmti = debugger_environment(trial_.driver().launch().debugging);
    const GlobalRef thread = current_thread(jvmti);
    for (int call = 0; call < kRoamedCalls && (call == 0 || !is_late(kShareOfDebugging)); ++call) {
      trial_.vm().take_evidence();
      SideThread roamer({.longest_pause_seconds = 50e-6, .growth = 1.2}, trial_.random().next(),
                        SideThread::kWithoutEnd, [&](SideThread& self) {
                          disturb_running(jvmti, thread.get(), 2 + self.actions());
                        });
      while (roamer.actions() == 0) std::this_thread::yield();
      SeenOutcome seen = trial_.call_unjudged(
          Phase::kDebugging, "with a debugger that asks for the monitors of the running thread");
      roamer.end();
      trial_.compare(std::move(seen), take_proofs());
      body.restore();
    }
  }

  Trial& trial_;
  const CaseIndex& index_;
  FrameWatch watch_;
  Debugger debugger_;
  Survey survey_;
  Census census_;
  UnsteadyValues unsteady_;
  bool has_removals_ = false;
  Stopwatch clock_;
};

}  // namespace

void run_debugger(Trial& trial) {
  if (!trial.vm().can().picks_compiler_on_request)
    trial.give_up(
        Reason::kVmLacks,
        "this VM cannot be kept from compiling, so no interpreter could answer a debugger");
  DebugRun(trial).run();
  trial.driver().set_hook_compiled(false);
}

}  // namespace deoptcheck
