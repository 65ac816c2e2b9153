#pragma once

#include "harness/host/build/case_builder.h"
#include "harness/model/outcome.h"
#include "harness/model/value.h"

namespace deoptcheck {

// A check, or a program's main, whose method has been found and whose values have been read.
struct PreparedCheck {
  std::string name;  // as in sum(10)
  Entry entry;
  std::vector<Value> args;
  std::vector<std::vector<Value>> warmups;
  std::optional<Outcome> expected;  // its result or its exception; the interpreter decides the rest
  Tuning tuning;
};

struct PreparedCase {
  Case source;
  BuiltCase built;
  std::vector<PreparedCheck> checks;
  int64_t toggling_checks = 0;  // that may reach Deopt.here(), or start tracing
};

// Throws InputError if the case does not fit the classes that were built from it.
PreparedCase prepare(Case source, BuiltCase built);

}  // namespace deoptcheck
