#include "results/model/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace deoptcheck {
namespace {

constexpr size_t kNoteBytes = 400;

std::string message_with_reason(const RunResult& result) {
  if (!result.reason()) return result.message;
  return fmt::format("{} [{}]", result.message, name_of(result.reason()));
}

std::string shortfalls_of(const std::map<SiteMiss, int64_t>& counts) {
  std::vector<std::string> misses;
  misses.reserve(counts.size());
  for (const auto& [miss, count] : counts) {
    misses.push_back(fmt::format("{} {}", count, name_of(miss)));
  }
  return misses.empty() ? "" : fmt::format(" ({})", fmt::join(misses, ", "));
}

std::string unhooked_of(const SiteCounts& sites) {
  return sites.unhooked == 0 ? "" : fmt::format("; {} left out for want of a hook", sites.unhooked);
}

// What green runs did not test.
struct Gaps {
  std::vector<std::pair<std::string, int64_t>> skips;  // the most frequent first
  std::vector<std::string> not_compared;               // once for each check
};

Gaps gaps_in(const Report& report) {
  if (report.summary.count(Verdict::kSkipped) + report.summary.partly_compared() == 0) return {};
  Gaps gaps;
  std::map<std::string, int64_t> skips;
  std::set<std::pair<std::string, std::string>> checks;
  report.results.for_each([&](const RunResult& result) {
    if (result.verdict() == Verdict::kSkipped) ++skips[message_with_reason(result)];
    if (result.left_out.empty() || !checks.emplace(result.case_name, result.check).second) return;
    for (const std::string& part : result.left_out) {
      gaps.not_compared.push_back(fmt::format("not compared in {}  {}: {}", result.case_name,
                                              abbreviate(result.check, 60),
                                              abbreviate(part, kNoteBytes)));
    }
  });
  gaps.skips.assign(skips.begin(), skips.end());
  std::ranges::stable_sort(gaps.skips, std::greater(), [](const auto& one) { return one.second; });
  return gaps;
}

}  // namespace

std::string partial_mark(const Report& report) {
  const std::string part = part_of_gate(report);
  return part.empty() ? "" : " (only " + part + ')';
}

std::vector<std::pair<std::string, std::string>> what_was_tested(const Report& report) {
  constexpr size_t kBuildDigits = 12;
  std::vector<std::pair<std::string, std::string>> facts;
  const auto add = [&](const char* name, std::string value) {
    if (!value.empty()) facts.emplace_back(name, std::move(value));
  };
  add("only", part_of_gate(report));
  add("selection", report.selection);
  add("options", fmt::format("{}", fmt::join(report.settings.vm_options, " ")));
  for (const VmDescription& vm : report.vms) {
    add("vm", vm.build.empty() ? vm.id : vm.id + ", build " + vm.build.substr(0, kBuildDigits));
  }
  return facts;
}

std::vector<std::string> notes_for_file(const Report& report, size_t limit) {
  std::vector<std::string> notes = report_notes(report, limit);
  std::vector<std::pair<std::string, std::string>> facts = what_was_tested(report);
  facts.resize(std::min(facts.size(), limit));
  for (const auto& [name, value] : facts) notes.push_back(fmt::format("{}: {}", name, value));
  return notes;
}

std::string describe(const SiteCounts& sites) {
  return fmt::format("{} sites, {} reached, {} proven{}{}", sites.all, sites.reached, sites.proven,
                     shortfalls_of(sites.unproven), unhooked_of(sites));
}

std::string describe(const TrapCounts& traps) {
  std::vector<std::pair<std::string, TrapCount>> reasons(traps.by_reason.begin(),
                                                         traps.by_reason.end());
  std::ranges::stable_sort(reasons, std::greater(),
                           [](const auto& one) { return one.second.taken; });
  std::string text = fmt::format("{} of {} traps taken", traps.all.taken, traps.all.planted);
  for (const char* separator = ": "; const auto& [reason, count] : reasons) {
    text += fmt::format("{}{}/{} {}", std::exchange(separator, ", "), count.taken, count.planted,
                        reason);
  }
  return text + shortfalls_of(traps.missed);
}

std::vector<std::string> describe_traps(const RunResult& result) {
  std::vector<std::string> lines;
  for (const MethodTraps& method : result.traps) {
    TrapCounts traps;
    traps.add(method);
    lines.push_back(fmt::format("{}: {}", method.method, describe(traps)));
  }
  return lines;
}

std::string remarks_on(const RunResult& result) {
  std::vector<std::string> lines;
  if (std::string message = message_with_reason(result); !message.empty()) {
    lines.push_back(std::move(message));
  }
  if (result.one_pass) lines.emplace_back(kOnePassRemark);
  for (const std::string& part : result.left_out) lines.push_back("not compared: " + part);
  SiteCounts sites;
  for (const MethodCoverage& method : result.coverage) sites.add(method);
  if (sites.unhooked > 0) lines.push_back("sweep coverage: " + describe(sites));
  return fmt::format("{}", fmt::join(lines, "\n"));
}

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
  const Gaps gaps = gaps_in(report);
  add(gaps.skips,
      [](const auto& skip) { return fmt::format("{} skipped: {}", skip.second, skip.first); });
  add(gaps.not_compared, std::identity());
  if (const int64_t runs = report.summary.one_pass_runs(); runs > 0) {
    notes.push_back(fmt::format("{} of the runs: {}", runs, kOnePassRemark));
  }
  add(repeated_failures(report), [](const RepeatedFailure& run) {
    return fmt::format("{}, red {} of {} times: {}", run.is_flaky() ? "flaky" : "steady", run.red,
                       run.runs, describe(run.key));
  });
  add(fixed_entries(report), [](const FixedEntry& fixed) {
    return fmt::format("known failure now passes on {} ({} of {} runs): {}: {}", fixed.vm,
                       fixed.runs, fixed.runs, fixed.entry.entry, fixed.entry.reason);
  });
  if (const SiteCounts& sites = report.summary.sites(); sites.all > 0) {
    notes.push_back(fmt::format(
        "sweep coverage: {} of {} reached sites proven{}; {} sites in all{}", sites.proven,
        sites.reached, shortfalls_of(sites.unproven), sites.all, unhooked_of(sites)));
  }
  if (const TrapCounts& traps = report.summary.traps(); traps.all.planted > 0) {
    notes.push_back("trap coverage: " + describe(traps));
  }
  if (const MethodCounts& methods = report.summary.methods(); methods.compiled > 0) {
    notes.push_back(fmt::format("method coverage: {} of {} compiled methods proven ({}%)",
                                methods.proven, methods.compiled,
                                100 * methods.proven / methods.compiled));
  }
  for (const auto& [vm, trouble] : report.summary.profile_troubles()) {
    notes.push_back(fmt::format("no profile was edited on {}: {}", vm, trouble));
  }
  add(report.interrupted, [](const std::string& run) { return "interrupted: " + run; });
  return notes;
}

}  // namespace deoptcheck
