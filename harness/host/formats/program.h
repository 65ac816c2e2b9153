#pragma once

// A program: a directory with src/Main.java, or a single file.

#include "harness/host/formats/case.h"

namespace deoptcheck {

bool is_program_directory(const fs::path& path);
void read_program_directory(Case& read, bool for_art);

bool is_program_file(const fs::path& path);
void read_program_file(Case& read, bool for_art);

// The parts of a program's directory, which other formats have too. Each throws InputError.

// Takes the class Main from the source folders that ART's tests use.
void read_source_folders(Case& read, bool for_art);
std::vector<fs::path> smali_files_in(const fs::path& directory);
void require_code(const Case& read);
// Takes expected-stdout.txt and expected-stderr.txt, where they are there.
void read_expected_output(Case& read);
// For a program whose output is not simply an expected file.
void leave_output_to_interpreter(Case& read);
std::string read_expected_file(const fs::path& file);

}  // namespace deoptcheck
