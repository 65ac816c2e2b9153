#include "results/compare/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "results/compare/differing_flags.h"
#include "results/model/notes.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

using VmRenames = std::map<std::string, std::string>;

// The repetitions of one run, taken together.
struct RunRecord {
  Verdict verdict = Verdict::kSkipped;  // the worst
  bool is_known = false;
  std::optional<Reason> reason;
  std::string explanation;
  std::string answer;  // JSON text, if there is one
  std::string outcome_digest;
  std::vector<std::string> left_out;
  int64_t runs = 0;
  int64_t red = 0;
  int64_t frames = 0;
  // Of the sweep that proved the most.
  int sites_proven = -1;
  int sites_missed = 0;
  int sites_left_out = 0;
  // The most of any repetition, by method and reason.
  std::map<std::pair<std::string, std::string>, TrapCount> traps;

  bool is_broken() const { return is_red(verdict) && verdict != Verdict::kUnproven; }
};
using RunRecords = std::map<RunKey, RunRecord>;

int severity(Verdict verdict, bool is_known) {
  if (verdict == Verdict::kSkipped) return 0;
  if (verdict == Verdict::kPass) return 1;
  if (is_known) return 2;
  if (verdict == Verdict::kError) return 3;
  if (verdict == Verdict::kUnproven) return 4;
  if (verdict == Verdict::kFail) return 5;
  return verdict == Verdict::kTimeout ? 6 : 7;
}

void add_sweep(RunRecord& record, const RunResult& result) {
  int proven = 0;
  int missed = 0;
  int left_out = 0;
  for (const MethodCoverage& method : result.coverage) {
    proven += method.proven;
    missed += method.unhooked;
    for (const auto& [reason, count] : method.unproven) {
      // Such a frame was deoptimized all the same, and older baselines count it as proven.
      (reason == SiteMiss::kChangedByHook ? proven
       : is_left_out(reason)              ? left_out
                                          : missed) += count;
    }
  }
  if (proven <= record.sites_proven) return;
  record.sites_proven = proven;
  record.sites_missed = missed;
  record.sites_left_out = left_out;
}

void add_traps(RunRecord& record, const RunResult& result) {
  for (const MethodTraps& method : result.traps) {
    for (const auto& [reason, count] : method.by_reason) {
      TrapCount& most = record.traps[{method.method, reason}];
      most = {std::max(most.planted, count.planted), std::max(most.taken, count.taken)};
    }
  }
}

RunRecords records_of(const Report& report, const VmRenames& renames, std::string_view program) {
  RunRecords records;
  report.results.for_each([&](const RunResult& result) {
    RunKey key = key_of(result);
    if (const auto renamed = renames.find(key.vm); renamed != renames.end())
      key.vm = renamed->second;
    RunRecord& record = records[key];
    const bool is_known = is_known_failure(result);
    if (record.runs++ == 0 ||
        severity(result.verdict(), is_known) > severity(record.verdict, record.is_known)) {
      record.verdict = result.verdict();
      record.is_known = is_known;
      record.reason = result.reason();
      record.explanation = explain(result, program);
      record.answer = result.actual;
      record.outcome_digest = result.outcome_digest;
      record.left_out = result.left_out;
    }
    record.red += is_red(result.verdict()) ? 1 : 0;
    record.frames += proven_deopts(result);
    add_sweep(record, result);
    add_traps(record, result);
  });
  return records;
}

VmRenames pair_vms(const Report& base, const Report& changed) {
  const auto only_in = [](const Report& report, const Report& other) {
    std::vector<std::string> ids;
    for (const VmDescription& vm : report.vms) {
      if (std::ranges::count(other.vms, vm.id, &VmDescription::id) == 0) ids.push_back(vm.id);
    }
    return ids;
  };
  const std::vector<std::string> before = only_in(base, changed);
  const std::vector<std::string> after = only_in(changed, base);
  if (before.empty() || after.empty()) return {};
  if (before.size() != after.size()) {
    throw InputError(fmt::format("cannot tell how to pair the baseline's {} with {}",
                                 fmt::join(before, ", "), fmt::join(after, ", ")));
  }
  VmRenames renames;
  for (size_t i = 0; i < before.size(); ++i) renames[before[i]] = after[i];
  return renames;
}

