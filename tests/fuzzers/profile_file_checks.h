#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "profile/trace/conversions.h"
#include "profile/trace/report.h"
#include "support/error.h"

namespace deoptcheck::profile {

// The path of a file in memory that holds `bytes` until the next call.
inline fs::path memory_file(std::string_view bytes) {
  static Fd file;
  file.reset(memfd_create("fuzzed", MFD_CLOEXEC));
  if (!file || !write_all(file.get(), bytes)) std::abort();
  return "/proc/self/fd/" + std::to_string(file.get());
}

// Reads the bytes and writes one of the outputs. Anything but a result or an InputError is a
// finding, and so is JSON that does not parse.
inline void check_profile_file(std::string_view bytes) {
  // The input's size chooses, so that all of its bytes go to the reader and a real file is a seed.
  const size_t choice = bytes.size() % (conversions().size() + 4);
  std::string output;
  const Sink out = [&](std::string_view piece) { output += piece; };
  bool is_json = false;
  try {
    const ProfileFile file(memory_file(bytes));
    if (choice < conversions().size()) {
      conversions()[choice].write(file, out);
      is_json = conversions()[choice].format == "chrome";
    } else {
      is_json = (choice & 1) != 0;
      const Report report(file, {.tree = (choice & 2) != 0});
      (is_json ? write_json_report : write_text_report)(report, out);
    }
  } catch (const InputError&) {
    return;
  }
  if (is_json && !nlohmann::json::accept(output)) std::abort();
}

}  // namespace deoptcheck::profile
