#include "harness/model/stress.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>

namespace deoptcheck {
namespace {

constexpr size_t kLatestDeopts = 256;

// A proof in the program that starts the tests would say nothing of the tests.
constexpr auto kPackagesLeftAlone = std::to_array<std::string_view>({"java.",
                                                                     "javax.",
                                                                     "jdk.",
                                                                     "sun.",
                                                                     "com.sun.",
                                                                     "org.ietf.jgss.",
                                                                     "org.jcp.xml.",
                                                                     "org.w3c.dom.",
                                                                     "org.xml.sax.",
                                                                     "org.graalvm.",
                                                                     "org.junit.",
                                                                     "junit.",
                                                                     "org.opentest4j.",
                                                                     "org.testng.",
                                                                     "org.apache.maven.",
                                                                     "org.codehaus.plexus.",
                                                                     "org.eclipse.sisu.",
                                                                     "org.eclipse.aether.",
                                                                     "org.gradle.",
                                                                     "worker.org.gradle."});

}  // namespace

bool is_chosen_class(const std::vector<std::string>& packages, const std::string& name) {
  if (name.starts_with("deoptcheck.") || name.starts_with("java.lang.Deoptcheck")) return false;
  if (packages.empty()) {
    return std::ranges::none_of(kPackagesLeftAlone,
                                [&](std::string_view start) { return name.starts_with(start); });
  }
  return std::ranges::any_of(packages, [&](const std::string& glob) {
    return std::ranges::any_of(std::array{"", ".*", "$*"}, [&](const char* below) {
      return ::fnmatch((glob + below).c_str(), name.c_str(), 0) == 0;
    });
  });
}

Scope HookedMethod::place_of(int bci) const {
  constexpr int kCallBytes = 3;
  if (bci < 0) return {name};
  const auto call = std::ranges::lower_bound(hook_bcis, bci);
  // The push before a call has two or three bytes.
  if (call != hook_bcis.end() && (*call == bci || *call - bci == 2 || *call - bci == 3))
    bci = *call + kCallBytes;
  Scope place{name, bci};
  for (size_t i = 0; i + 2 < marks.size() && marks[i] <= bci; i += 3)
    place = {name, marks[i + 1] + bci - marks[i], marks[i + 2]};
  return place;
}

int HookedMethod::hook_at(int bci) const {
  const auto call = std::ranges::lower_bound(hook_bcis, bci);
  if (call == hook_bcis.end() || *call != bci) return -1;
  return first_hook + static_cast<int>(call - hook_bcis.begin());
}

void StressTally::add(const StressNews& news) {
  for (const std::string& method : news.compiled) is_proven_.try_emplace(method, false);
  for (const std::string& method : news.proven) is_proven_[method] = true;
  for (const Scope& place : news.toggled) last_uses_[place] = ++uses_;
  for (const Scope& place : news.planted) {
    last_uses_[place] = ++uses_;
    is_taken_.try_emplace(place, false);
  }
  for (const Deopt& deopt : news.deopts) {
    const auto [known, is_new] =
        deopt_numbers_.try_emplace({deopt.method, deopt.bci, deopt.from, deopt.inlined_into,
                                    deopt.evidence + deopt.reason, deopt.removed},
                                   deopts_.size());
    if (is_new) {
      deopts_.push_back(deopt);
    } else {
      ++deopts_[known->second].count;
    }
    if (deopt.forced_by) {
      const Scope place{deopt.method, deopt.bci, deopt.line};
      is_taken_[place] = true;
      last_uses_[place] = ++uses_;
    }
    if (latest_.size() == 2 * kLatestDeopts)
      latest_.erase(latest_.begin(), latest_.begin() + kLatestDeopts);
    latest_.push_back(deopt);
  }
  intrinsics_.insert(news.intrinsics.begin(), news.intrinsics.end());
  main_is_refused_ |= news.main_is_refused;
}

MethodCounts StressTally::methods() const {
  return {std::ssize(is_proven_),
          std::ranges::count_if(is_proven_, [](const auto& method) { return method.second; })};
}

std::vector<std::string> StressTally::unproven_methods() const {
  std::vector<std::string> names;
  for (const auto& [name, is_proven] : is_proven_) {
    if (!is_proven) names.push_back(name);
  }
  return names;
}

std::vector<MethodTraps> StressTally::traps() const {
  std::vector<MethodTraps> all;
  for (const auto& [place, is_taken] : is_taken_) {
    if (all.empty() || all.back().method != place.method) all.push_back({place.method, {}, {}});
    all.back().by_reason[std::string(kAddedBranch)] += {1, is_taken ? 1 : 0};
  }
  return all;
}

std::vector<Scope> StressTally::places() const {
  std::map<int64_t, Scope, std::greater<>> by_use;
  for (const auto& [place, use] : last_uses_) by_use[use] = place;
  std::vector<Scope> all;
  all.reserve(by_use.size());
  for (const auto& [use, place] : by_use) all.push_back(place);
  return all;
}

}  // namespace deoptcheck