std::string state_of(const RunRecord* record) {
  if (record == nullptr) return "not run";
  if (record->red == 0 || record->runs == 1) return std::string(name_of(record->verdict));
  return fmt::format("{} ({} of {} times)", name_of(record->verdict), record->red, record->runs);
}

// The skips that another try may not give.
bool hangs_on_timing(const RunKey& key, std::optional<Reason> reason) {
  if (reason == Reason::kTooSlowToSweep) return true;
  if (key.trigger == Trigger::kSpeculate) return reason == Reason::kNotCaught;
  return key.trigger == Trigger::kAsync &&
         (reason == Reason::kNoToggle || reason == Reason::kNotCaught);
}

// Between two runs that each failed, crashed or hung.
bool is_worse(const RunRecord& before, const RunRecord& after) {
  // Only a wrong result leaves the VM running, and a known failure may cover one verdict alone.
  if (after.verdict != before.verdict) return after.verdict != Verdict::kFail || before.is_known;
  constexpr double kChance = 0.01;
  const double rate = static_cast<double>(before.red) / static_cast<double>(before.runs);
  return after.red == after.runs && std::pow(rate, after.runs) < kChance;
}

std::optional<ChangeKind> change_of_verdict(const RunKey& key, const RunRecord* before,
                                            const RunRecord& after, bool allow_unproven) {
  const Verdict was = before != nullptr ? before->verdict : Verdict::kSkipped;
  if (after.verdict == Verdict::kError) {
    return was == Verdict::kError ? ChangeKind::kStillFailing : ChangeKind::kNewError;
  }
  if (after.verdict == Verdict::kSkipped) {
    if (was == Verdict::kPass && hangs_on_timing(key, after.reason)) {
      return ChangeKind::kMissedByTiming;
    }
    // The run is made as before, and its case now has the proof that it lacked.
    if (was == Verdict::kUnproven && after.reason && is_miss(*after.reason)) {
      return ChangeKind::kFixed;
    }
    const bool was_tested = was == Verdict::kPass || is_red(was);
    return was_tested ? std::optional(ChangeKind::kLostCoverage) : std::nullopt;
  }
  if (after.verdict == Verdict::kPass) {
    return is_red(was) || was == Verdict::kError ? std::optional(ChangeKind::kFixed) : std::nullopt;
  }
  if (is_red(was) && before->is_broken() && after.is_broken() && is_worse(*before, after)) {
    return after.is_known ? ChangeKind::kNewKnownFailure : ChangeKind::kWorseFailure;
  }
  if (is_red(was) && (before->is_broken() || !after.is_broken())) return ChangeKind::kStillFailing;
  if (after.is_known) return ChangeKind::kNewKnownFailure;
  if (after.is_broken()) return ChangeKind::kNewFailure;
  if (was == Verdict::kPass) return ChangeKind::kLostProof;
  return allow_unproven ? std::nullopt : std::optional(ChangeKind::kNewFailure);
}

// Between two passes. What hangs on timing, or on a limit, is shown but is no evidence of a loss.
std::optional<Change> change_of_proof(const RunKey& key, const RunRecord& before,
                                      const RunRecord& after) {
  const bool is_timed = key.trigger == Trigger::kAsync || key.tier == Tier::kTiered;
  if (before.frames > 0 && after.frames == 0 && after.sites_left_out == 0) {
    return Change{is_timed ? ChangeKind::kMissedByTiming : ChangeKind::kLostProof, key,
                  fmt::format("{} -> 0 deoptimizations proven", before.frames),
                  is_timed ? "" : after.explanation};
  }
  if (is_timed || after.sites_proven >= before.sites_proven) return std::nullopt;
  const std::string sites =
      fmt::format("{} -> {} sites proven", before.sites_proven, after.sites_proven);
  if (after.sites_proven + after.sites_left_out < before.sites_proven &&
      after.sites_missed > before.sites_missed) {
    return Change{ChangeKind::kLostCoverage, key, sites, after.explanation};
  }
  if (after.sites_left_out <= before.sites_left_out) return std::nullopt;
  return Change{ChangeKind::kLessCompared, key,
                fmt::format("{}, with {} left out", sites, after.sites_left_out), ""};
}

