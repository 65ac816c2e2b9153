#include "harness/host/formats/jtreg/main_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/numbers.h"

namespace deoptcheck::jtreg {
namespace {

constexpr auto kOptionsWithAWord = std::to_array<std::string_view>(
    {"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path",
     "--add-modules", "--limit-modules", "--add-exports", "--add-opens", "--add-reads",
     "--patch-module", "--enable-native-access"});

}  // namespace

MainWords main_words_of(const Action& action, const fs::path& file) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError(
        fmt::format("{}:{}: @run {} {}", file.string(), action.line, action.kind, cause));
  };
  MainWords read;
  auto word = action.words.begin();
  for (; word != action.words.end() && (word->starts_with('-') || word->starts_with("${test.vm."));
       ++word) {
    read.options.push_back(*word);
    if (std::ranges::count(kOptionsWithAWord, *word) > 0 && word + 1 != action.words.end())
      read.options.push_back(*++word);
  }
  if (word == action.words.end()) refuse("names no class");
  read.main_class = *word;
  read.arguments.assign(word + 1, action.words.end());
  if (const auto timeout = action.options.find("timeout"); timeout != action.options.end()) {
    const int seconds = parse_whole<int>(timeout->second).value_or(-1);
    if (seconds < 0)
      refuse(fmt::format("has the timeout \"{}\", which is no number of seconds", timeout->second));
    read.timeout_seconds = seconds;
  }
  return read;
}

}  // namespace deoptcheck::jtreg
