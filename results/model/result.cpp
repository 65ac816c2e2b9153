#include "results/model/result.h"

#include <fmt/format.h>

namespace deoptcheck {

namespace {

// Those of one folder share a line.
std::string describe_artifacts(const std::vector<std::string>& artifacts,
                               std::string_view program) {
  std::string text;
  std::map<std::string, std::vector<std::string>> folders;
  for (const std::string& artifact : artifacts) {
    const size_t name = artifact.rfind('/') + 1;
    if (artifact.ends_with(".trace")) {
      text += fmt::format("trace:    {} trace show {}\n", program, shell_quote(artifact));
    } else if (artifact.ends_with(kDebugScriptName)) {
      text += fmt::format("debug:    bash {}\n", shell_quote(artifact));
    } else {
      folders[artifact.substr(0, name)].push_back(artifact.substr(name));
    }
  }
  for (const auto& [folder, names] : folders)
    text += fmt::format("kept:     {}{}\n", folder, fmt::join(names, ", "));
  return text;
}

}  // namespace

int64_t proven_deopts(const RunResult& result) {
  int64_t frames = 0;
  for (const Deopt& deopt : result.deopts) frames += deopt.is_caller ? 0 : deopt.count;
  return frames;
}

bool is_known_failure(const RunResult& result) {
  return result.known_failure && is_red(result.verdict());
}

std::string describe(const RunKey& key) { return key.case_name + "  " + describe_run({key}); }

std::string describe(const Deopt& deopt) {
  std::string text = deopt.method;
  if (deopt.bci >= 0) text += fmt::format(" at bci {}", deopt.bci);
  if (deopt.line > 0) text += fmt::format(" ({}:{})", deopt.source_file, deopt.line);
  if (!deopt.inlined_into.empty()) text += ", inlined into " + deopt.inlined_into;
  if (!deopt.reason.empty()) text += ", for " + deopt.reason;
  if (deopt.forced_by == Forcing::kProfile) text += ", forced by an edit of the profile";
  if (deopt.forced_by == Forcing::kBranch) text += ", forced by a never-taken branch there";
  return text;
}

std::string describe_run(const RunName& name) {
  std::string text = name.check.empty() ? "" : abbreviate(name.check, 120) + "  ";
  if (name.tier) text += fmt::format("{}, {}  ", name_of(name.tier), name_of(name.trigger));
  text += name.vm;
  if (!name.option_set.empty()) text += " +" + name.option_set;
  if (name.repetition > 0) text += fmt::format("  #{}", name.repetition + 1);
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
  if (result.reason()) text += fmt::format("reason:   {}\n", name_of(result.reason()));
  if (result.one_pass) text += std::string(kOnePassRemark) + "\n";
  for (const std::string& part : result.left_out) text += "not compared: " + part + "\n";
  if (result.repeated_alone) {
    text += *result.repeated_alone ? "it failed again in a VM of its own\n"
                                   : "it did not fail again in a VM of its own\n";
  }
  text += describe_artifacts(result.artifacts, program);
  if (const size_t arguments = result.reproduce.find(' '); arguments != std::string::npos) {
    text += fmt::format("repeat:   {}{}\n", program, result.reproduce.substr(arguments));
  }
  return text;
}

}  // namespace deoptcheck
