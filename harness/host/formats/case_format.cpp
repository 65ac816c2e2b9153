#include "harness/host/formats/case_format.h"

#include <array>

#include "harness/host/formats/art_test.h"
#include "harness/host/formats/described_case.h"
#include "harness/host/formats/jtreg/test.h"
#include "harness/host/formats/program.h"

namespace deoptcheck {
namespace {

constexpr auto kCaseFormats = std::to_array<CaseFormat>({
    {"case.json", is_described_case, read_described_case},
    {"an ART test's info.txt", is_art_test, read_art_test},
    {"src/Main.java", is_program_directory, read_program_directory},
    {"a jtreg test", jtreg::is_test_file, jtreg::read_test_file},
    {"a .java, .class or .jar file with a main", is_program_file, read_program_file},
});

}  // namespace

const CaseFormat* format_of(const fs::path& path) {
  for (const CaseFormat& format : kCaseFormats) {
    if (format.recognize(path)) return &format;
  }
  return nullptr;
}

std::string signs_of_cases() {
  std::string text;
  for (const CaseFormat& format : kCaseFormats) {
    text += &format == &kCaseFormats.back() ? std::string("or ") + format.sign
                                            : std::string(format.sign) + ", ";
  }
  return text;
}

}  // namespace deoptcheck
