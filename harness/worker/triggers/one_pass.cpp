#include <numeric>

#include "harness/model/trigger_spec.h"
#include "harness/worker/stress/stressor.h"
#include "harness/worker/trial/launched_program.h"
#include "harness/worker/triggers/debugger/debugger.h"
#include "harness/worker/triggers/hook_pass.h"
#include "harness/worker/triggers/speculate/ways.h"
#include "harness/worker/triggers/toggler.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {
namespace {

// A library's sites would use up the time before the case's own were reached.
std::vector<int> own_sites(const Manifest& manifest) {
  std::vector<int> sites;
  for (const MethodInfo& method : manifest.methods) {
    if (method.in_library) continue;
    sites.resize(sites.size() + method.bcis.size());
    std::iota(sites.end() - std::ssize(method.bcis), sites.end(), method.first_site);
  }
  return sites;
}

// The trace began at main's first instruction, and so lacks its entry.
void add_entry_of(const MethodInfo& main, TracedCalls& calls) {
  const auto listed = std::ranges::find(calls.methods, main.full_name());
  calls.entries.insert(calls.entries.begin(), listed - calls.methods.begin());
  if (listed == calls.methods.end()) calls.methods.push_back(main.full_name());
}

// A generated caller would show in the program's stack traces, so main itself is the frame.
[[noreturn]] void trace_main(Trial& trial) {
  const MethodInfo* main = trial.index().find(trial.entry());
  const bool is_hooked = trial.tier() != Tier::kInterpreter && main != nullptr;
  const Variant variant = is_hooked ? Variant::kSweep : Variant::kUnmodified;
  LaunchedProgram program(trial, Phase::kOnePass, variant,
                          is_hooked ? std::vector{main->first_site} : std::vector<int>());
  PassCompiler compiler(trial, variant);
  program.run({.before_main =
                   [&] {
                     compiler.compile_ahead(program.classes());
                     if (is_hooked)
                       return trial.driver().arm(main->first_site, 1, trial.firing_trace());
                     trial.driver().start_tracing_at(kCallerSite, trial.firing_trace());
                   },
               .after_main = [&] { trial.witness().stop_after_call(); },
               .before_halt =
                   [&] {
                     tracer().stop_tracing(current_env());
                     trial.record(trial.witness().take_testimony());
                     if (is_hooked && trial.experiment().lists_calls)
                       add_entry_of(*main, trial.observation().calls);
                   }});
}

[[noreturn]] void trace_at_hooks(Trial& trial, Variant variant, const std::vector<int>& sites) {
  LaunchedProgram program(trial, Phase::kOnePass, variant,
                          variant == Variant::kSweep ? sites : std::vector<int>());
  PassCompiler compiler(trial, variant);
  if (trial.tier() != Tier::kInterpreter) trial.driver().set_hook_compiled(true);
  HookPass pass(trial, compiler, sites);
  program.run(
      {.before_main = [&] { pass.exclusively([&] { compiler.compile_ahead(program.classes()); }); },
       .before_halt = [&] { pass.end(); }});
}

// Where the program, or another thread, starts the traces.
[[noreturn]] void trace_anywhere(Trial& trial, bool toggles) {
  LaunchedProgram program(trial, Phase::kOnePass, Variant::kUnmodified);
  PassCompiler compiler(trial, Variant::kUnmodified);
  std::optional<Toggler> toggler;
  program.run(
      {.before_main =
           [&] {
             compiler.compile_ahead(program.classes());
             if (toggles)
               toggler.emplace(trial, Toggler::kPaceOfAProgram).allow(Toggler::kTogglesOfAProgram);
           },
       .before_halt = [&] { toggler.reset(); }});
}

// There is no interpreter to say what a debugger should be told, so it only asks.
[[noreturn]] void debug_anywhere(Trial& trial) {
  LaunchedProgram program(trial, Phase::kOnePass, Variant::kUnmodified);
  PassCompiler compiler(trial, Variant::kUnmodified);
  jvmtiEnv* jvmti = debugger_environment(trial.driver().launch().debugging);
  const GlobalRef main = current_thread(jvmti);
  const auto ask = [&](SideThread& self) {
    trial.vm().take_evidence();
    disturb_running(jvmti, main.get(), self.actions() % 2);
    trial.take_deopts_under_debugger();
  };
  std::optional<SideThread> roamer;
  program.run({.before_main =
                   [&] {
                     compiler.compile_ahead(program.classes());
                     roamer.emplace(Toggler::kPaceOfAProgram, trial.random().next(),
                                    Toggler::kTogglesOfAProgram, ask);
                   },
               .before_halt = [&] { roamer.reset(); }});
}

[[noreturn]] void force_traps(Trial& trial) {
  require_traps(trial);
  StressTally tally;
  // The program ends the VM, so nothing here is ever destroyed.
  Stressor stressor(trial.vm(), trial.experiment().stress.value(),
                    {{[&](const std::string& name, bool is_of_jdk) {
                        return !is_of_jdk && trial.index().is_own_class(name);
                      },
                      trial.driver().hook_class},
                     [&](const StressNews& news) { tally.add(news); }},
                    false);
  LaunchedProgram program(trial, Phase::kOnePass, Variant::kUnmodified);
  const MethodInfo* main = trial.index().find(trial.entry());
  program.run({.before_main =
                   [&] {
                     for (const auto& [info, id] : program.classes().loaded_methods()) {
                       if (info == main) stressor.compile_ahead(id);
                     }
                   },
               .before_halt =
                   [&] {
                     stressor.end();
                     Observation& observed = trial.observation();
                     observed.deopts = tally.deopts();
                     std::erase_if(observed.deopts,
                                   [](const Deopt& one) { return one.reason == kConstraint; });
                     observed.traps = tally.traps();
                     for (const std::string& name : tally.unproven_methods())
                       observed.compiled_methods.insert(name);
                   }});
}

}  // namespace

void run_in_one_pass(Trial& trial) {
  if (spec_of(trial.experiment().trigger).debugs) debug_anywhere(trial);
  switch (spec_of(trial.experiment().trigger).sites) {
    case TriggerSpec::Sites::kEntry:
      trace_main(trial);
    case TriggerSpec::Sites::kHere:
      if (trial.entry().starts_tracing) trace_anywhere(trial, false);
      trace_at_hooks(trial, Variant::kUnmodified, {kHereSite});
    case TriggerSpec::Sites::kEvery:
      trace_at_hooks(trial, Variant::kSweep, own_sites(trial.index().manifest()));
    case TriggerSpec::Sites::kTrapPlaces:
      force_traps(trial);
    case TriggerSpec::Sites::kNone:
      trace_anywhere(trial, true);
  }
}

}  // namespace deoptcheck
