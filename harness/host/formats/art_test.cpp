#include "harness/host/formats/art_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/host/formats/art_scripts.h"
#include "harness/host/formats/folders.h"
#include "harness/host/formats/program.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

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
  return std::ranges::any_of(read.source_layers, [&](const std::vector<fs::path>& layer) {
    return std::ranges::any_of(layer, has);
  });
}

// A class that only smali defines, and that the Java sources name.
std::string needed_smali_class(const Case& read) {
  for (const fs::path& file : read.smali_files) {
    const std::string text = read_file(file, kMaxTestFileBytes);
    const size_t end = text.find(';', text.find(".class "));
    if (end == std::string::npos) continue;
    const size_t before = text.find_last_of(" /", end);
    const size_t start = before + (text[before] == ' ' ? 2 : 1);
    if (start >= end) continue;
    std::string name = text.substr(start, end - start);
    const bool has_twin = any_source_has(read, "class " + name) ||
                          any_source_has(read, "interface " + name) ||
                          any_source_has(read, ".class public " + name) ||
                          has_entry(read.path / "jasmin" / (name + ".j"));
    if (!has_twin && (name == "Main" || any_source_has(read, name))) return name;
  }
  return "";
}

// Some tests allow for a VM that lacks the class. ART's list then says whether they pass there.
bool may_do_without_smali(const Case& read) {
  const auto is_in_source = [&](const char* sign) { return any_source_has(read, sign); };
  return has_entry(art_known_failures_of(read.path)) &&
         std::ranges::any_of(std::array{"\"Dalvik", "catch (Exception", "catch (Throwable",
                                        "catch (ClassNotFoundException"},
                             is_in_source);
}

std::string why_unbuildable(const Case& read, bool for_art) {
  if (std::string unknown = unknown_entry_of(read.path); !unknown.empty()) return unknown;
  if (has_entry(read.path / "build") && !builds_as_usual(read.path / "build")) {
    return "it has a build script of its own, which is not run";
  }
  // A script may make other sources for a JVM.
  if (for_art || has_entry(read.path / "generate-sources")) return "";
  if (const std::string name = needed_smali_class(read);
      !name.empty() && !may_do_without_smali(read)) {
    return fmt::format("it needs ART, for the smali class {}", name);
  }
  const bool has_main =
      any_source_has(read, "class Main") || any_source_has(read, ".class public Main");
  return !has_main && fs::is_directory(read.path / "src-art") ? "it needs ART, for src-art" : "";
}

}  // namespace

bool is_art_test(const fs::path& path) {
  const auto is_there = [&](const char* name) { return has_entry(path / name); };
  return is_there("info.txt") &&
         std::ranges::any_of(
             std::array{"expected-stdout.txt", "expected-stderr.txt", "expected.txt", "src",
                        "src-art", "smali", "jasmin", "build", "build.py"},
             is_there);
}

std::string art_test_name(const fs::path& directory) {
  return (fs::absolute(directory) / "").lexically_normal().parent_path().filename();
}

fs::path art_known_failures_of(const fs::path& directory) {
  return (fs::absolute(directory) / "../knownfailures.json").lexically_normal();
}

void read_art_sources(Case& read, bool for_art) {
  read_source_folders(read, for_art);
  read.is_art_test = read.needs_staging = true;
  read.unsupported = why_unbuildable(read, for_art);
  read_test_metadata(read, for_art);
}

void read_art_test(Case& read, bool for_art) {
  read_art_sources(read, for_art);
  read_expected_output(read);
  read.program_args = {"arttestd"};
  // As in run-test. Tests that fill the heap count on it.
  if (!for_art) read.vm_options = {"-Xmx256m"};
  std::set<std::string> art = {"host", "jit", "debuggable", "no-prebuild"};
  // The gate starts no trace of its own in a test that starts one.
  if (!any_source_has(read, "startMethodTracing")) art.insert("trace");
  const std::string listed =
      art_known_failure(art_known_failures_of(read.path), art_test_name(read.path),
                        for_art ? art : std::set<std::string>{"jvm"});
  if (!listed.empty()) read.unsupported = listed;
  if (read.unsupported.empty() && has_entry(read.path / "run") &&
      !take_run_script(read.path / "run", for_art, read)) {
    read.unsupported = "it has a run script of its own, which only run-test follows";
  }

  if (has_entry(read.path / "check")) {
    leave_output_to_interpreter(read);
  } else if (!read.expected_stdout && has_entry(read.path / "expected.txt")) {
    read.expected_stdout_file.clear();
    if (any_source_has(read, "System.err") || any_source_has(read, "printStackTrace")) return;
    read.expected_stdout_file = read.path / "expected.txt";
    read.expected_stdout = read_expected_file(read.expected_stdout_file);
  }
}

}  // namespace deoptcheck
