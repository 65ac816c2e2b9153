#pragma once

#include <memory>
#include <span>

#include "harness/worker/trial/surroundings.h"
#include "harness/worker/vm/portrait.h"

namespace deoptcheck {

// What the calls of one set of loaded classes have in common.
struct Scene {
  const Body& body;
  const Manifest& manifest;
  Surroundings& surroundings;
  // If the call is the VM's only one: the case's classes that it has initialized.
  std::function<std::vector<jclass>()> launched_classes = {};
  Portraits portraits = {};
};

// One call of the body.
struct Call {
  int arguments = 0;  // an index into the body's
  std::span<const jvalue> values = {};
  jvalue result = {};
  jthrowable thrown = nullptr;
  std::optional<int> exit_status = {};
  // It has shown no sign of output or of other threads, and looking would cost more than the call.
  // What it did leave behind is found after the next call that is not quiet.
  bool is_quiet = false;
};

// Fills some of the channels of an outcome.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void before(JNIEnv* /*env*/, const Call& /*call*/) {}
  virtual void after(JNIEnv* env, const Call& call, SeenOutcome& seen) = 0;
};

std::unique_ptr<Observer> observe_arguments(Scene& scene);
std::unique_ptr<Observer> observe_ending(Scene& scene);
std::unique_ptr<Observer> observe_output(Scene& scene);
std::unique_ptr<Observer> observe_result(Scene& scene);
std::unique_ptr<Observer> observe_statics(Scene& scene);

// In the order in which they look: the case's toString() may print, and needs its static fields.
inline constexpr std::array kObservers = {observe_arguments, observe_result, observe_ending,
                                          observe_statics, observe_output};

}  // namespace deoptcheck
