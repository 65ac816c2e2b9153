#pragma once

#include "harness/host/plan/plan.h"
#include "harness/judge/dossier.h"

namespace deoptcheck {

// A worker that has made an attempt. Unless it is given back, it ends with this object.
class UsedWorker {
 public:
  virtual ~UsedWorker() = default;

  // As --target takes it. Empty for this machine.
  virtual std::string target_name() const = 0;
  virtual std::string last_trace() = 0;
  virtual VmIdentity identity() = 0;
  virtual void give_back() = 0;
};

// How the executor reaches VMs. It can be used from several threads. Each function throws
// InputError if it is the harness or the target that fails, and Cancelled.
class Workers {
 public:
  struct Made {
    Reply reply;
    bool was_alone = true;
    std::unique_ptr<UsedWorker> worker = {};
  };

  virtual ~Workers() = default;

  // Otherwise the reference interpreter is that of a trusted JDK.
  virtual bool is_own_reference(const Run& run) const = 0;
  virtual Reply rehearse(const Run& run, const Rehearsal& rehearsal) = 0;
  virtual Made attempt(const Run& run, const Approach& approach,
                       const std::vector<std::string>& more_options) = 0;
};

}  // namespace deoptcheck
