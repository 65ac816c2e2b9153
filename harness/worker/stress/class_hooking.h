#pragma once

#include <functional>

#include "harness/worker/stress/hook_table.h"

namespace deoptcheck {

struct ClassHooking {
  // By its name, as in a.b.C, and by whether the boot loader defines it.
  std::function<bool(const std::string& name, bool is_of_jdk)> is_chosen;
  std::function<HookedClass(const ClassToHook& original)> hook;
};

// From now on each chosen class gets its hooks as it is loaded, and is added to the table.
void hook_classes(ClassHooking hooking, HookTable& table);

}  // namespace deoptcheck
