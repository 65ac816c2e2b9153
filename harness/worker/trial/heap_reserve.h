#pragma once

#include "harness/worker/vm/vm.h"

namespace deoptcheck {

// A little of the Java heap, kept from the case, so that the harness can still observe a call that
// leaves the heap full.
class HeapReserve {
 public:
  explicit HeapReserve(Vm& vm) : vm_(vm) {}

  // If there is room for it.
  void keep();
  void release() { reserve_ = {}; }
  void release_if_needed();
  // Leaves the case less room, to show what depends on how much it has.
  void take_part_for_good();
  bool was_full() const { return was_full_; }
  // Whether the heap has been full since the last time that this was asked.
  bool take_was_full();

 private:
  Vm& vm_;
  GlobalRef reserve_;
  GlobalRef ballast_;
  bool was_full_ = false;
};

}  // namespace deoptcheck
