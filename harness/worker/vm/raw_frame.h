#pragma once

#include <jni.h>

#include <vector>

namespace deoptcheck {

// An interpreted frame, as the VM keeps it. Its objects are local references.
struct RawFrame {
  struct Slot {
    bool is_object = false;
    jobject object = nullptr;
    int64_t bits = 0;  // of a long or a double, the second of its slots has them
  };

  int bci = 0;
  std::vector<Slot> locals = {};
  std::vector<Slot> stack = {};  // without the arguments of the call that it is making
  std::vector<jobject> monitors = {};
};

}  // namespace deoptcheck
