#pragma once

#include "harness/worker/inspect/reading.h"
#include "harness/worker/trial/compiled_body.h"

namespace deoptcheck {

// A difference from the interpreter counts only if the interpreter does the same each time, and the
// compiled code differs again.
struct SecondLook {
  std::function<void()> interpret;  // once more, and notes what is unsteady
  std::function<bool()> still_differs;
  std::function<bool()> differs_again = {};  // compiled; with none, once is enough

  bool confirms(CompiledBody& body) const;
};

// Tells the runner which values were not compared.
void report_unsteady(const UnsteadyValues& unsteady, Trial& trial);

}  // namespace deoptcheck
