#pragma once

#include <array>

#include "harness/host/art_tests/script_process.h"

namespace deoptcheck::run_test {

// A tool of Android's, and the variable that names it to a build script.
struct ScriptTool {
  const char* name;
  const char* variable;
};
constexpr auto kScriptTools = std::to_array<ScriptTool>({{"d8", "D8"},
                                                         {"smali", "SMALI"},
                                                         {"jasmin", "JASMIN"},
                                                         {"zipalign", "ZIPALIGN"},
                                                         {"hiddenapi", "HIDDENAPI"},
                                                         {"soong_zip", "SOONG_ZIP"}});

// Fills the place's environment as ART's build does, with files of its own in `directory`. A tool
// that is not at hand has a stand-in, which gives up. Throws UnsupportedTest if a script names a
// part of Android's source tree that is not there.
void provide_tools(ScriptPlace& place, const fs::path& directory, const fs::path& jdk,
                   const fs::path& dexer);

// Throws UnsupportedTest if a script has called a stand-in.
void require_no_stand_in(const fs::path& directory);

}  // namespace deoptcheck::run_test
