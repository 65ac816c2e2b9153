#pragma once

#include "harness/vms/hotspot/worker/white_box.h"

namespace deoptcheck {

// Which compilers a HotSpot runs with, and why it lacks the others.
class Compilers {
 public:
  // `options` are those that the command line and the case gave.
  Compilers(WhiteBox& white_box, std::string_view vm_name, int release,
            std::vector<std::string> options);

  std::optional<Refusal> lack(Tier tier) const;

 private:
  // It is ruled out if an option has one of these in it, and otherwise off though nobody asked.
  Refusal turned_off(const char* what, std::initializer_list<std::string_view> flags) const;

  std::vector<std::string> options_;
  int release_;
  bool is_zero_;
  bool is_server_;
  bool is_built_with_c1_;
  bool uses_compiler_;
  bool is_tiered_;
  bool is_high_only_;
  bool reaches_c2_;
  bool uses_osr_;
};

}  // namespace deoptcheck
