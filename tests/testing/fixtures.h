#pragma once

#include "support/text.h"
#include "testing/testing.h"

namespace deoptcheck::test {

// The folder that a script in scripts/ has filled, or "" if it has not been run.
inline std::string fixture_home(const char* script) {
  const CommandOutput output = run_command({{source_dir() / "scripts" / script, "--home"}});
  return output.status.ok() ? std::string(trim(output.text)) : "";
}

}  // namespace deoptcheck::test
