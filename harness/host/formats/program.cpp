#include "harness/host/formats/program.h"

#include <algorithm>
#include <array>

#include "harness/host/formats/folders.h"
#include "harness/model/outcome.h"
#include "support/error.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

std::vector<fs::path> sources_in(const fs::path& directory,
                                 std::initializer_list<const char*> folders) {
  std::vector<fs::path> all;
  for (const char* folder : folders) {
    std::ranges::move(files_below(directory / folder, {".java", ".j"}), std::back_inserter(all));
  }
  return all;
}

}  // namespace

bool is_program_directory(const fs::path& path) { return has_entry(path / "src" / "Main.java"); }

void read_program_directory(Case& read, bool for_art) {
  read_source_folders(read, for_art);
  read.entry_is_hint = true;
  read.entry_place = (read.path / "src" / "Main.java").string();
  read_expected_output(read);
}

bool is_program_file(const fs::path& path) {
  const fs::path type = path.extension();
  return (type == ".java" || type == ".class" || type == ".jar") && !is_folder(path);
}

void read_program_file(Case& read, bool /*for_art*/) {
  require_regular_file(read.path);
  read.is_program = read.entry_is_hint = true;
  read.entry_place = read.path.string();
  if (read.path.extension() != ".jar") read.entry_class = read.path.stem().string();
  if (read.path.extension() == ".java") {
    read.source_layers.push_back({read.path});
  } else if (read.path.extension() == ".class") {
    read.class_path.push_back(fs::absolute(read.path).parent_path());
  } else {
    read.class_path.push_back(read.path);
  }
}

void read_source_folders(Case& read, bool for_art) {
  read.is_program = true;
  read.entry_class = "Main";
  read.entry_place = read.path.string();
  // These may name each other's classes.
  auto first = sources_in(read.path, {"src", "src-multidex", "jasmin", "jasmin-multidex"});
  if (for_art) std::ranges::move(sources_in(read.path, {"src-art"}), std::back_inserter(first));
  for (const auto& layer : {first, sources_in(read.path, {"src2"})}) {
    if (!layer.empty()) read.source_layers.push_back(layer);
  }
  read.needs_staging = std::ranges::any_of(std::array{"src-ex", "src-ex2", "smali-ex"},
                                           [&](auto name) { return has_entry(read.path / name); });
  read.smali_files = smali_files_in(read.path);
}

std::vector<fs::path> smali_files_in(const fs::path& directory) {
  std::vector<fs::path> files = files_below(directory / "smali", {".smali"});
  std::ranges::move(files_below(directory / "smali-multidex", {".smali"}),
                    std::back_inserter(files));
  return files;
}

void require_code(const Case& read) {
  if (read.source_layers.empty() && read.class_path.empty() && read.smali_files.empty()) {
    throw InputError((read.path / "src").string() + ": no Java sources are there");
  }
}

void read_expected_output(Case& read) {
  read.expected_stdout_file = read.path / "expected-stdout.txt";
  if (has_entry(read.expected_stdout_file)) {
    read.expected_stdout = read_expected_file(read.expected_stdout_file);
  }
  if (const fs::path file = read.path / "expected-stderr.txt"; has_entry(file)) {
    read.expected_stderr = read_expected_file(file);
  }
}

void leave_output_to_interpreter(Case& read) {
  read.expected_stdout.reset();
  read.expected_stderr.reset();
  read.expected_stdout_file.clear();
}

std::string read_expected_file(const fs::path& file) {
  return decode_text(read_file(file, kMaxOutputBytes), file);
}

}  // namespace deoptcheck
