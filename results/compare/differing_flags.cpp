#include "results/compare/differing_flags.h"

namespace deoptcheck {

std::vector<std::string_view> differing_flags(const GateSettings& one, const GateSettings& other) {
  std::vector<std::string_view> flags;
  const auto add_if = [&](bool differs, std::string_view flag) {
    if (differs) flags.push_back(flag);
  };
  add_if(one.vm_options != other.vm_options, "--vm-option");
  add_if(one.option_sets != other.option_sets, "--option-set");
  add_if(one.compile_with.empty() != other.compile_with.empty(), "--compile-with");
  add_if(one.timeout_seconds != other.timeout_seconds, "--timeout");
  add_if(one.site_budget != other.site_budget, "--budget");
  add_if(one.sweep_group != other.sweep_group, "--sweep-group");
  add_if(one.firings != other.firings, "--firings");
  add_if(one.environment != other.environment, "JAVA_TOOL_OPTIONS or _JAVA_OPTIONS");
  return flags;
}

}  // namespace deoptcheck
