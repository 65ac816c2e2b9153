#include "harness/host/formats/case_reader.h"

#include <fmt/format.h>

#include "harness/host/formats/case_format.h"
#include "support/error.h"

namespace deoptcheck {

Case read_case(const CaseLocation& location, bool for_art) {
  if (!location.problem.empty()) throw InputError(location.problem);
  Case read;
  read.name = location.name;
  read.path = location.path;
  try {
    if (const CaseFormat* format = format_of(read.path)) {
      format->read(read, for_art);
      return read;
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
  }
  if (has_entry(read.path / "src")) {
    throw InputError(read.path.string() + ": has src/, but neither case.json nor src/Main.java");
  }
  throw InputError(
      fmt::format("{}: no case is there: expected {}", read.path.string(), signs_of_cases()));
}

}  // namespace deoptcheck
