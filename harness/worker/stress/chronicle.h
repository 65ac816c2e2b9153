#pragma once

#include <atomic>
#include <functional>

#include "harness/model/deopt_record.h"
#include "harness/worker/stress/hook_table.h"

namespace deoptcheck {

// Makes news of what the VM says about the stressed methods, and keeps their state up to date.
class Chronicle {
 public:
  Chronicle(HookTable& table, std::function<void(const StressNews&)> tell)
      : table_(table), tell_(std::move(tell)) {}

  // Gives the method, or null if it is not chosen.
  StressedMethod* add_code(const std::string& method, Tier tier);
  // False if the frame held no chosen method.
  bool add_deopt(const DeoptRecord& record, std::string_view evidence);

  // Any thread may ask.
  bool has_proof() const { return has_proof_; }
  StressNews& news() { return news_; }
  void tell();

 private:
  HookTable& table_;
  std::function<void(const StressNews&)> tell_;
  StressNews news_;
  std::atomic<bool> has_proof_ = false;
};

}  // namespace deoptcheck
