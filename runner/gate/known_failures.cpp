#include "runner/gate/known_failures.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "harness/host/formats/kind_lists.h"
#include "harness/host/vm_family.h"
#include "support/hash.h"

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

bool same_name(const std::string& one, const std::string& other, bool ignore_case) {
  return ignore_case ? lowercase(one) == lowercase(other) : one == other;
}

void add_to_digest(Hash& digest, const JsonNode& json) {
  digest.add(fmt::format("{} {} ", json.children().size(), json.text().size())).add(json.text());
  for (const JsonNode& child : json.children()) add_to_digest(digest, child);
}

std::string index_key(std::string_view check, std::string_view option_set, std::string_view start) {
  return lowercase(fmt::format("{}\n{}\n{}", check, option_set, start));
}

}  // namespace

std::shared_ptr<const KnownFailures::Conditions> KnownFailures::read_conditions(
    const JsonNode& json) {
  static const auto none = std::make_shared<const Conditions>();
  constexpr size_t kCaseAndReason = 4;
  if (json.children().size() == kCaseAndReason) return none;
  Conditions read;
  read.check = read_entry_text(json.find("check"));
  read.option_set = read_entry_text(json.find("optionSet"));
  if (const JsonNode* list = json.find("tiers")) read.tiers = read_kinds<Tier>(*list);
  if (const JsonNode* list = json.find("triggers")) read.triggers = read_kinds<Trigger>(*list);
  if (const JsonNode* list = json.find("verdicts")) read.verdicts = read_kinds<Verdict>(*list);
  if (!std::ranges::all_of(read.verdicts, is_red)) {
    json.at("verdicts").fail("only fail, crash, timeout and unproven can be known failures");
  }
  read.vm = lowercase(read_entry_text(json.find("vm")));
  const std::vector<std::string_view> names = vm_family_names();
  if (!read.vm.empty() && read.vm != "zero" && std::ranges::count(names, read.vm) == 0) {
    json.at("vm").fail_expecting(fmt::format("{} or zero", fmt::join(names, ", ")));
  }
  read.min_version = read_version_bound(json.find("minVersion"));
  read.max_version = read_version_bound(json.find("maxVersion"));
  if (std::is_gt(against_bound(read.min_version, read.max_version))) {
    json.at("maxVersion").fail(R"(it is below "minVersion")");
  }
  return std::make_shared<const Conditions>(std::move(read));
}

bool KnownFailures::Conditions::covers(const RunResult& result) const {
  return leaves_in(tiers, result.tier) && leaves_in(triggers, result.trigger) &&
         (result.verdict() == Verdict::kPass ||
          leaves_in(verdicts, std::optional(result.verdict())));
}

bool KnownFailures::Conditions::covers(const VmDescription& described) const {
  const std::vector<int> version = version_numbers(described.version).first;
  if (version.empty() && !(min_version.empty() && max_version.empty())) return false;
  return (vm.empty() || described.id.starts_with(vm + '-')) &&
         std::is_gteq(against_bound(version, min_version)) &&
         std::is_lteq(against_bound(version, max_version));
}

// A group's name covers the cases in it, as it does for --filter.
bool KnownFailures::Entry::has_case(const std::string& name, bool ignore_case) const {
  const int flags = FNM_LEADING_DIR | (ignore_case ? FNM_CASEFOLD : 0);
  return same_name(case_glob, name, ignore_case) ||
         ::fnmatch(case_glob.c_str(), name.c_str(), flags) == 0;
}

bool KnownFailures::Entry::names(const RunName& run, bool ignore_case) const {
  const auto admits = [&](const std::string& own, const std::string& other) {
    return own.empty() || same_name(own, other, ignore_case);
  };
  return has_case(run.case_name, ignore_case) && admits(conditions->check, run.check) &&
         admits(conditions->option_set, run.option_set);
}

KnownFailures::KnownFailures(std::string_view text, std::string file) : file_(std::move(file)) {
  Hash digest;
  const JsonNode rest =
      JsonNode::parse_list(text, file_, "knownFailures", [&](const JsonNode& json) {
        add(json);
        add_to_digest(digest, json);
      });
  rest.allow_keys({"knownFailures", "$schema"});
  if (const JsonNode& list = rest.at("knownFailures"); list.kind() != JsonNode::Kind::kArray) {
    list.fail_expecting("an array");
  }
  digest_ = digest.hex();
  std::ranges::sort(index_);
}

