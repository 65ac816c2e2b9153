#pragma once

#include <string>
#include <vector>

#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

// For the user, about what a writer had to leave out.
using Warnings = std::vector<std::string>;

// Spells stacks out for the formats that repeat every frame in every stack. Their size grows with
// the square of the depth, so past a budget the deepest stacks lose their middle.
class StackLister {
 public:
  static constexpr uint64_t kFramesForEachNode = 256;
  static constexpr uint64_t kFramesInAnyCase = 1'000'000;

  // `listed` are the nodes whose stacks will be asked for.
  StackLister(const StackProfile& profile, std::span<const StackProfile::NodeId> listed);

  // The profile's frames, then the one that stands for those left out, if any are.
  const std::vector<Frame>& frames() const { return frames_; }
  // Indexes into frames(). The result lasts until the next call.
  std::span<const StackProfile::FrameId> innermost_first(StackProfile::NodeId node);
  const Warnings& warnings() const { return warnings_; }

 private:
  void append(StackProfile::NodeId node, uint32_t count);

  const StackProfile& profile_;
  std::vector<Frame> frames_;
  std::vector<uint32_t> depths_;
  uint32_t depth_limit_;
  // For each node, the innermost of the outer frames that a cut stack keeps.
  std::vector<StackProfile::NodeId> outer_ends_;
  std::vector<StackProfile::FrameId> stack_;
  Warnings warnings_;
};

}  // namespace deoptcheck::profile
