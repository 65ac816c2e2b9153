#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "support/text.h"

namespace deoptcheck {

// kTiered leaves the choice of tier to the VM.
enum class Tier { kInterpreter, kBaseline, kOptimized, kOsr, kAot, kTiered };
enum class Trigger { kAround, kInside, kSweep, kAsync, kTrap, kSpeculate, kDebugger, kStress };
// How `speculate` brought a trap about.
enum class Forcing { kProfile, kBranch, kArguments };
enum class Verdict { kPass, kFail, kCrash, kTimeout, kUnproven, kSkipped, kError };

// The names in files and on the command line, in the order of the enumerators.
template <typename Kind>
constexpr auto kNames = nullptr;
template <>
inline constexpr auto kNames<Tier> = std::to_array<std::string_view>({"interpreter", "baseline",
                                                                      "optimized", "osr", "aot",
                                                                      "tiered"});
template <>
inline constexpr auto kNames<Trigger> = std::to_array<std::string_view>(
    {"around", "inside", "sweep", "async", "trap", "speculate", "debugger", "stress"});
template <>
inline constexpr auto kNames<Forcing> = std::to_array<std::string_view>({"profile", "branch",
                                                                         "arguments"});
template <>
inline constexpr auto kNames<Verdict> = std::to_array<std::string_view>({"pass", "fail", "crash",
                                                                         "timeout", "unproven",
                                                                         "skipped", "error"});

template <typename Kind>
std::string_view name_of(Kind kind) {
  return kNames<Kind>.at(static_cast<size_t>(kind));
}

template <typename Kind>
std::string_view name_of(std::optional<Kind> kind) {
  return kind ? name_of(*kind) : "";
}

// Ignores letter case and blanks around the name.
template <typename Kind>
std::optional<Kind> kind_named(std::string_view name) {
  for (size_t i = 0; i < kNames<Kind>.size(); ++i) {
    if (kNames<Kind>[i] == name) return static_cast<Kind>(i);
  }
  const std::string wanted = lowercase(trim(name));
  for (size_t i = 0; i < kNames<Kind>.size(); ++i) {
    if (lowercase(kNames<Kind>[i]) == wanted) return static_cast<Kind>(i);
  }
  return std::nullopt;
}

// Whether the verdict blames the VM.
constexpr bool is_red(Verdict verdict) {
  switch (verdict) {
    case Verdict::kFail:
    case Verdict::kCrash:
    case Verdict::kTimeout:
    case Verdict::kUnproven:
      return true;
    case Verdict::kPass:
    case Verdict::kSkipped:
    case Verdict::kError:
      return false;
  }
  return true;
}

}  // namespace deoptcheck
