#include "harness/host/execute/cure.h"

#include <fmt/format.h>

namespace deoptcheck {
namespace {

void note_cure(const std::string& option, std::string_view advice, RunResult& result) {
  result.diagnosis.cured_by = option;
  result.message += fmt::format("\nit passes with {}: look at {}", option, advice);
}

// Only a frame that was deoptimized can have been rebuilt wrongly. A crash or a hang tells no more.
const char* advice_on(const Suspect& suspect, const RunResult& result) {
  const std::optional<Deopt>& deopt = result.wrong_after;
  const bool was_undone =
      deopt && (suspect.removal == nullptr || deopt->removed.*suspect.removal > 0);
  return was_undone ? suspect.mechanism : suspect.optimization;
}

void search_intrinsics(const CureSearch& search, RunResult& result) {
  const auto cures = [&](const std::vector<std::string>& names) {
    return search.run_with({search.family.lenient_option(), "-XX:+UnlockDiagnosticVMOptions",
                            search.family.without_intrinsics(names)}) == Verdict::kPass;
  };
  std::vector names(search.intrinsics.begin(), search.intrinsics.end());
  if (names.empty() || !cures(names)) return;
  while (names.size() > 1) {
    const auto middle = names.begin() + std::ssize(names) / 2;
    std::vector<std::string> half(names.begin(), middle);
    if (!cures(half) && !cures(half = std::vector(middle, names.end()))) break;
    names = std::move(half);
  }
  note_cure(search.family.without_intrinsics(names),
            fmt::format("the intrinsic {}", fmt::join(names, " with ")), result);
}

}  // namespace

void search_cure(const CureSearch& search, RunResult& result) {
  const VmFamily& family = search.family;
  std::vector suspects(family.suspects().begin(), family.suspects().end());
  if (search.is_about_locks) {
    std::stable_partition(suspects.begin(), suspects.end(), [](const Suspect& suspect) {
      return suspect.removal == &Removed::locks;
    });
  }
  for (const Suspect& suspect : suspects) {
    const Verdict verdict = search.run_with({family.lenient_option(), suspect.option});
    if (verdict == Verdict::kPass)
      return note_cure(suspect.option, advice_on(suspect, result), result);
    // Each further try could cost another timeout.
    if (verdict == Verdict::kTimeout) return;
  }
  search_intrinsics(search, result);
}

}  // namespace deoptcheck
