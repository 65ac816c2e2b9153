#include "runner/gate/known_failures.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>

#include "harness/host/formats/kind_lists.h"

namespace deoptcheck::runner {
namespace {

// The numbers at the start of "17.0.15-ea", and whether they were all of it.
std::pair<std::vector<int>, bool> version_numbers(std::string_view text) {
  std::vector<int> numbers;
  for (const std::string_view part : split(text, '.')) {
    int number = 0;
    const auto [stop, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (error != std::errc() || number < 0) return {numbers, false};
    numbers.push_back(number);
    if (stop != part.data() + part.size()) return {numbers, false};
  }
  return {numbers, true};
}

std::vector<int> read_version_bound(const JsonNode* json) {
  if (json == nullptr) return {};
  const auto [numbers, is_whole] = version_numbers(trim(json->text()));
  if (!is_whole || numbers.empty() || numbers.front() < 2) {
    json->fail_expecting(R"(a version as reports give it, such as 21, "17.0.15" or "8.0.472")");
  }
  return numbers;
}

// Over as many numbers as the bound has, so that every 21.x is at most 21.
std::strong_ordering against_bound(std::vector<int> version, const std::vector<int>& bound) {
  version.resize(bound.size());
  return version <=> bound;
}

std::string read_entry_text(const JsonNode* json) {
  if (json == nullptr) return "";
  if (trim(json->string()).empty()) json->fail_expecting("some text");
  return std::string(trim(json->string()));
}

template <typename Kind>
bool leaves_in(const std::vector<Kind>& kinds, std::optional<Kind> kind) {
  return kinds.empty() || std::ranges::find(kinds, kind) != kinds.end();
}

}  // namespace

KnownFailures::Entry::Entry(const JsonNode& json) {
  json.allow_keys({"case", "reason", "check", "tiers", "triggers", "verdicts", "optionSet", "vm",
                   "minVersion", "maxVersion"});
  label = {json.place(), read_entry_text(&json.at("reason"))};
  case_glob = read_entry_text(&json.at("case"));
  check = read_entry_text(json.find("check"));
  option_set = read_entry_text(json.find("optionSet"));
  if (const JsonNode* list = json.find("tiers")) tiers = read_kinds<Tier>(*list);
  if (const JsonNode* list = json.find("triggers")) triggers = read_kinds<Trigger>(*list);
  if (const JsonNode* list = json.find("verdicts")) verdicts = read_kinds<Verdict>(*list);
  if (!std::ranges::all_of(verdicts, is_red)) {
    json.at("verdicts").fail("only fail, crash, timeout and unproven can be known failures");
  }
  vm = lowercase(read_entry_text(json.find("vm")));
  if (!vm.empty() && vm != "hotspot" && vm != "zero" && vm != "art") {
    json.at("vm").fail_expecting("hotspot, zero or art");
  }
  min_version = read_version_bound(json.find("minVersion"));
  max_version = read_version_bound(json.find("maxVersion"));
  if (std::is_gt(against_bound(min_version, max_version))) {
    json.at("maxVersion").fail(R"(it is below "minVersion")");
  }
}

// A group's name covers the cases in it, as it does for --filter.
bool KnownFailures::Entry::names(const RunName& result, bool ignore_case) const {
  const auto same = [&](const std::string& own, const std::string& other) {
    return ignore_case ? lowercase(own) == lowercase(other) : own == other;
  };
  const int flags = FNM_LEADING_DIR | (ignore_case ? FNM_CASEFOLD : 0);
  return (same(case_glob, result.case_name) ||
          ::fnmatch(case_glob.c_str(), result.case_name.c_str(), flags) == 0) &&
         (check.empty() || same(check, result.check)) &&
         (option_set.empty() || same(option_set, result.option_set));
}

bool KnownFailures::Entry::covers(const RunResult& result) const {
  return names(result, /*ignore_case=*/false) && leaves_in(tiers, result.tier) &&
         leaves_in(triggers, result.trigger);
}

bool KnownFailures::Entry::covers(const VmDescription& described) const {
  const std::vector<int> version = version_numbers(described.version).first;
  if (version.empty() && !(min_version.empty() && max_version.empty())) return false;
  return (vm.empty() || described.id.starts_with(vm + '-')) &&
         std::is_gteq(against_bound(version, min_version)) &&
         std::is_lteq(against_bound(version, max_version));
}

KnownFailures::KnownFailures(const JsonNode& file) {
  file.allow_keys({"knownFailures", "$schema"});
  for (const JsonNode& entry : file.at("knownFailures").elements()) entries_.emplace_back(entry);
}

std::optional<KnownFailure> KnownFailures::find(const RunResult& result,
                                                const std::vector<VmDescription>& vms) const {
  const bool is_pass = result.verdict() == Verdict::kPass;
  const auto vm = std::ranges::find(vms, result.vm, &VmDescription::id);
  if (vm == vms.end() || !(is_pass || is_red(result.verdict()))) return std::nullopt;
  for (const Entry& entry : entries_) {
    if (entry.covers(result) && entry.covers(*vm) &&
        (is_pass || leaves_in(entry.verdicts, std::optional(result.verdict())))) {
      return entry.label;
    }
  }
  return std::nullopt;
}

// Names that differ only in letter case can be different cases and checks, so nothing is guessed.
std::vector<std::string> KnownFailures::letter_case_warnings(
    const std::vector<RunName>& plan) const {
  // For each entry: whether it names a run, and the first that it nearly names.
  std::vector<std::pair<bool, std::string>> found(entries_.size());
  for (size_t at = 0; at < plan.size() && !entries_.empty(); ++at) {
    const RunName& run = plan[at];
    for (size_t i = 0; i < entries_.size(); ++i) {
      auto& [is_exact, near_miss] = found[i];
      is_exact = is_exact || entries_[i].names(run, /*ignore_case=*/false);
      if (!is_exact && near_miss.empty() && entries_[i].names(run, /*ignore_case=*/true)) {
        near_miss = run.case_name + "  " + describe_run(run);
      }
    }
  }
  std::vector<std::string> warnings;
  for (size_t i = 0; i < entries_.size(); ++i) {
    const auto& [is_exact, near_miss] = found[i];
    if (is_exact || near_miss.empty()) continue;
    warnings.push_back(
        fmt::format("{}: this known failure covers no run; only its letter case keeps it from {}",
                    entries_[i].label.entry, near_miss));
  }
  return warnings;
}

}  // namespace deoptcheck::runner
