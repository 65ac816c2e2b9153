#include "harness/host/formats/art_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "harness/host/formats/case_reader.h"

namespace deoptcheck {
namespace {

using Paths = std::vector<fs::path>;
using ScriptWords = std::vector<std::string>;

constexpr size_t kMaxTestFileBytes = 64 * kMiB;

Paths sources_in(const fs::path& test, std::initializer_list<const char*> folders,
                 std::initializer_list<std::string_view> extensions = {".java", ".j"}) {
  Paths all;
  for (const char* folder : folders) {
    std::ranges::move(files_below(test / folder, extensions), std::back_inserter(all));
  }
  return all;
}

// The text, where it is not the start of a longer name.
bool any_source_has(const Case& read, std::string_view text) {
  const auto has = [&](const fs::path& file) {
    const std::string source = read_file(file, kMaxTestFileBytes);
    for (size_t at = 0; (at = source.find(text, at)) != std::string::npos;) {
      at += text.size();
      if (std::isalnum(static_cast<unsigned char>(source[at])) == 0) return true;
    }
    return false;
  };
  return std::ranges::any_of(read.source_layers,
                             [&](const Paths& layer) { return std::ranges::any_of(layer, has); });
}

// The commands of a shell script that only call its default step, or nothing if it does more.
std::optional<std::vector<ScriptWords>> default_calls(const fs::path& script) {
  std::string text = decode_text(read_file(script, kMaxTestFileBytes));
  std::erase(text, '\r');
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

// These flags choose a language level or a dex version, which the usual build covers.
bool builds_as_usual(const fs::path& script) {
  const auto calls = default_calls(script);
  if (!calls || calls->size() != 1) return false;
  const ScriptWords& words = calls->front();
  for (size_t i = 0; i < words.size(); i += 2) {
    if (words[i] != "--experimental" && words[i] != "--api-level") return false;
  }
  return true;
}

// A class that only smali defines, and that the Java sources name.
std::string needed_smali_class(const Case& read) {
  for (const fs::path& file : sources_in(read.path, {"smali", "smali-multidex"}, {".smali"})) {
    const std::string text = read_file(file, kMaxTestFileBytes);
    const size_t end = text.find(';', text.find(".class "));
    if (end == std::string::npos) continue;
    const size_t before = text.find_last_of(" /", end);
    const size_t start = before + (text[before] == ' ' ? 2 : 1);
    if (start >= end) continue;
    std::string name = text.substr(start, end - start);
    const bool has_twin = any_source_has(read, "class " + name) ||
                          any_source_has(read, "interface " + name) ||
                          any_source_has(read, ".class public " + name);
    if (!has_twin && (name == "Main" || any_source_has(read, name))) return name;
  }
  return "";
}

std::string why_unbuildable(const Case& read, bool for_art) {
  if (fs::exists(read.path / "build.py")) return "it has a build.py, which is not run";
  if (fs::exists(read.path / "build") && !builds_as_usual(read.path / "build")) {
    return "it has a build script of its own, which is not run";
  }
  if (for_art) return "";
  if (const std::string name = needed_smali_class(read); !name.empty()) {
    return fmt::format("it needs ART, for the smali class {}", name);
  }
  const bool has_main =
      any_source_has(read, "class Main") || any_source_has(read, ".class public Main");
  return !has_main && fs::is_directory(read.path / "src-art") ? "it needs ART, for src-art" : "";
}

// Takes the arguments and options of a run script. False if the gate cannot do as it asks.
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
    } else if (flag == "-Xcompiler-option" || value.starts_with("-Xjit")) {
      continue;
    } else if (flag == "--runtime-option" && (for_art || value.starts_with("-D"))) {
      read.vm_options.push_back(value);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace

bool is_art_test_directory(const fs::path& directory) {
  return fs::exists(directory / "info.txt") &&
         !fs::exists(fs::symlink_status(directory / "case.json"));
}

std::string art_test_name(const fs::path& directory) {
  return (fs::absolute(directory) / "").lexically_normal().parent_path().filename();
}

fs::path art_known_failures_of(const fs::path& directory) {
  return (fs::absolute(directory) / "../knownfailures.json").lexically_normal();
}

void read_art_sources(Case& read, bool for_art) {
  read.is_program = true;
  read.is_art_test = is_art_test_directory(read.path);
  read.entry_class = "Main";
  read.entry_place = read.path.string();
  // These may name each other's classes.
  Paths first = sources_in(read.path, {"src", "src-multidex", "jasmin", "jasmin-multidex"});
  if (for_art) std::ranges::move(sources_in(read.path, {"src-art"}), std::back_inserter(first));
  for (const Paths& layer : {first, sources_in(read.path, {"src2"})}) {
    if (!layer.empty()) read.source_layers.push_back(layer);
  }
  for (const char* folder : {"src-ex", "src-ex2"}) {
    if (Paths layer = sources_in(read.path, {folder}); !layer.empty()) {
      read.extra_layers.push_back(std::move(layer));
    }
  }
  read.has_extra_jar =
      !read.extra_layers.empty() || (for_art && fs::is_directory(read.path / "smali-ex"));
  if (read.is_art_test) read.unsupported = why_unbuildable(read, for_art);
}

void read_art_expectations(Case& read, bool for_art) {
  read.program_args = {"arttestd"};
  // As in run-test. Tests that fill the heap count on it.
  if (!for_art) read.vm_options = {"-Xmx256m"};
  const std::set<std::string> art = {"host", "jit", "debuggable", "trace", "no-prebuild"};
  const std::string listed =
      art_known_failure(art_known_failures_of(read.path), art_test_name(read.path),
                        for_art ? art : std::set<std::string>{"jvm"});
  if (!listed.empty()) read.unsupported = listed;
  if (read.unsupported.empty() &&
      (fs::exists(read.path / "run.py") ||
       (fs::exists(read.path / "run") && !take_run_script(read.path / "run", for_art, read)))) {
    read.unsupported = "it has a run script of its own, which only run-test follows";
  }

  // Where stdout is not simply the expected file, the interpreter's decides.
  if (fs::exists(read.path / "check")) {
    read.expected_stdout.reset();
    read.expected_stderr.reset();
    read.expected_stdout_file.clear();
  } else if (!read.expected_stdout && fs::exists(read.path / "expected.txt")) {
    read.expected_stdout_file.clear();
    if (any_source_has(read, "System.err") || any_source_has(read, "printStackTrace")) return;
    read.expected_stdout_file = read.path / "expected.txt";
    read.expected_stdout = decode_text(read_file(read.expected_stdout_file, kMaxStdoutBytes));
  }
}

std::string need_of_libcore(const Case& source, std::string_view error) {
  if (!source.is_art_test) return "";
  for (const char* package : {"dalvik.", "libcore.", "android.", "com.android.", "sun.misc"}) {
    for (const char* phrase : {"error: package ", "location: package ", "location: class "}) {
      if (error.find(std::string(phrase) + package) == std::string_view::npos) continue;
      return fmt::format("it needs Android's library to compile: {}",
                         error.substr(0, error.find('\n')));
    }
  }
  return "";
}

}  // namespace deoptcheck