// A compiler may rightly come to speculate less, so this is shown and is no regression. A case that
// must meet a trap says so in "proves".
std::optional<Change> change_of_traps(const RunKey& key, const RunRecord& before,
                                      const RunRecord& after) {
  constexpr size_t kShownBytes = 400;
  std::vector<std::string> losses;
  for (const auto& [place, was] : before.traps) {
    const auto found = after.traps.find(place);
    const TrapCount now = found != after.traps.end() ? found->second : TrapCount();
    if (now.taken >= was.taken) continue;
    losses.push_back(fmt::format("{} {} {}/{} -> {}/{}", place.first, place.second, was.taken,
                                 was.planted, now.taken, now.planted));
  }
  if (losses.empty()) return std::nullopt;
  return Change{ChangeKind::kFewerTraps, key,
                abbreviate(fmt::format("{}", fmt::join(losses, "; ")), kShownBytes), ""};
}

// Each VM may agree with its own interpreter, and still not with the other.
std::optional<Change> change_of_answer(const RunKey& key, const RunRecord& before,
                                       const RunRecord& after) {
  constexpr size_t kShownBytes = 200;
  constexpr size_t kContextBytes = 40;
  if (after.left_out.size() > before.left_out.size()) {
    return Change{ChangeKind::kLessCompared, key,
                  abbreviate(fmt::format("{}", fmt::join(after.left_out, "; ")), kShownBytes), ""};
  }
  // An answer of which a part was left out differs each time.
  if (!before.left_out.empty()) return std::nullopt;
  const auto differs = [&](std::string RunRecord::*text) {
    return !(before.*text).empty() && !(after.*text).empty() && before.*text != after.*text;
  };
  if (!differs(&RunRecord::answer)) {
    if (!differs(&RunRecord::outcome_digest)) return std::nullopt;
    return Change{ChangeKind::kChangedAnswer, key,
                  "another outcome, in a side effect or past the saved start of the answer", ""};
  }
  const size_t same =
      std::ranges::mismatch(before.answer, after.answer).in1 - before.answer.begin();
  const size_t start = same > kShownBytes - kContextBytes ? same - kContextBytes : 0;
  const auto shown = [&](const std::string& answer) {
    return (start > 0 ? "..." : "") + abbreviate(valid_utf8(answer.substr(start)), kShownBytes);
  };
  return Change{ChangeKind::kChangedAnswer, key,
                shown(before.answer) + " -> " + shown(after.answer), ""};
}

void add_changes(const RunKey& key, const RunRecord* before, const RunRecord& after,
                 bool allow_unproven, std::vector<Change>& changes) {
  const auto add = [&](std::optional<Change> change) {
    if (change) changes.push_back(*std::move(change));
  };
  if (const auto kind = change_of_verdict(key, before, after, allow_unproven)) {
    add(Change{*kind, key, state_of(before) + " -> " + state_of(&after),
               *kind <= ChangeKind::kNewError ? after.explanation : ""});
  } else if (before != nullptr && before->verdict == Verdict::kPass) {
    add(change_of_proof(key, *before, after));
    add(change_of_traps(key, *before, after));
  }
  if (before != nullptr && before->verdict == after.verdict)
    add(change_of_answer(key, *before, after));
}

