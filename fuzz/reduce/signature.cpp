#include "fuzz/reduce/signature.h"

#include <fmt/format.h>

namespace deoptcheck::fuzz {
namespace {

std::string headline_of(const RunResult& result) {
  if (result.verdict() != Verdict::kError) return result.diagnosis.symptom;
  return result.tier ? "the program cannot be run" : "the program does not build";
}

}  // namespace

std::string symptom_of(const RunResult& result) {
  return fmt::format("{}: {}", name_of(result.verdict()), headline_of(result));
}

std::string signature_of(const RunResult& result) {
  std::string signature = fmt::format("{} on {}", symptom_of(result), result.vm);
  if (!result.option_set.empty()) signature += " +" + result.option_set;
  if (!result.diagnosis.cured_by.empty()) {
    signature += ", not with " + result.diagnosis.cured_by;
  } else if (result.diagnosis.at_safepoint) {
    signature += ", at a safepoint";
  } else if (result.verdict() == Verdict::kFail && result.tier == Tier::kBaseline) {
    signature += ", in baseline code";
  }
  return signature;
}

}  // namespace deoptcheck::fuzz
