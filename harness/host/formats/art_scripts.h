#pragma once

// What an ART test's build and run scripts ask for, where that can be told without running them.

#include <array>

#include "harness/host/formats/case.h"

namespace deoptcheck {

constexpr auto kShellScriptsOfTests =
    std::to_array<std::string_view>({"build", "run", "check", "generate-sources", "javac_post.sh"});

// As bash can read it: without a byte order mark, or a CR before an LF. Throws InputError.
std::string read_script(const fs::path& script);

// Whether all that the build script does is choose a language level or a dex version.
bool builds_as_usual(const fs::path& script);

// Takes the arguments and options of a run script. False if the gate cannot do as it asks.
bool take_run_script(const fs::path& script, bool for_art, Case& read);

// Takes an option that a script gives the VM, unless it only steers what the gate decides. False if
// the gate cannot run with it.
bool take_runtime_option(const std::string& option, bool for_art, Case& read);

// Whether a run script has any means to act on a command's exit status.
bool looks_at_statuses(const fs::path& script);

}  // namespace deoptcheck
