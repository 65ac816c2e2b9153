#include "results/model/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace deoptcheck {

std::vector<RepeatedFailure> repeated_failures(const Report& report) {
  const Summary& summary = report.summary;
  if (!summary.has_repetitions() || summary.runs() == summary.count(Verdict::kPass)) return {};
  std::map<RunKey, RepeatedFailure> runs;
  report.results.for_each([&](const RunResult& result) {
    if (is_red(result.verdict())) ++runs[key_of(result)].red;
  });
  report.results.for_each([&](const RunResult& result) {
    const auto run = runs.find(key_of(result));
    if (run != runs.end() && (is_red(result.verdict()) || result.verdict() == Verdict::kPass)) {
      ++run->second.runs;
    }
  });
  std::vector<RepeatedFailure> repeated;
  for (const auto& [key, run] : runs) {
    if (run.runs > 1) repeated.push_back({key, run.red, run.runs});
  }
  std::stable_partition(repeated.begin(), repeated.end(), std::mem_fn(&RepeatedFailure::is_flaky));
  return repeated;
}

std::vector<FixedEntry> fixed_entries(const Report& report) {
  if (!report.summary.has_listed_passes()) return {};
  using EntryOnVm = std::pair<std::string, std::string>;
  std::map<EntryOnVm, FixedEntry> passed;
  std::set<EntryOnVm> failed;
  report.results.for_each([&](const RunResult& result) {
    if (!result.known_failure) return;
    const EntryOnVm key{result.known_failure->entry, result.vm};
    if (result.verdict() != Verdict::kPass) {
      failed.insert(key);
      return;
    }
    ++passed.try_emplace(key, FixedEntry{*result.known_failure, result.vm}).first->second.runs;
  });
  std::vector<FixedEntry> fixed;
  for (const auto& [key, entry] : passed) {
    if (!failed.contains(key)) fixed.push_back(entry);
  }
  return fixed;
}

std::vector<std::string> report_notes(const Report& report, size_t limit) {
  std::vector<std::string> notes;
  const auto add = [&](const auto& items, const auto& describe_item) {
    for (size_t i = 0; i < std::min(limit, items.size()); ++i)
      notes.push_back(describe_item(items[i]));
    if (items.size() > limit) notes.push_back(fmt::format("and {} more", items.size() - limit));
  };
  add(repeated_failures(report), [](const RepeatedFailure& run) {
    return fmt::format("{}, red {} of {} times: {}", run.is_flaky() ? "flaky" : "steady", run.red,
                       run.runs, describe(run.key));
  });
  add(fixed_entries(report), [](const FixedEntry& fixed) {
    return fmt::format("known failure now passes on {} ({} of {} runs): {}: {}", fixed.vm,
                       fixed.runs, fixed.runs, fixed.entry.entry, fixed.entry.reason);
  });
  return notes;
}

}  // namespace deoptcheck
