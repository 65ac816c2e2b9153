#include "jni/jitdump/jitdump_tiers.h"

#include <dlfcn.h>

#include <cstring>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>

namespace deoptcheck::shim {
namespace {

template <typename T>
T vm_value_at(uintptr_t address) {
  T value;
  std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value;
}

// gHotSpotVMStructs and gHotSpotVMTypes. What they lack is a std::out_of_range.
class VmLayoutTables {
 public:
  explicit VmLayoutTables(void* library) : library_(library) {}

  // For a static field, its address; 0 if there is none.
  uintptr_t address_of(std::string_view type, std::string_view field) const {
    const uintptr_t entry = find_field(type, field);
    return entry == 0 ? 0 : column<uintptr_t>(entry, "StructEntryAddressOffset");
  }

  // In the first of the types that has the field.
  size_t offset_of(std::initializer_list<std::string_view> types, std::string_view field) const {
    for (const std::string_view type : types) {
      const uintptr_t entry = find_field(type, field);
      if (entry != 0) return column<uint64_t>(entry, "StructEntryOffsetOffset");
    }
    throw std::out_of_range(std::string(field));
  }

  size_t size_of(std::string_view type) const {
    const auto stride = exported<uint64_t>("TypeEntryArrayStride");
    for (auto entry = exported<uintptr_t>("Types");; entry += stride) {
      const auto* name = column<const char*>(entry, "TypeEntryTypeNameOffset");
      if (name == nullptr) throw std::out_of_range(std::string(type));
      if (name == type) return column<uint64_t>(entry, "TypeEntrySizeOffset");
    }
  }

 private:
  template <typename T>
  T exported(const std::string& name) const {
    const void* symbol = ::dlsym(library_, ("gHotSpotVM" + name).c_str());
    if (symbol == nullptr) throw std::out_of_range(name);
    return vm_value_at<T>(reinterpret_cast<uintptr_t>(symbol));
  }

  template <typename T>
  T column(uintptr_t entry, const std::string& offset_name) const {
    return vm_value_at<T>(entry + exported<uint64_t>(offset_name));
  }

  uintptr_t find_field(std::string_view type, std::string_view field) const {
    const auto stride = exported<uint64_t>("StructEntryArrayStride");
    const auto type_name = exported<uint64_t>("StructEntryTypeNameOffset");
    const auto field_name = exported<uint64_t>("StructEntryFieldNameOffset");
    for (auto entry = exported<uintptr_t>("Structs");; entry += stride) {
      const auto* name = vm_value_at<const char*>(entry + type_name);
      if (name == nullptr) return 0;
      if (name == type && vm_value_at<const char*>(entry + field_name) == field) return entry;
    }
  }

  void* library_;
};

}  // namespace

std::optional<HotSpotTiers> HotSpotTiers::for_vm_at(const void* address_in_vm_library) {
  Dl_info place{};
  if (::dladdr(address_in_vm_library, &place) == 0) return {};
  const std::unique_ptr<void, int (*)(void*)> library(
      ::dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD), ::dlclose);
  if (!library) return {};
  try {
    const VmLayoutTables tables(library.get());
    HotSpotTiers tiers;
    tiers.single_heap_ = tables.address_of("CodeCache", "_heap");
    tiers.heap_array_ = tables.address_of("CodeCache", "_heaps");
    if (tiers.single_heap_ == 0 && tiers.heap_array_ == 0) return {};
    tiers.array_length_ = tables.offset_of({"GrowableArrayBase", "GenericGrowableArray"}, "_len");
    tiers.array_data_ = tables.offset_of({"GrowableArray<int>"}, "_data");
    tiers.heap_memory_ = tables.offset_of({"CodeHeap"}, "_memory");
    tiers.heap_segment_map_ = tables.offset_of({"CodeHeap"}, "_segmap");
    tiers.heap_segment_shift_ = tables.offset_of({"CodeHeap"}, "_log2_segment_size");
    tiers.space_low_ = tables.offset_of({"VirtualSpace"}, "_low");
    tiers.space_high_ = tables.offset_of({"VirtualSpace"}, "_high");
    tiers.block_header_size_ = tables.size_of("HeapBlock");
    tiers.method_level_ = tables.offset_of({"nmethod"}, "_comp_level");
    tiers.method_entry_bci_ = tables.offset_of({"nmethod"}, "_entry_bci");
    return tiers;
  } catch (const std::out_of_range&) {
    return {};
  }
}

// A heap is cut into segments. Its map has a byte for each: how many to go back towards the start
// of the block, which is the method's header.
uintptr_t HotSpotTiers::method_in_heap(uintptr_t heap, uintptr_t code) const {
  constexpr uint8_t kFree = 0xFF;
  const auto low = vm_value_at<uintptr_t>(heap + heap_memory_ + space_low_);
  if (code < low || code >= vm_value_at<uintptr_t>(heap + heap_memory_ + space_high_)) return 0;
  const auto map = vm_value_at<uintptr_t>(heap + heap_segment_map_ + space_low_);
  const int shift = vm_value_at<int>(heap + heap_segment_shift_);
  size_t segment = (code - low) >> shift;
  while (const auto back = vm_value_at<uint8_t>(map + segment)) {
    if (back == kFree || back > segment) return 0;
    segment -= back;
  }
  return low + (segment << shift) + block_header_size_;
}

uintptr_t HotSpotTiers::method_at(uintptr_t code) const {
  if (single_heap_ != 0) return method_in_heap(vm_value_at<uintptr_t>(single_heap_), code);
  const auto array = vm_value_at<uintptr_t>(heap_array_);
  const auto* heaps = vm_value_at<const uintptr_t*>(array + array_data_);
  for (int i = 0; i < vm_value_at<int>(array + array_length_); ++i) {
    if (const uintptr_t method = method_in_heap(heaps[i], code)) return method;
  }
  return 0;
}

std::optional<Compilation> HotSpotTiers::compilation_at(const void* code) const {
  constexpr int kNormalEntry = -1;
  const uintptr_t method = method_at(reinterpret_cast<uintptr_t>(code));
  if (method == 0) return {};
  // An int in older VMs and a byte in newer ones: on a little-endian machine, the same first byte.
  const int level = vm_value_at<uint8_t>(method + method_level_);
  if (level < 1 || level > 4) return {};
  return Compilation{level, vm_value_at<int>(method + method_entry_bci_) != kNormalEntry};
}

}  // namespace deoptcheck::shim
