#pragma once

#include <functional>
#include <thread>

namespace deoptcheck::runner {

// Calls a function about once a second, on a thread of its own, for as long as it lives.
class Ticker {
 public:
  explicit Ticker(std::function<void()> tick);

 private:
  std::jthread thread_;
};

}  // namespace deoptcheck::runner
