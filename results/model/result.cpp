#include "results/model/result.h"

#include <fmt/format.h>

namespace deoptcheck {

int64_t proven_deopts(const RunResult& result) {
  int64_t frames = 0;
  for (const Deopt& deopt : result.deopts) frames += deopt.is_caller ? 0 : deopt.count;
  return frames;
}

bool is_known_failure(const RunResult& result) {
  return result.known_failure && is_red(result.verdict);
}

RunKey key_of(const RunResult& result) {
  return {result.case_name,  result.check, result.vm,
          result.option_set, result.tier,  result.trigger};
}

RunResult result_named(const RunKey& key) {
  RunResult names;
  names.case_name = key.case_name;
  names.check = key.check;
  names.vm = key.vm;
  names.option_set = key.option_set;
  names.tier = key.tier;
  names.trigger = key.trigger;
  return names;
}

std::string describe(const RunKey& key) {
  return key.case_name + "  " + describe_run(result_named(key));
}

std::string describe(const Deopt& deopt) {
  std::string text = deopt.method;
  if (deopt.bci >= 0) text += fmt::format(" at bci {}", deopt.bci);
  if (deopt.line > 0) text += fmt::format(" ({}:{})", deopt.source_file, deopt.line);
  if (!deopt.inlined_into.empty()) text += ", inlined into " + deopt.inlined_into;
  if (!deopt.reason.empty()) text += ", for " + deopt.reason;
  return text;
}

std::string describe_run(const RunResult& result) {
  std::string text = result.check.empty() ? "" : abbreviate(result.check, 120) + "  ";
  if (result.tier) text += fmt::format("{}, {}  ", name_of(result.tier), name_of(result.trigger));
  text += result.vm;
  if (!result.option_set.empty()) text += " +" + result.option_set;
  if (result.repetition > 0) text += fmt::format("  #{}", result.repetition + 1);
  return text;
}

std::string explain(const RunResult& result, std::string_view program) {
  constexpr size_t kValueBytes = 400;
  std::string text;
  if (is_known_failure(result)) text += "known failure: " + result.known_failure->reason + "\n";
  if (!result.message.empty()) text += result.message + "\n";
  if (!result.actual.empty() && result.expected != result.actual) {
    text += fmt::format("expected  {}\nactual    {}\n", abbreviate(result.expected, kValueBytes),
                        abbreviate(result.actual, kValueBytes));
  }
  if (!result.place.empty()) text += result.place + "\n";
  if (result.repeated_alone) {
    text += *result.repeated_alone ? "it failed again in a VM of its own\n"
                                   : "it did not fail again in a VM of its own\n";
  }
  for (const std::string& artifact : result.artifacts) {
    if (result.message.find(artifact) != std::string::npos) continue;
    text += artifact.ends_with(".trace")
                ? fmt::format("trace:    {} trace show {}\n", program, shell_quote(artifact))
                : fmt::format("kept:     {}\n", artifact);
  }
  if (const size_t arguments = result.reproduce.find(' '); arguments != std::string::npos) {
    text += fmt::format("repeat:   {}{}\n", program, result.reproduce.substr(arguments));
  }
  return text;
}

}  // namespace deoptcheck
