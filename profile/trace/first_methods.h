#pragma once

#include <algorithm>
#include <vector>

#include "profile/trace/trace_info.h"

namespace deoptcheck::profile {

// The methods of a trace's first events, which show whether it was read in the right layout.
class FirstMethods {
 public:
  void add(uint64_t method) {
    if (methods_.size() < kKept) methods_.push_back(method);
  }

  // For the end of the trace, since a method may be defined after its first event.
  bool are_all_undefined(const TraceInfo& info) const {
    return !methods_.empty() &&
           std::ranges::none_of(methods_, [&](uint64_t id) { return info.methods.contains(id); });
  }

 private:
  static constexpr size_t kKept = 64;

  std::vector<uint64_t> methods_;
};

}  // namespace deoptcheck::profile
