#include "support/precious_files.h"

#include <algorithm>
#include <initializer_list>

#include "support/text.h"

namespace deoptcheck {
namespace {

using namespace std::string_view_literals;
using Words = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view text, Words words) {
  return std::ranges::find(words, text) != words.end();
}

bool starts_with_one_of(std::string_view text, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return text.starts_with(word); });
}

std::string_view kind_by_name(const fs::path& file) {
  const std::string extension = lowercase(file.extension().string());
  const std::string name = file.filename().string();
  if (is_one_of(extension, {".java", ".smali", ".j", ".jasm", ".jcod", ".kt", ".kts", ".scala",
                            ".groovy", ".clj", ".feature"}) ||
      is_one_of(extension, {".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".s", ".ad", ".rs",
                            ".go", ".js", ".cjs", ".mjs", ".ts", ".py", ".sh"})) {
    return "a source file";
  }
  if (is_one_of(extension, {".gradle", ".cmake", ".mk", ".gmk", ".bp"}) ||
      is_one_of(name, {"pom.xml", "build.xml", "Makefile", "CMakeLists.txt", "package.json"})) {
    return "a build file";
  }
  if (is_one_of(extension, {".jar", ".class", ".dex", ".apk"})) return "a program";
  if (is_one_of(extension, {".ll", ".map"})) return "a log of generated code";
  if (is_one_of(name,
                {"case.json", "info.txt", "expected.txt", "expected-stdout.txt",
                 "expected-stderr.txt", "knownfailures.json", "TEST.ROOT", "TEST.properties"})) {
    return "a part of a test";
  }
  return {};
}

std::string_view kind_by_content(const fs::path& file, std::string_view head, OutputFormat format) {
  if (starts_with_one_of(head, {"\177ELF", "\xCA\xFE\xBA\xBE", "PK\3\4", "dex\n", "#!"})) {
    return "a program";
  }
  if (head.starts_with("PERFILE2")) {
    return format == OutputFormat::kPerfRecording ? "" : "a recording";
  }
  if (starts_with_one_of(head, {"JAVA PROFILE 1.0.1\0"sv, "JAVA PROFILE 1.0.2\0"sv,
                                "JAVA PROFILE 1.0.3\0"sv, "FLR\0"sv, "SIMPLEPERF"})) {
    return "a recording";
  }
  if (starts_with_one_of(head, {"JAVA PROFILE", "THREAD START (obj="})) {
    return format == OutputFormat::kHprofText ? "" : "an hprof report";
  }
  if (head.starts_with("DTiJ")) return "a log of generated code";
  if (starts_with_one_of(head, {"*version", "SLOW"}) || file.string().ends_with(".trace.gz")) {
    return format == OutputFormat::kMethodTrace ? "" : "a method trace";
  }
  const size_t start = head.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  if (start == head.npos || head[start] != '{') return {};
  const std::string_view first_keys = head.substr(0, head.find_first_of("{[", start + 1));
  if (!is_report(head) && first_keys.find("\"knownFailures\"") != head.npos) {
    return "a list of known failures";
  }
  return format == OutputFormat::kJson ? "" : "a JSON file";
}

}  // namespace

std::string_view precious_kind(const fs::path& file, std::string_view head, OutputFormat format) {
  const std::string_view kind = kind_by_name(file);
  return kind.empty() ? kind_by_content(file, head, format) : kind;
}

bool is_report(std::string_view head) {
  constexpr size_t kTitleBytes = 1024;
  const std::string_view title = head.substr(0, kTitleBytes);
  return std::ranges::any_of(Words{"\n  \"allowUnproven\": ", "<testsuites name=\"deoptcheck",
                                   "<title>deoptcheck", "## deoptcheck"},
                             [&](std::string_view mark) { return title.find(mark) != title.npos; });
}

}  // namespace deoptcheck
