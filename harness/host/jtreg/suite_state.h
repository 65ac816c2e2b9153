#pragma once

#include <future>

#include "harness/host/jtreg/test_classes.h"
#include "harness/host/jtreg/vm_properties.h"

namespace deoptcheck::jtreg {

// What the runs of a gate's jtreg tests share. Each part is made once, by the first thread that
// needs it, and throws for all what it threw for that one.
class SuiteState {
 public:
  explicit SuiteState(CaseBuilder& builder) : builder_(builder) {}

  const Layout& layout() const { return builder_.layout(); }

  const VmProperties& properties(const VmConfig& vm, const fs::path& root) {
    return once(properties_, {&vm, root}, [&] { return VmProperties(builder_, vm, root); });
  }

  const std::set<std::string>& modules(const VmConfig& vm) {
    return once(modules_, &vm, [&] { return modules_of(vm); });
  }

  const TestClasses& classes(const VmConfig& vm, const Test& test, const Action& action) {
    const std::vector<Action> steps = build_steps(test, action);
    return once(classes_, {&test, steps.size()},
                [&] { return build_classes(builder_, vm, test, steps); });
  }

 private:
  template <typename Key, typename Value, typename Make>
  const Value& once(std::map<Key, std::shared_future<Value>>& made, const Key& key, Make make) {
    std::unique_lock lock(mutex_);
    std::shared_future<Value>& part = made[key];
    if (!part.valid()) part = std::async(std::launch::deferred, make);
    const std::shared_future<Value> own = part;
    lock.unlock();
    return own.get();
  }

  CaseBuilder& builder_;
  std::mutex mutex_;
  std::map<std::pair<const VmConfig*, fs::path>, std::shared_future<VmProperties>> properties_;
  std::map<const VmConfig*, std::shared_future<std::set<std::string>>> modules_;
  // A test is read once for each VM.
  std::map<std::pair<const Test*, size_t>, std::shared_future<TestClasses>> classes_;
};

}  // namespace deoptcheck::jtreg
