#include <cstdio>

#include "harness/worker/trial/observers/observer.h"

namespace deoptcheck {
namespace {

class OutputObserver : public Observer {
 public:
  explicit OutputObserver(Scene& scene)
      : surroundings_(scene.surroundings),
        callers_frame_(fmt::format("\tat {}.{}(Unknown Source)\n", scene.manifest.caller_class(),
                                   scene.body.entry.name)) {
    // What the VM's start, or an earlier case, has left.
    surroundings_.out().take();
    surroundings_.err().take();
  }

  void after(JNIEnv* /*env*/, const Call& call, SeenOutcome& seen) override {
    if (call.is_quiet) return;
    std::fflush(stdout);
    seen.outcome[Channel::kStdout] = without_caller(surroundings_.out().take());
    seen.outcome[Channel::kStderr] = without_caller(surroundings_.err().take());
  }

 private:
  // The generated caller is in each stack trace that the case prints, and is no part of the case.
  std::string without_caller(std::string text) const {
    std::string kept;
    size_t start = 0;
    for (size_t at = text.find(callers_frame_); at != std::string::npos;
         at = text.find(callers_frame_, start)) {
      kept.append(text, start, at - start);
      start = at + callers_frame_.size();
    }
    return start == 0 ? std::move(text) : kept.append(text, start);
  }

  Surroundings& surroundings_;
  std::string callers_frame_;
};

}  // namespace

std::unique_ptr<Observer> observe_output(Scene& scene) {
  return std::make_unique<OutputObserver>(scene);
}

}  // namespace deoptcheck
