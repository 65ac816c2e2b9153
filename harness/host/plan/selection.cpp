#include "harness/host/plan/selection.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "harness/host/plan/plan.h"
#include "harness/judge/ruling.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

template <typename T>
bool admits(const std::vector<T>& chosen, const T& value) {
  return chosen.empty() || std::ranges::find(chosen, value) != chosen.end();
}

// A group's name selects the cases in it.
bool matches_case(const std::string& glob, const std::string& name) {
  return glob == name || ::fnmatch(glob.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
}

// What a plan has runs of. A case that is skipped or bad has one, which names no check.
struct Planned {
  std::set<std::string> cases;
  std::set<std::string> checks;
  std::set<std::optional<Tier>> tiers;
  std::set<std::optional<Trigger>> triggers;
  bool has_bad_case = false;
  bool has_skipped_case = false;

  explicit Planned(const std::vector<Run>& plan) {
    for (const Run& run : plan) {
      const RunName name = run.name();
      cases.insert(name.case_name);
      checks.insert(name.check);
      tiers.insert(name.tier);
      triggers.insert(name.trigger);
      if (!run.refused) continue;
      const bool is_bad = verdict_for(run.refused->refusal.reason) == Verdict::kError;
      (is_bad ? has_bad_case : has_skipped_case) = true;
    }
  }
};

}  // namespace

bool Selection::has_case(const std::string& name) const {
  return case_globs.empty() || std::ranges::any_of(case_globs, [&](const std::string& glob) {
           return matches_case(glob, name);
         });
}

bool Selection::has_run(const std::string& check, Tier tier, Trigger trigger) const {
  return admits(checks, check) && admits(tiers, tier) && admits(triggers, trigger);
}

std::string Selection::as_flags() const {
  std::vector<std::string> words;
  for (const std::string& glob : case_globs) words.push_back("--filter " + shell_quote(glob));
  for (const std::string& check : checks) words.push_back("--check " + shell_quote(check));
  for (const Tier tier : tiers) words.push_back(fmt::format("--tier {}", name_of(tier)));
  for (const Trigger trigger : triggers) {
    words.push_back(fmt::format("--trigger {}", name_of(trigger)));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

void require_runs_for_names(const Selection& selection, const std::vector<CaseLocation>& cases,
                            const std::vector<Run>& plan) {
  if (plan.empty() || selection.allows_unused_names) return;
  if (selection.case_globs.empty() && selection.checks.empty()) return;
  const Planned planned(plan);
  for (const std::string& glob : selection.case_globs) {
    const auto matches = [&](const std::string& name) { return matches_case(glob, name); };
    if (std::ranges::any_of(planned.cases, matches)) continue;
    throw InputError(fmt::format(R"(--filter: "{}" matches no case{})", glob,
                                 std::ranges::any_of(cases, matches, &CaseLocation::name)
                                     ? " that has a run with this --tier, --trigger and --check"
                                     : ""));
  }
  // The check may be in the bad case, whose error keeps the gate from being green and says more.
  if (planned.has_bad_case) return;
  for (const std::string& check : selection.checks) {
    if (planned.checks.contains(check)) continue;
    const bool is_narrowed = !selection.tiers.empty() || !selection.triggers.empty();
    throw InputError(fmt::format(R"(--check: no case{} has a check named "{}"{})",
                                 planned.has_skipped_case ? " that can run here" : "", check,
                                 is_narrowed ? " with a run at this --tier and --trigger" : ""));
  }
}

std::vector<std::string> notes_on_selection(const Selection& selection,
                                            const std::vector<CaseLocation>& cases,
                                            const std::vector<Run>& plan) {
  constexpr size_t kNamesBytes = 400;
  if (plan.empty() || selection.allows_unused_names) return {};
  const Planned planned(plan);
  std::vector<std::string> notes;
  for (const Tier tier : selection.tiers) {
    if (planned.tiers.contains(tier)) continue;
    notes.push_back(fmt::format("no run has the tier {}", name_of(tier)));
  }
  for (const Trigger trigger : selection.triggers) {
    if (planned.triggers.contains(trigger)) continue;
    notes.push_back(fmt::format("no run has the trigger {}", name_of(trigger)));
  }
  std::vector<std::string_view> idle;
  for (const CaseLocation& location : cases) {
    if (selection.has_case(location.name) && !planned.cases.contains(location.name)) {
      idle.push_back(location.name);
    }
  }
  if (!idle.empty()) {
    notes.push_back(fmt::format("the flags leave no run for {} of the cases: {}", idle.size(),
                                abbreviate(fmt::format("{}", fmt::join(idle, ", ")), kNamesBytes)));
  }
  return notes;
}

}  // namespace deoptcheck
