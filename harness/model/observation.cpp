#include "harness/model/observation.h"

#include <fmt/format.h>

namespace deoptcheck {

std::string describe(const Position& position) {
  switch (position.phase) {
    case Phase::kLoading:
      return "while loading the case";
    case Phase::kInterpreted:
      return fmt::format("in the interpreter, at call {}", position.call);
    case Phase::kWarmUp:
      return fmt::format("in warm-up, at call {}", position.call);
    case Phase::kCompiling:
      return "while compiling";
    case Phase::kCompiled:
      return "in compiled code, before tracing was started";
    case Phase::kTriggered:
      return position.site.empty() ? "under the trigger"
                                   : "with tracing started at " + position.site;
    case Phase::kSpeculating:
    case Phase::kDebugging:
      return position.site;
    case Phase::kRecovering:
      return "after tracing had stopped";
    case Phase::kAsItIs:
      return "in the unmodified program";
    case Phase::kOnePass:
      return "in the program's one pass";
  }
  return "";
}

std::string describe(const WrongValue& value) {
  return fmt::format("{} {} {}; the interpreter has {}, in {}", value.name,
                     value.was_rebuilt ? "was rebuilt as" : "was shown to the debugger as",
                     value.actual, value.expected, value.place);
}

}  // namespace deoptcheck
