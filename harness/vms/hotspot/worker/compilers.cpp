#include "harness/vms/hotspot/worker/compilers.h"

#include <algorithm>

namespace deoptcheck {

Compilers::Compilers(WhiteBox& white_box, std::string_view vm_name, int release,
                     std::vector<std::string> options)
    : options_(std::move(options)),
      release_(release),
      is_zero_(vm_name.find("Zero") != std::string_view::npos),
      is_server_(vm_name.find("Server") != std::string_view::npos),
      is_built_with_c1_(white_box.boolean_flag("C1ProfileCalls").has_value()),
      uses_compiler_(white_box.boolean_flag("UseCompiler").value_or(false)),
      is_tiered_(white_box.boolean_flag("TieredCompilation").value_or(false)),
      is_high_only_(white_box.string_flag("CompilationMode") == "high-only"),
      reaches_c2_(!is_tiered_ ||
                  white_box.number_flag("TieredStopAtLevel").value_or(kC2Level) >= kC2Level),
      uses_osr_(white_box.boolean_flag("UseOnStackReplacement").value_or(false)) {}

std::optional<Refusal> Compilers::lack(Tier tier) const {
  if (tier == Tier::kInterpreter) return std::nullopt;
  if (tier == Tier::kAot) return Refusal{Reason::kVmLacks, "HotSpot has no ahead-of-time code"};
  if (is_zero_) return Refusal{Reason::kVmLacks, "the VM has no JIT compiler"};
  if (!uses_compiler_ || (is_high_only_ && !reaches_c2_))
    return turned_off("JIT compiler",
                      {"-Xint", "UseCompiler", "TieredStopAtLevel", "java.compiler"});
  if (tier == Tier::kTiered) return std::nullopt;
  if (tier == Tier::kBaseline) {
    if ((is_tiered_ && !is_high_only_) || !is_server_) return std::nullopt;
    if (!is_built_with_c1_)
      return Refusal{Reason::kVmLacks, "the VM has no baseline compiler (C1)"};
    return turned_off("baseline compiler (C1)",
                      {"TieredCompilation", "CompilationMode", "AggressiveHeap"});
  }
  if (!is_server_) return Refusal{Reason::kVmLacks, "the VM has no optimizing compiler (C2)"};
  if (!reaches_c2_)
    return turned_off("optimizing compiler (C2)",
                      {"TieredStopAtLevel", "CompilationMode", "NeverActAsServer"});
  if (tier == Tier::kOptimized) return std::nullopt;
  if (!uses_osr_)
    return turned_off("on-stack replacement", {"UseOnStackReplacement", "UseLoopCounter"});
  if (is_tiered_ || release_ >= 17) return std::nullopt;
  return Refusal{Reason::kVmLacks, "before JDK 17, OSR can be forced only with tiered compilation"};
}

Refusal Compilers::turned_off(const char* what,
                              std::initializer_list<std::string_view> flags) const {
  const auto is_given = [&](std::string_view flag) {
    return std::ranges::any_of(options_, [&](const std::string& option) {
      return option.find(flag) != std::string::npos;
    });
  };
  if (std::ranges::any_of(flags, is_given) || is_given("-XX:Flags=") ||
      is_given("-XX:VMOptionsFile=")) {
    return {Reason::kRuledOut, fmt::format("the VM has no {}", what)};
  }
  return {
      Reason::kJitOff,
      fmt::format(
          "the VM's {} is off, though no --vm-option asked for that: look at JAVA_TOOL_OPTIONS, "
          "_JAVA_OPTIONS and how the VM was built",
          what)};
}

}  // namespace deoptcheck
