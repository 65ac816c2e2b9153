#include "harness/worker/stress/hook_table.h"

namespace deoptcheck {

void HookTable::add(HookedClass& type, bool is_chosen) {
  if (is_chosen) has_chosen_class_ = true;
  const std::lock_guard lock(mutex_);
  for (HookedMethod& hooks : type.methods) {
    StressedMethod*& named = by_name_[hooks.name];
    if (named != nullptr && named->hooks.first_hook == hooks.first_hook) continue;
    named = &methods_.emplace_back(StressedMethod{std::move(hooks), type.source_file, is_chosen});
    if (!named->hooks.hook_bcis.empty()) by_first_hook_[named->hooks.first_hook] = named;
  }
}

StressedMethod* HookTable::find(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

StressedMethod* HookTable::holder_of(int hook) {
  const std::lock_guard lock(mutex_);
  auto after = by_first_hook_.upper_bound(hook);
  if (after == by_first_hook_.begin()) return nullptr;
  StressedMethod* method = (--after)->second;
  return hook - after->first < std::ssize(method->hooks.hook_bcis) ? method : nullptr;
}

}  // namespace deoptcheck
