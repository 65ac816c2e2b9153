#pragma once

#include <functional>

#include "harness/worker/stress/hook_table.h"

namespace deoptcheck {

struct ClassHooking {
  // By its name, as in a.b.C, and by whether the boot loader defines it.
  std::function<bool(const std::string& name, bool is_of_jdk)> is_chosen;
  std::function<HookedClass(const ClassToHook& original)> hook;
  // The JDK's synchronized classes get hooks too, for traps where chosen code has inlined them.
  bool hooks_jdk_locks = false;
};

// Each chosen class gets its hooks now or as it is loaded, and is added to the table.
void hook_classes(ClassHooking hooking, HookTable& table);

}  // namespace deoptcheck
