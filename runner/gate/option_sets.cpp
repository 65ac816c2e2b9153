#include "runner/gate/option_sets.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"

namespace deoptcheck::runner {
namespace {

// Where a JDK lacks one of the stress flags, the others still apply.
constexpr auto kBuiltinSets = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"default", ""},
    {"serial", "-XX:+UseSerialGC"},
    {"parallel", "-XX:+UseParallelGC"},
    {"g1", "-XX:+UseG1GC"},
    {"zgc", "-XX:+UnlockExperimentalVMOptions -XX:+UseZGC"},
    {"shenandoah", "-XX:+UnlockExperimentalVMOptions -XX:+UseShenandoahGC"},
    {"no-compressed-oops", "-XX:-UseCompressedOops"},
    {"stress",
     "-XX:+IgnoreUnrecognizedVMOptions -XX:+StressLCM -XX:+StressGCM -XX:+StressIGVN "
     "-XX:+StressCCP -XX:+StressMacroExpansion -XX:StressSeed={}"},
});

OptionSet set_of(std::string_view name, std::string_view options) {
  OptionSet set{std::string(trim(name)), {}};
  if (set.name.empty()) throw InputError("--option-set: a set needs a name: NAME=OPTION OPTION...");
  for (const std::string_view option : split(options, ' ')) {
    if (!option.empty()) set.options.emplace_back(option);
  }
  return set;
}

OptionSet builtin_set(std::string_view name, uint64_t seed) {
  for (const auto& [known, options] : kBuiltinSets) {
    if (known != lowercase(trim(name))) continue;
    return set_of(known, fmt::format(fmt::runtime(options), static_cast<uint32_t>(seed)));
  }
  throw InputError(fmt::format(R"(--option-set: "{}" is not NAME=OPTIONS, nor one of {})", name,
                               builtin_option_set_names()));
}

}  // namespace

std::vector<OptionSet> parse_option_sets(const std::vector<std::string>& given, uint64_t seed) {
  std::vector<OptionSet> sets;
  const auto add = [&](OptionSet set) {
    if (std::ranges::count(sets, set.name, &OptionSet::name) > 0) {
      throw InputError(fmt::format(R"(--option-set: "{}" is given twice)", set.name));
    }
    sets.push_back(std::move(set));
  };
  for (const std::string_view text : given) {
    if (const size_t equals = text.find('='); equals != std::string_view::npos) {
      add(set_of(text.substr(0, equals), text.substr(equals + 1)));
    } else {
      for (const std::string_view name : split(text, ',')) add(builtin_set(name, seed));
    }
  }
  return sets;
}

std::string builtin_option_set_names() {
  std::string names;
  for (const auto& set : kBuiltinSets)
    names += (names.empty() ? "" : ", ") + std::string(set.first);
  return names;
}

}  // namespace deoptcheck::runner
