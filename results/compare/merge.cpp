#include "results/compare/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "results/compare/differing_flags.h"
#include "results/formats/json_reader.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

// Paths are left out: each shard may have run on a machine of its own.
std::string how_gates_differ(const Report& first, const Report& other) {
  if (first.shard.count != other.shard.count) return "number of shards";
  if (first.seed != other.seed) return "seed";
  if (!std::ranges::equal(first.vms, other.vms, {}, &VmDescription::id, &VmDescription::id)) {
    return "list of VMs";
  }
  for (size_t i = 0; i < first.vms.size(); ++i) {
    if (first.vms[i].build != other.vms[i].build) return "build of " + first.vms[i].id;
  }
  std::vector<std::string_view> flags = differing_flags(first.settings, other.settings);
  if (first.allow_unproven != other.allow_unproven) flags.emplace_back("--allow-unproven");
  if (first.known_failures != other.known_failures) flags.emplace_back("--known-failures");
  if (first.is_rerun != other.is_rerun) flags.emplace_back("--rerun-failed");
  if (!flags.empty()) return fmt::format("set of flags ({})", fmt::join(flags, ", "));
  if (first.plan != other.plan || first.planned_runs != other.planned_runs) {
    return "plan (other cases, or another selection of runs)";
  }
  return first.cases != other.cases ? "version of the cases" : "";
}

bool is_unplanned(const Report& shard) {
  return !shard.complete && shard.plan.empty() && shard.summary.runs() == 0;
}

}  // namespace

Report merge_shards(const std::vector<fs::path>& files) {
  std::map<int, std::pair<fs::path, Report>> shards;
  for (const fs::path& file : files) {
    Report shard = read_json_report(file);
    if (is_unplanned(shard)) {
      throw InputError(file.string() + ": its gate did not start, or was killed");
    }
    if (!shards.empty()) {
      const auto& [first_file, first] = shards.begin()->second;
      if (const std::string what = how_gates_differ(first, shard); !what.empty()) {
        throw InputError(
            fmt::format("{}: has another {} than {}", file.string(), what, first_file.string()));
      }
    }
    const Shard place = shard.shard;
    if (const auto [other, is_new] = shards.try_emplace(place.index, file, std::move(shard));
        !is_new) {
      throw InputError(fmt::format("{}: shard {}/{} is given twice, also as {}", file.string(),
                                   place.index, place.count, other->second.first.string()));
    }
  }
  if (shards.empty()) throw InputError("there are no shards to merge");

  const Report& first = shards.begin()->second.second;
  const int count = first.shard.count;
  for (int index = 0; index < count; ++index) {
    if (shards.contains(index)) continue;
    throw InputError(fmt::format("shard {}/{} is missing: only {} of the {} are given", index,
                                 count, shards.size(), count));
  }

  Report whole;
  whole.seed = first.seed;
  whole.plan = first.plan;
  whole.planned_runs = first.planned_runs;
  whole.cases = first.cases;
  whole.known_failures = first.known_failures;
  whole.is_rerun = first.is_rerun;
  whole.selection = first.selection;
  whole.settings = first.settings;
  whole.vms = first.vms;
  whole.allow_unproven = first.allow_unproven;
  for (const auto& [index, saved] : shards) {
    const Report& shard = saved.second;
    whole.complete = whole.complete && shard.complete;
    whole.seconds += shard.seconds;
    std::ranges::copy(shard.interrupted, std::back_inserter(whole.interrupted));
    size_t position = index;
    shard.results.for_each([&](const RunResult& result) {
      whole.add(position, result);
      position += count;
    });
  }
  return whole;
}

}  // namespace deoptcheck
