#include "fuzz/reduce/signature.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/source/words.h"
#include "harness/host/execute/investigator.h"

namespace deoptcheck::fuzz {
namespace {

bool has_digit(std::string_view word) { return word.find_first_of("0123456789") != word.npos; }

// Addresses, process ids, counts and generated names all have digits.
std::string without_numbers(std::string_view line) {
  std::vector<std::string> words = words_of(line);
  std::erase_if(words, has_digit);
  return fmt::format("{}", fmt::join(words, " "));
}

// "Internal Error (file.cpp:12), pid=..." names its place. A signal's is in the frame that follows,
// as in "V  [libjvm.so+0x5c3a1]  Node::in(int)+0x21".
std::string crash_place(const std::vector<std::string_view>& lines) {
  std::string place(lines[0].substr(0, std::min(lines[0].find(", pid="), lines[0].find(" at pc"))));
  for (const std::string_view line : lines) {
    const size_t library = line.find("[lib");
    if (line.starts_with("J ") || line.starts_with("j ")) place += " in Java code";
    if (library == std::string::npos) continue;
    const std::string_view function = trim(line.substr(line.find(']', library) + 1));
    place += " in ";
    place += function.empty() ? line.substr(library) : function.substr(0, function.find('('));
  }
  return place;
}

std::string headline_of(const RunResult& result) {
  const std::vector<std::string_view> lines = split(result.message, '\n');
  if (lines.empty() || result.verdict() == Verdict::kTimeout) return "the VM hangs";
  std::string_view line = lines[0];
  if (line.starts_with("the VM crashed")) return crash_place(lines);
  if (result.verdict() == Verdict::kError) {
    return result.tier ? "the program cannot be run" : "the program does not build";
  }
  for (const std::string_view detail : {" after deoptimization", ": ", " at line", " for "}) {
    line = line.substr(0, line.find(detail));
  }
  return without_numbers(line);
}

}  // namespace

std::string symptom_of(const RunResult& result) {
  return fmt::format("{}: {}", name_of(result.verdict()), headline_of(result));
}

std::string signature_of(const RunResult& result) {
  std::string signature = fmt::format("{} on {}", symptom_of(result), result.vm);
  if (!result.option_set.empty()) signature += " +" + result.option_set;
  if (const size_t at = result.message.find(kPassesWithOption); at != std::string::npos) {
    const std::string option = result.message.substr(at + kPassesWithOption.size());
    signature += ", not with " + option.substr(0, option.find(": "));
  } else if (result.message.find(kStoppedAtSafepoint) != std::string::npos) {
    signature += ", at a safepoint";
  } else if (result.verdict() == Verdict::kFail && result.tier == Tier::kBaseline) {
    signature += ", in baseline code";
  }
  return signature;
}

}  // namespace deoptcheck::fuzz