void add_lost_runs(const RunRecords& before, const RunRecords& after, Comparison& comparison) {
  for (const auto& [key, record] : before) {
    if (after.contains(key) || !(record.verdict == Verdict::kPass || is_red(record.verdict)))
      continue;
    // A case that is bad, or that the VM cannot run, has one result in place of all its runs.
    const auto whole = after.find({key.case_name, "", key.vm, key.option_set, {}, {}});
    const RunRecord* instead = whole != after.end() ? &whole->second : nullptr;
    if (instead != nullptr && instead->verdict == Verdict::kError) continue;
    comparison.changes.push_back({ChangeKind::kLostCoverage, key,
                                  state_of(&record) + " -> " + state_of(instead),
                                  instead != nullptr ? instead->explanation : ""});
  }
}

std::vector<std::string> notes_on(const Report& base, const Report& changed,
                                  const VmRenames& renames) {
  std::vector<std::string> notes;
  for (const auto& [from, to] : renames)
    notes.push_back(fmt::format("{} is compared with {}", to, from));
  if (base.seed != changed.seed) {
    notes.push_back(fmt::format("the seeds differ: {} and {}", base.seed, changed.seed));
  }
  for (const VmDescription& vm : changed.vms) {
    if (vm.build.empty() || std::ranges::count(base.vms, vm.build, &VmDescription::build) == 0)
      continue;
    notes.push_back("both gates tested the same build of " + vm.id);
  }
  if (const auto flags = differing_flags(base.settings, changed.settings); !flags.empty()) {
    notes.push_back(fmt::format("the gates differ in {}", fmt::join(flags, ", ")));
  }
  if (base.plan == changed.plan && !base.cases.empty() && base.cases != changed.cases) {
    notes.emplace_back("the cases have changed");
  }
  if (const TrapCount was = base.summary.traps().all, now = changed.summary.traps().all;
      was != now) {
    notes.push_back(fmt::format("traps taken: {} of {} -> {} of {}", was.taken, was.planted,
                                now.taken, now.planted));
  }
  if (!changed.complete) notes.emplace_back("the new gate is incomplete");
  return notes;
}

}  // namespace

Comparison compare_reports(const Report& base, const Report& changed, std::string_view program) {
  if (!base.complete) throw InputError("the baseline is incomplete: its gate was stopped early");
  // A gate that did not start does not know its shard.
  const bool has_started = changed.complete || changed.summary.runs() > 0;
  if (has_started &&
      (base.shard != changed.shard || (base.shard.count > 1 && base.plan != changed.plan))) {
    throw InputError("the two are not the same shard of one plan: merge each gate's shards first");
  }
  const VmRenames renames = pair_vms(base, changed);
  const RunRecords before = records_of(base, renames, program);
  const RunRecords after = records_of(changed, {}, program);

  Comparison comparison;
  comparison.notes = notes_on(base, changed, renames);
  bool has_tested = false;
  for (const auto& [key, record] : after) {
    const auto found = before.find(key);
    const RunRecord* old = found != before.end() ? &found->second : nullptr;
    comparison.compared += old != nullptr ? 1 : 0;
    has_tested = has_tested || record.verdict == Verdict::kPass || is_red(record.verdict);
    add_changes(key, old, record, changed.allow_unproven, comparison.changes);
  }
  if (changed.complete) add_lost_runs(before, after, comparison);
  if (!has_tested) comparison.notes.emplace_back("the new gate tested nothing");
  const bool has_no_proof = changed.allow_unproven && changed.summary.proven_runs() == 0 &&
                            changed.summary.count(Verdict::kUnproven) > 0;
  if (has_no_proof) comparison.notes.emplace_back("the new gate proved nothing");
  comparison.is_conclusive = changed.complete && has_tested && !has_no_proof;
  comparison.partial_mark = partial_mark(changed);
  std::ranges::sort(comparison.changes, {},
                    [](const Change& change) { return std::tie(change.kind, change.key); });
  return comparison;
}

int exit_status(const Comparison& comparison) {
  const ChangeKind worst =
      comparison.changes.empty() ? ChangeKind::kFixed : comparison.changes.front().kind;
  if (worst <= ChangeKind::kLostCoverage) return 1;
  return worst == ChangeKind::kNewError || !comparison.is_conclusive ? 2 : 0;
}

}  // namespace deoptcheck
