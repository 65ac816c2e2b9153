#pragma once

#include <string>
#include <vector>

namespace deoptcheck {

// What goes before a program's words to run it under that script.
inline std::vector<std::string> words_of_gdb(const std::string& script) {
  return {"gdb", "-quiet", "-command", script, "--args"};
}

}  // namespace deoptcheck
