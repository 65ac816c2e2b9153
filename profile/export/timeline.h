#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

// Calls in the order of time. Threads and frames are indexes into the StackProfile that it goes
// with, and times are nanoseconds from the start.
struct Timeline {
  struct Slice {
    uint32_t thread;
    StackProfile::FrameId frame;
    uint32_t depth;
    bool unwound;
    uint64_t start;
    uint64_t duration;
  };

  struct Marker {
    uint64_t time;
    std::string text;
  };

  std::string clock;
  std::vector<Slice> slices;
  uint64_t omitted_slices = 0;  // none longer than any that is there
  std::vector<Marker> markers;
};

}  // namespace deoptcheck::profile