void KnownFailures::add(const JsonNode& json) {
  json.allow_keys({"case", "reason", "check", "tiers", "triggers", "verdicts", "optionSet", "vm",
                   "minVersion", "maxVersion"});
  Entry entry{json.place().substr(file_.size()), read_entry_text(&json.at("reason")),
              read_entry_text(&json.at("case")), read_conditions(json)};
  const std::string start = entry.case_glob.substr(0, entry.case_glob.find_first_of("*?[\\"));
  const std::string key = index_key(entry.conditions->check, entry.conditions->option_set, start);
  index_.emplace_back(std::hash<std::string_view>()(key), entries_.size());
  entries_.push_back(std::move(entry));
}

std::vector<size_t> KnownFailures::look_up(const std::string& check, const std::string& option_set,
                                           const std::string& case_name) const {
  std::vector<size_t> found;
  const std::string key = index_key(check, option_set, case_name);
  for (size_t size = key.size() - case_name.size(); size <= key.size(); ++size) {
    const size_t hash = std::hash<std::string_view>()({key.data(), size});
    for (auto at = std::ranges::lower_bound(index_, std::pair(hash, size_t{0}));
         at != index_.end() && at->first == hash; ++at) {
      const Entry& entry = entries_[at->second];
      if (entry.has_case(case_name, false) || entry.has_case(case_name, true))
        found.push_back(at->second);
    }
  }
  return found;
}

std::vector<size_t> KnownFailures::candidates_for(const RunName& run) {
  std::vector<size_t> all;
  if (entries_.empty()) return all;
  const auto gather = [&](const std::string& option_set) {
    // A glob that starts with a wildcard is tried on every case, but not for each of its runs.
    const auto [whole, is_new] = for_whole_case_.try_emplace(option_set + '\n' + run.case_name);
    if (is_new) whole->second = look_up("", option_set, run.case_name);
    std::ranges::copy(whole->second, std::back_inserter(all));
    if (run.check.empty()) return;
    std::ranges::copy(look_up(run.check, option_set, run.case_name), std::back_inserter(all));
  };
  gather("");
  if (!run.option_set.empty()) gather(run.option_set);
  std::ranges::sort(all);
  return all;
}

std::optional<KnownFailure> KnownFailures::find(const RunResult& result,
                                                const std::vector<VmDescription>& vms) {
  const auto vm = std::ranges::find(vms, result.vm, &VmDescription::id);
  if (vm == vms.end() || !(result.verdict() == Verdict::kPass || is_red(result.verdict()))) {
    return std::nullopt;
  }
  for (const size_t candidate : candidates_for(result)) {
    const Entry& entry = entries_[candidate];
    if (entry.names(result, /*ignore_case=*/false) && entry.conditions->covers(result) &&
        entry.conditions->covers(*vm)) {
      return KnownFailure{file_ + entry.place, entry.reason};
    }
  }
  return std::nullopt;
}

// Names that differ only in letter case can be different cases and checks, so nothing is guessed.
std::vector<std::string> KnownFailures::letter_case_warnings(const std::vector<RunName>& plan) {
  std::vector<bool> is_exact(entries_.size());
  std::map<size_t, const RunName*> near_misses;  // for each entry, the first
  for (const RunName& run : plan) {
    for (const size_t i : candidates_for(run)) {
      is_exact[i] = is_exact[i] || entries_[i].names(run, /*ignore_case=*/false);
      if (!is_exact[i] && entries_[i].names(run, /*ignore_case=*/true))
        near_misses.emplace(i, &run);
    }
  }
  std::vector<std::string> warnings;
  for (const auto& [i, run] : near_misses) {
    if (is_exact[i]) continue;
    warnings.push_back(fmt::format(
        "{}{}: this known failure covers no run; only its letter case keeps it from {}  {}", file_,
        entries_[i].place, run->case_name, describe_run(*run)));
  }
  return warnings;
}

}  // namespace deoptcheck::runner
