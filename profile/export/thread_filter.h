#pragma once

#include <span>
#include <string>
#include <vector>

#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

// Chooses threads by id, by name or by a glob of names. With no pattern, it accepts all.
class ThreadFilter {
 public:
  explicit ThreadFilter(std::vector<std::string> patterns = {}) : patterns_(std::move(patterns)) {}

  bool accepts(const ProfileThread& thread) const;
  // Says which pattern matches none of the threads, or is empty.
  std::string problem_with(std::span<const ProfileThread> threads) const;
  StackProfile apply(const StackProfile& profile) const;

 private:
  std::vector<std::string> patterns_;
};

}  // namespace deoptcheck::profile
