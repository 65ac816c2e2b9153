#include "harness/host/plan/jtreg_runs.h"

#include <fmt/format.h>

#include "harness/host/formats/jtreg/main_words.h"
#include "support/text.h"

namespace deoptcheck {

std::vector<Combination> stress_combinations(const Selection& selection) {
  const auto chosen = []<typename Kind>(const std::vector<Kind>& asked,
                                        std::vector<Kind> possible) {
    if (asked.empty()) possible.resize(1);
    if (!asked.empty())
      std::erase_if(possible, [&](Kind one) { return std::ranges::count(asked, one) == 0; });
    return possible;
  };
  std::vector<Combination> all;
  for (const Tier tier :
       chosen(selection.tiers, {Tier::kTiered, Tier::kBaseline, Tier::kOptimized, Tier::kOsr})) {
    for (const Trigger trigger :
         chosen(selection.triggers,
                {Trigger::kStress, Trigger::kSweep, Trigger::kSpeculate, Trigger::kAsync})) {
      if (tier != Tier::kBaseline || trigger != Trigger::kSpeculate)
        all.push_back({tier, trigger, true});
    }
  }
  return all;
}

namespace jtreg {
namespace {

// Why deoptcheck does not run the action itself, or "".
std::string lack_for(const Test& test, const Action& action) {
  if (test.is_for_framework) return "it is a test for TestNG or JUnit";
  if (action.kind != "main") return fmt::format("it is a {} action", action.kind);
  for (const auto& [option, value] : action.options) {
    if (option != "othervm" && option != "timeout" && option != "fail" && option != "bootclasspath")
      return fmt::format("it is a main/{} action", option);
  }
  for (const Action& earlier : std::span(test.description.actions.data(), &action)) {
    if (earlier.kind == "shell") return "it follows a shell action";
  }
  const auto is_of_module = [](const std::string& word) {
    return word.find('/') != std::string::npos;
  };
  return is_of_module(main_words_of(action, test.file).main_class) ? "its class is in a module"
                                                                   : "";
}

}  // namespace

std::string advice_for(const Test& test, const VmConfig& vm) {
  return fmt::format("this covers it: deoptcheck stress -- jtreg {} {}",
                     shell_quote("-jdk:" + vm.install.home.string()),
                     shell_quote(test.file.string()));
}

// The JDK's build adds a list for some of the VM's options.
const ProblemList& RunMaker::problems_for(const fs::path& root, const VmConfig& vm) {
  if (const auto known = problems_.find({root, &vm}); known != problems_.end())
    return known->second;
  ProblemList list;
  for (const fs::path& file : selection_.problem_lists) add_problems(file, list);
  for (const auto& [name, option] : {std::pair{"ProblemList.txt", ""},
                                     {"ProblemList-Xcomp.txt", "-Xcomp"},
                                     {"ProblemList-zgc.txt", "-XX:+UseZGC"},
                                     {"ProblemList-shenandoah.txt", "-XX:+UseShenandoahGC"}}) {
    if ((*option == '\0' || std::ranges::count(vm.options, option) > 0) && is_present(root / name))
      add_problems(root / name, list);
  }
  return problems_[{root, &vm}] = std::move(list);
}

void RunMaker::add(const RunName& name, const std::shared_ptr<const Test>& test, const VmConfig& vm,
                   std::vector<Run>& runs) {
  const std::vector<Action>& actions = test->description.actions;
  std::string listed =
      problem_of(problems_for(test->root, vm), test->path_in_suite(), test->description.id);
  for (const Action& action : actions) {
    if (action.kind == "ignore" && listed.empty())
      listed = fmt::format("it has @ignore {}", fmt::join(action.words, " "));
    const bool is_all_it_does =
        &action == &actions.back() && std::ranges::none_of(actions, is_judged);
    if (!is_judged(action) && !is_all_it_does) continue;
    RunName own = name;
    own.check = check_name(*test, action);
    if (!selection_.checks.empty() && std::ranges::count(selection_.checks, own.check) == 0)
      continue;
    if (const std::string lack = listed.empty() ? lack_for(*test, action) : "";
        !listed.empty() || !lack.empty()) {
      const Refusal refusal =
          listed.empty() ? Refusal{Reason::kUnsupported, lack + "; " + advice_for(*test, vm)}
                         : Refusal{Reason::kListed, listed};
      runs.push_back(
          {.vm = &vm, .refused = std::make_shared<RefusedRun>(RefusedRun{own, refusal})});
      continue;
    }
    for (const Combination& combination : stress_combinations(selection_)) {
      for (int repetition = 0; repetition < selection_.repeat; ++repetition) {
        runs.push_back({.vm = &vm,
                        .combination = combination,
                        .repetition = repetition,
                        .workload_name = std::make_shared<RunName>(own),
                        .test = test,
                        .action = &action});
      }
    }
  }
}

}  // namespace jtreg
}  // namespace deoptcheck
