#include "harness/host/formats/art_scripts.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "support/text.h"

namespace deoptcheck {
namespace {

using ScriptWords = std::vector<std::string>;

// The commands of a shell script that only call its default step, or nothing if it does more.
std::optional<std::vector<ScriptWords>> default_calls(const fs::path& script) {
  std::string text = read_script(script);
  for (size_t at = 0; (at = text.find("\\\n", at)) != std::string::npos;) text.replace(at, 2, " ");
  std::vector<ScriptWords> calls;
  for (const std::string_view line : split(text, '\n')) {
    ScriptWords words;
    std::istringstream stream{std::string(line)};
    for (std::string word; stream >> word && !word.starts_with('#');) {
      std::erase_if(word, [](char c) { return c == '"' || c == '{' || c == '}'; });
      if (word != "exec" && word != "$@") words.push_back(word);
    }
    if (words.empty() || words == ScriptWords{"set", "-e"}) continue;
    const bool is_plain = std::ranges::all_of(words.begin() + 1, words.end(), [](const auto& word) {
      return word.find_first_of("$`'|&;<>(*") == std::string::npos;
    });
    if (!is_plain || (words[0] != "$RUN" && !words[0].starts_with("./default-"))) return {};
    calls.emplace_back(words.begin() + 1, words.end());
  }
  return calls;
}

}  // namespace

std::string read_script(const fs::path& script) {
  return without_cr_before_lf(decode_text(read_file(script, kMiB), script));
}

bool builds_as_usual(const fs::path& script) {
  const auto calls = default_calls(script);
  if (!calls || calls->size() != 1) return false;
  const ScriptWords& words = calls->front();
  for (size_t i = 0; i < words.size(); i += 2) {
    if (words[i] != "--experimental" && words[i] != "--api-level") return false;
  }
  return true;
}

bool take_run_script(const fs::path& script, bool for_art, Case& read) {
  const auto calls = default_calls(script);
  if (!calls || calls->size() != 1) return false;
  const ScriptWords& words = calls->front();
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& flag = words[i];
    // The gate chooses the tier.
    if (flag == "--jit" || flag == "--baseline" || flag == "--debuggable" ||
        flag == "--no-prebuild" || flag == "--no-app-image") {
      continue;
    }
    if (++i == words.size()) return false;
    const std::string& value = words[i];
    if (flag == "--args") {
      read.program_args.push_back(value);
    } else if (flag != "-Xcompiler-option" &&
               (flag != "--runtime-option" || !take_runtime_option(value, for_art, read))) {
      return false;
    }
  }
  return true;
}

bool take_runtime_option(const std::string& option, bool for_art, Case& read) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto start) { return option.starts_with(start); });
  };
  if (is_one_of({"-Xjit", "-Xusejit", "-Xps-"})) return true;
  if (is_one_of({"-Xmethod-trace", "-Xzygote", "-agent", "-Xplugin"})) return false;
  if (!for_art && !is_one_of({"-D", "-Xmx", "-Xms", "-Xss"})) return false;
  read.vm_options.push_back(option);
  return true;
}

bool looks_at_statuses(const fs::path& script) {
  constexpr auto kSigns = std::to_array<std::string_view>({"$?", "${?}", "||", "&&", "PIPESTATUS"});
  constexpr auto kKeywords = std::to_array<std::string_view>({"if", "!", "while", "until", "exit"});
  const std::string text = read_script(script);
  for (const std::string_view line : split(text, '\n')) {
    std::istringstream stream{std::string(line)};
    for (std::string word; stream >> word && !word.starts_with('#');) {
      const auto has = [&](std::string_view sign) { return word.find(sign) != std::string::npos; };
      if (std::ranges::any_of(kSigns, has) || std::ranges::count(kKeywords, word) > 0) return true;
    }
  }
  return false;
}

}  // namespace deoptcheck
