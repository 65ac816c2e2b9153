#include "harness/vms/hotspot/worker/profiles.h"

#include <fcntl.h>

#include "harness/vms/hotspot/worker/method_data.h"

namespace deoptcheck {

Profiles::Profiles(Vm& vm, WhiteBox& white_box)
    : white_box_(white_box), memory_(::open("/proc/self/mem", O_RDONLY | O_CLOEXEC)) {
  constexpr size_t kWordsOfKnownProfile = 512;
  const JavaClass known(current_env(), "deoptcheck/driver/KnownProfile");
  auto* id = known.static_method(
      "profiled", "(IILjava/lang/CharSequence;Ljava/lang/Object;[Ljava/lang/Object;)V");
  const VmMethod method = compilable_method(current_env(), id).value();
  // Only the interpreter counts everything exactly.
  vm.start_profiling(method, Tier::kOptimized);
  vm.discard_code(method);
  known.call("exercise");
  const uint64_t* words = white_box_.profile_of(method);
  if (words == nullptr) {
    trouble_ = "the VM does not tell where a profile is";
    return;
  }
  layout_ = learn_layout(read(words, kWordsOfKnownProfile));
  if (!layout_) trouble_ = "the profile of a known method is not laid out as expected";
}

std::unique_ptr<Profile> Profiles::of(const VmMethod& method, const MethodInfo& info) const {
  uint64_t* words = layout_ ? white_box_.profile_of(method) : nullptr;
  if (words == nullptr) return nullptr;
  const auto records = find_records(*layout_, info, [&](size_t at) {
    const std::vector<uint64_t> word = read(words + at, 1);
    return word.empty() ? std::nullopt : std::optional(word.front());
  });
  return records ? std::make_unique<MethodData>(words, *layout_, info, *records) : nullptr;
}

std::vector<uint64_t> Profiles::read(const uint64_t* address, size_t words) const {
  std::vector<uint64_t> copy(words);
  const ssize_t bytes = ::pread(memory_.get(), copy.data(), words * sizeof(uint64_t),
                                reinterpret_cast<off_t>(address));
  copy.resize(std::max<ssize_t>(bytes, 0) / sizeof(uint64_t));
  return copy;
}

}  // namespace deoptcheck
