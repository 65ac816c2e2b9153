#pragma once

#include <cstdint>

namespace deoptcheck::profile {

enum class CallEnd : uint8_t { kReturn, kUnwind, kNoExit };

// Hears a trace's calls. Within each thread they are balanced, nested and in the order of time.
class CallListener {
 public:
  struct Call {
    uint32_t thread;
    uint64_t method;
    uint64_t start;
  };

  virtual ~CallListener() = default;
  virtual void enter(const Call& call) = 0;
  // `self` is the part of the call's time that it spent in no recorded callee.
  virtual void leave(const Call& call, uint64_t end, uint64_t self, CallEnd how) = 0;
};

}  // namespace deoptcheck::profile
