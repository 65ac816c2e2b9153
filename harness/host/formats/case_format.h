#pragma once

#include "harness/host/formats/case.h"

namespace deoptcheck {

// A kind of input. Both functions may throw InputError, which becomes an error among the results.
struct CaseFormat {
  const char* sign;  // what tells it apart, for messages
  // Whether the file or directory is meant as such a case, sound or not.
  bool (*recognize)(const fs::path& path);
  // Fills in a case that has its name and path. Some folders of a test are for ART alone.
  void (*read)(Case& read, bool for_art);
};

// The first format that recognizes the path, or null.
const CaseFormat* format_of(const fs::path& path);

// The signs of all the formats, as in "case.json, src/Main.java, or a .java file".
std::string signs_of_cases();

}  // namespace deoptcheck
