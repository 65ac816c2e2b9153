#include "fuzz/generate/generator.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/generate/expander.h"
#include "support/error.h"

namespace deoptcheck::fuzz {
namespace {

constexpr std::string_view kCoreFeature = "core";
constexpr int kRepeatsOfQuickProgram = 200;
constexpr int kRepeatsOfLongProgram = 3000;
constexpr int kRepeatsToBeCaught = 500;

// No branch on this bit is generated, so `rare` is never 0 in the check.
constexpr int kAlwaysRare = 1 << 30;

Description arguments_for(Random& random) {
  const uint64_t bits = random.next();
  const int shift = random.below(3) == 0 ? 0 : 26;
  return {static_cast<int32_t>(bits) >> shift, static_cast<int64_t>(random.next()) >> 2 * shift, 0};
}

// Compiled code ends at the first rare branch that is taken, so mostly few are: then each of them
// is as likely to be the first, and with none the whole of the code is checked.
int rare_bits_for(int rare_branches, Random& random) {
  const uint64_t bits = std::min(rare_branches, 30);
  if (bits == 0) return kAlwaysRare;
  int rare = 0;
  for (uint64_t left = random.below(6) == 0 ? bits : random.below(3); left > 0; --left) {
    rare |= 1 << random.below(bits);
  }
  return rare != 0 ? rare : kAlwaysRare;
}

// The warm-up takes no rare branch. The check takes some, and may have new values too.
Description check_for(int rare_branches, Random& random) {
  Description warmup = Description::array();
  for (uint64_t left = 1 + random.below(3); left > 0; --left) {
    warmup.push_back(arguments_for(random));
  }
  Description args = random.below(3) == 0 ? arguments_for(random) : warmup.front();
  args[2] = rare_bits_for(rare_branches, random);
  return {{"method", "run"}, {"args", args}, {"warmup", warmup}};
}

void describe(const Needs& needs, Description& description) {
  if (needs.hotspot) description["requires"]["vm"] = "hotspot";
  if (needs.java > 0) description["requires"]["minVersion"] = needs.java;
  if (!needs.outlined_methods.empty()) description["dontInline"] = needs.outlined_methods;
  // C1 speculates only where no other compiler comes after it.
  if (needs.c1) {
    description["vmOptions"].push_back("-XX:TieredStopAtLevel=1");
    description["tiers"].push_back("baseline");
  }
}

}  // namespace

Generator::Generator(Library library, std::vector<std::string> features)
    : library_(std::move(library)), features_(std::move(features)) {
  for (const std::string& feature : features_) {
    if (std::ranges::count(library_.features(), feature) == 0) {
      throw InputError(fmt::format(R"(--features: "{}" is not one of {})", feature,
                                   fmt::join(library_.features(), ", ")));
    }
  }
}

Program Generator::generate(Random& random, int java) const {
  return generate(random, java,
                  random.below(5) == 0 ? kRepeatsOfLongProgram : kRepeatsOfQuickProgram);
}

Program Generator::generate_quick(Random& random) const {
  return generate(random, kOldestJava, kRepeatsOfQuickProgram);
}

Program Generator::generate(Random& random, int java, int most_repeats) const {
  Mix mix;
  mix.java = java;
  mix.most_repeats = most_repeats;
  mix.statements = 5 + static_cast<int>(random.below(8));
  // A program with few features combines them more often than one with all of them.
  for (const std::string& feature : library_.features()) {
    const int weight = 1 << random.below(3);
    const bool is_on =
        features_.empty() ? random.below(4) == 0 : std::ranges::count(features_, feature) > 0;
    mix.feature_weights[feature] = feature == kCoreFeature ? 1 : is_on ? weight : 0;
  }

  Expander expander(library_, mix, random);
  Program program;
  program.files.sources["Fuzzed.java"] = expander.program();
  program.runs_long = expander.longest_loop() >= kRepeatsToBeCaught;
  Description& description = program.files.description;
  description["class"] = "Fuzzed";
  description["checks"].push_back(check_for(expander.rare_branches(), random));
  describe(expander.needs(), description);
  return program;
}

}  // namespace deoptcheck::fuzz
