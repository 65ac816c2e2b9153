#pragma once

#include <jni.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "harness/model/stress.h"

namespace deoptcheck {

// A method of a stressed class. All but its hooks belongs to the one thread that is in the harness.
struct StressedMethod {
  HookedMethod hooks;
  std::string source_file;
  bool is_chosen = true;   // otherwise it counts only as a part of chosen code
  jmethodID id = nullptr;  // once it has polled
  bool has_code = false;   // its own, or inlined
  bool has_optimized_code = false;
  bool is_proven = false;
  bool is_proven_optimized = false;
  int misses = 0;  // toggles that have found it interpreted since its last code

  Scope place_of_hook(int hook) const {
    return hooks.place_of(hooks.hook_bcis.at(hook - hooks.first_hook));
  }
};

// The methods of the stressed classes. Any thread may use it.
class HookTable {
 public:
  // A class that several loaders define is there once.
  void add(HookedClass& type, bool is_chosen);

  // Each gives null if there is none.
  StressedMethod* find(const std::string& name);
  StressedMethod* holder_of(int hook);
  bool has_chosen_class() const { return has_chosen_class_; }

 private:
  std::mutex mutex_;
  std::atomic<bool> has_chosen_class_ = false;
  std::deque<StressedMethod> methods_;
  std::unordered_map<std::string, StressedMethod*> by_name_;
  std::map<int, StressedMethod*> by_first_hook_;
};

}  // namespace deoptcheck
