#pragma once

#include "harness/worker/inspect/frame_watch.h"
#include "harness/worker/trial/compiled_body.h"

namespace deoptcheck {

// Compares the frames that tracing has deoptimized with the interpreter's at the same visit.
class FrameCheck {
 public:
  // The case's classes have been loaded, and are not yet compiled.
  FrameCheck(Trial& trial, std::set<Visit> visits);

  // As Trial::fire does, at one of those visits. A wrong value ends the trial.
  Testimony fire(CompiledBody& body, const Visit& visit);

 private:
  std::map<Visit, Reading> interpret();
  Testimony fire_and_read(const Visit& visit);
  std::optional<WrongValue> difference(const Visit& visit, const Reading& actual);
  bool confirm(CompiledBody& body, const Visit& visit, bool may_fire_again,
               std::vector<Deopt> deopts);

  Trial& trial_;
  FrameWatch watch_;
  std::set<Visit> visits_;
  std::map<Visit, Reading> expected_;
  UnsteadyValues unsteady_;
};

}  // namespace deoptcheck
