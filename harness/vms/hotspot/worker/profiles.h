#pragma once

#include "harness/vms/hotspot/worker/profile_layout.h"
#include "harness/vms/hotspot/worker/white_box.h"
#include "support/fd.h"

namespace deoptcheck {

// Reaches the profiles of the HotSpot in this process, if it keeps them as this code expects.
class Profiles {
 public:
  // Looks at the profile of a known method.
  Profiles(Vm& vm, WhiteBox& white_box);

  // Why no profile can be reached. Empty if they can.
  const std::string& trouble() const { return trouble_; }
  // Null if it has none, or one that does not fit its instructions.
  std::unique_ptr<Profile> of(const VmMethod& method, const MethodInfo& info) const;

 private:
  // As many of them as there is memory for, with no risk of a fault.
  std::vector<uint64_t> read(const uint64_t* address, size_t words) const;

  WhiteBox& white_box_;
  Fd memory_;
  std::optional<ProfileLayout> layout_;
  std::string trouble_;
};

}  // namespace deoptcheck
