#include "harness/host/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/art_tests/staged_case.h"
#include "harness/host/formats/case_reader.h"
#include "harness/host/plan/jtreg_runs.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

std::string unmet_requirement(const Requirements& needs, const VmIdentity& vm, int newest_javac) {
  if (!needs.vm.empty() && needs.vm != vm.family) return "the case requires " + needs.vm;
  if (vm.release < needs.min_version) {
    return fmt::format("the case requires Java {} or later", needs.min_version);
  }
  if (vm.release > needs.max_version) {
    return fmt::format("the case requires Java {} or earlier", needs.max_version);
  }
  if (newest_javac < needs.min_version) {
    return fmt::format("the case needs a javac of Java {}: use --compile-with", needs.min_version);
  }
  return "";
}

RunName name_for(const std::string& name, const fs::path& path, const VmConfig& vm) {
  RunName result;
  result.case_name = name;
  std::error_code stays_empty;
  result.case_path = fs::absolute(path, stays_empty).lexically_normal().string();
  result.vm = vm.id;
  result.option_set = vm.option_set;
  return result;
}

void require_runs_for_mechanism(const PreparedCase& prepared, const PreparedCheck& check,
                                const std::vector<Combination>& all) {
  if (!check.tuning.proves) return;
  Mechanism owed;
  for (const Combination& combination : all) {
    const Mechanism part = owed_mechanism(check, combination);
    owed.removed_allocation |= part.removed_allocation;
    owed.removed_lock |= part.removed_lock;
    owed.full_heap |= part.full_heap;
    if (owed.traps.empty()) owed.traps = part.traps;
  }
  if (owed == check.tuning.proves->mechanism) return;
  throw InputError(fmt::format(
      R"({}: "proves" is checked at the {} tier under trap, inside or speculate, and {} lacks that run)",
      (prepared.source.path / "case.json").string(), name_of(check.tuning.proves->tier),
      check.name));
}

class Planner {
 public:
  Planner(const Selection& selection, CaseBuilder& builder)
      : selection_(selection), builder_(builder), jtreg_(selection) {}

  void add(const CaseLocation& location, const VmConfig& vm) {
    try {
      Case source = read_case(location, !vm.install.dexer.empty());
      std::string unmet =
          unmet_requirement(source.requirements, vm.identity, builder_.newest_release());
      if (!unmet.empty()) return refuse(location, vm, Reason::kRequirement, unmet);
      if (!source.unsupported.empty())
        return refuse(location, vm, Reason::kUnsupported, source.unsupported);
      for (const auto& test : source.jtreg_tests)
        jtreg_.add(name_for(location.name, location.path, vm), test, vm, runs_);
      if (!source.jtreg_tests.empty()) return;
      if (source.needs_staging) {
        using Mode = run_test::BuildGoal::Mode;
        source = run_test::stage_case(std::move(source), builder_,
                                      {vm.install.dexer.empty() ? Mode::kJvm : Mode::kHost,
                                       vm.identity.release, vm.install.dexer});
      }
      BuiltCase built = builder_.build(source, vm.identity.release, vm.install.dexer);
      unmet = built.manifest.art_test.unmet();
      if (!unmet.empty()) return refuse(location, vm, Reason::kUnsupported, unmet);
      if (built.manifest.release > vm.identity.release) {
        return refuse(location, vm, Reason::kVmLacks,
                      fmt::format("the class files require Java {}", built.manifest.release));
      }
      add_runs(std::make_shared<PreparedCase>(prepare(source, std::move(built))), vm);
    } catch (const run_test::UnsupportedTest& reason) {
      refuse(location, vm, Reason::kUnsupported, reason.what());
    } catch (const run_test::NoInterpreter& error) {
      refuse(location, vm, Reason::kSetUp, error.what());
    } catch (const std::exception& error) {
      refuse(location, vm, Reason::kBadCase, error.what());
    }
  }

  std::vector<Run> take() { return std::move(runs_); }

 private:
  void add_runs(const std::shared_ptr<const PreparedCase>& prepared, const VmConfig& vm) {
    std::vector<Run> found;
    for (const PreparedCheck& check : prepared->checks) {
      const std::vector<Combination> all =
          combinations_for(check, prepared->source.is_program, selection_.tiers, vm.identity.can);
      if (all.empty()) {
        throw InputError(fmt::format("{}: none of its tiers and triggers applies to {}",
                                     (prepared->source.path / "case.json").string(), check.name));
      }
      const auto checks_trace = [&](const Combination& one) {
        return expected_trace(check, one.trigger).has_value();
      };
      if (check.tuning.trace && std::ranges::none_of(all, checks_trace)) {
        throw InputError(
            fmt::format(R"({}: "trace" is checked under the around trigger, which {} lacks)",
                        (prepared->source.path / "case.json").string(), check.name));
      }
      if (vm.identity.can.speculates) require_runs_for_mechanism(*prepared, check, all);
      for (const Combination& combination : all) {
        if (selection_.has_run(check.name, combination.tier, combination.trigger)) {
          found.push_back({&vm, prepared, &check, combination, 0, nullptr});
        }
      }
    }
    const auto siblings = std::make_shared<const std::vector<Run>>(found);
    for (Run& run : found) {
      run.siblings = siblings;
      for (; run.repetition < selection_.repeat; ++run.repetition) runs_.push_back(run);
    }
  }

  void refuse(const CaseLocation& location, const VmConfig& vm, Reason reason,
              const std::string& message) {
    const RefusedRun refused{name_for(location.name, location.path, vm), {reason, message}};
    runs_.push_back({&vm, nullptr, nullptr, {}, 0, std::make_shared<RefusedRun>(refused)});
  }

  const Selection& selection_;
  CaseBuilder& builder_;
  jtreg::RunMaker jtreg_;
  std::vector<Run> runs_;
};

}  // namespace

RunName Run::name() const {
  if (refused) return refused->name;
  RunName result =
      prepared ? name_for(prepared->source.name, prepared->source.path, *vm) : *workload_name;
  if (prepared) result.check = check->name;
  result.tier = combination.tier;
  result.trigger = combination.trigger;
  result.repetition = repetition;
  return result;
}

std::vector<Run> make_plan(const std::vector<CaseLocation>& cases, const std::vector<VmConfig>& vms,
                           const Selection& selection, CaseBuilder& builder,
                           const std::function<bool()>& cancelled) {
  Planner planner(selection, builder);
  for (const VmConfig& vm : vms) {
    for (const CaseLocation& location : cases) {
      const bool is_chosen = selection.has_case(location.name);
      if (!cancelled() && (is_chosen || !location.problem.empty())) planner.add(location, vm);
    }
  }
  std::vector<Run> plan = planner.take();
  if (!cancelled()) require_runs_for_names(selection, cases, plan);
  return plan;
}

std::vector<Run> plan_command(const std::vector<std::string>& command,
                              const std::vector<VmConfig>& vms, const Selection& selection) {
  std::vector<Run> plan;
  for (const VmConfig& vm : vms) {
    RunName name = name_for(fs::path(command.front()).filename(), "", vm);
    name.check = fmt::format("{}", fmt::join(command.begin() + 1, command.end(), " "));
    for (const Combination& combination : stress_combinations(selection)) {
      for (int repetition = 0; repetition < selection.repeat; ++repetition) {
        plan.push_back({.vm = &vm,
                        .combination = combination,
                        .repetition = repetition,
                        .workload_name = std::make_shared<RunName>(name),
                        .command = command});
      }
    }
  }
  return plan;
}

}  // namespace deoptcheck
