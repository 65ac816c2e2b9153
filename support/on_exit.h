#pragma once

#include <utility>

namespace deoptcheck {

// Does something when its scope is left, by an exception too.
template <typename Action>
class OnExit {
 public:
  explicit OnExit(Action action) : action_(std::move(action)) {}
  // NOLINTNEXTLINE(bugprone-exception-escape): a process that cannot undo its work must end
  ~OnExit() { action_(); }
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;

 private:
  Action action_;
};

}  // namespace deoptcheck
