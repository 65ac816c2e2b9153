#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace deoptcheck::profile::code {

// Where a VM's time goes: the tiers of the program's own code, then the work around them.
enum class Tier : uint8_t {
  kInterpreter,
  kBaseline,
  kOptimized,
  kCompiled,  // by a JIT that does not say at which tier
  kAheadOfTime,
  kStubs,
  kDeoptimizer,
  kGc,
  kCompiler,
  kRuntime,
  kNative,
  kKernel,
  kUnknown,
};
constexpr size_t kTierCount = static_cast<size_t>(Tier::kUnknown) + 1;

std::string_view name_of(Tier tier);

// Whether V8 gave generated code this name.
bool is_v8_name(std::string_view name);

Tier tier_of_generated_code(std::string_view name);
Tier tier_of_native_code(std::string_view name, std::string_view file);

// A VM's compiler and GC threads are known by their names. kUnknown for any other thread.
Tier tier_of_thread(std::string_view name);

}  // namespace deoptcheck::profile::code
