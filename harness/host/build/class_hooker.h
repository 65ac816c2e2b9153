#pragma once

#include <map>
#include <mutex>

#include "harness/host/build/builder_process.h"
#include "harness/model/stress.h"

namespace deoptcheck {

// Has a trusted JDK put the hooks of stress into classes, so that the VM under test does not work
// on its own tests. It can be used from several threads.
class ClassHooker {
 public:
  // The classes of one workload, whose hooks are numbered through.
  class Ledger {
    friend ClassHooker;
    std::map<std::string, HookedClass> by_digest_;
    int next_hook_ = 0;
  };

  ClassHooker(const Layout& layout, TrustedJdk jdk, fs::path directory,
              std::function<bool()> cancelled);

  // What a stressed VM is to define, by internal names.
  const std::map<std::string, std::string>& harness_classes();

  // A class that cannot be read gets no bytes. Throws InputError if the builder itself fails.
  HookedClass hook(const ClassToHook& original, uint64_t seed, Ledger& ledger);

 private:
  Layout layout_;
  fs::path directory_;
  std::mutex mutex_;
  // Not the one that compiles, for which a running VM would have to wait.
  BuilderProcess builder_;
  std::map<std::string, std::string> harness_classes_;
};

}  // namespace deoptcheck
