#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace deoptcheck::shim {

struct Compilation {
  int level;  // 1 to 3 are C1's, 4 is C2's
  bool is_osr;
};

// Tells how HotSpot compiled a piece of code, which JVMTI does not. It reads the VM's own data, by
// the tables of field offsets that HotSpot exports for debuggers.
class HotSpotTiers {
 public:
  // Nothing for a VM that lacks the tables, or any field that is needed.
  static std::optional<HotSpotTiers> for_vm_at(const void* address_in_vm_library);

  // The method must not be unloaded meanwhile, as it is not during its CompiledMethodLoad event.
  std::optional<Compilation> compilation_at(const void* code) const;

 private:
  uintptr_t method_at(uintptr_t code) const;
  uintptr_t method_in_heap(uintptr_t heap, uintptr_t code) const;

  // Addresses of CodeCache's statics: JDK 8 has one heap, and later ones an array of them.
  uintptr_t single_heap_ = 0;
  uintptr_t heap_array_ = 0;
  // Offsets.
  size_t array_length_ = 0;
  size_t array_data_ = 0;
  size_t heap_memory_ = 0;
  size_t heap_segment_map_ = 0;
  size_t heap_segment_shift_ = 0;
  size_t space_low_ = 0;
  size_t space_high_ = 0;
  size_t block_header_size_ = 0;
  size_t method_level_ = 0;
  size_t method_entry_bci_ = 0;
};

}  // namespace deoptcheck::shim
