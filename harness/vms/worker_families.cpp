#include <array>

#include "harness/vms/art/worker/art_vm.h"
#include "harness/vms/hotspot/worker/hotspot_vm.h"

namespace deoptcheck {

std::span<const VmMaker> vm_makers() {
  static constexpr auto kMakers = std::to_array<VmMaker>({
      {"hotspot", [] {}, create_hotspot_vm},
      {"art", prepare_process_for_art, create_art_vm},
  });
  return kMakers;
}

}  // namespace deoptcheck
