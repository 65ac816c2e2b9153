#include <array>

#include "harness/vms/art/host/art_family.h"
#include "harness/vms/hotspot/host/hotspot_family.h"

namespace deoptcheck {

std::span<const VmFamily* const> vm_families() {
  static const std::array families = {&hotspot_family(), &art_family()};
  return families;
}

std::vector<std::string_view> vm_family_names() {
  std::vector<std::string_view> names;
  for (const VmFamily* family : vm_families()) names.push_back(family->name());
  return names;
}

}  // namespace deoptcheck
