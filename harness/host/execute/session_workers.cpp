#include "harness/host/execute/session_workers.h"

#include <fmt/format.h>

#include "harness/host/execute/requests.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

class LentWorker : public UsedWorker {
 public:
  LentWorker(Session& session, std::unique_ptr<Worker> worker, const void* owner)
      : session_(session), worker_(std::move(worker)), owner_(owner) {}

  std::string target_name() const override { return worker_->target().name(); }
  std::string last_trace() override { return worker_->last_trace(); }
  VmIdentity identity() override { return worker_->identity(); }
  void give_back() override { session_.give_back(std::move(worker_), owner_); }

 private:
  Session& session_;
  std::unique_ptr<Worker> worker_;
  const void* owner_;
};

// What a device with a full disk, for one, could bring about.
bool may_be_targets_doing(const Run& run, const Reply& reply) {
  const auto* observed = std::get_if<Observation>(&reply);
  return observed != nullptr &&
         (!observed->outcomes.empty() || !observed->trace_problem.empty() ||
          (observed->deopts.empty() && run.combination.tier != Tier::kInterpreter));
}

class SessionWorkers : public Workers {
 public:
  explicit SessionWorkers(Session& session) : session_(session) {}

  bool is_own_reference(const Run& run) const override {
    return session_.reference_launch(*run.vm, *run.prepared).vm_library == run.vm->install.library;
  }

  Reply rehearse(const Run& run, const Rehearsal& rehearsal) override {
    const Launch launch = launch_for(run, rehearsal, session_);
    const bool is_shared = !run.prepared->source.is_program && !rehearsal.disturbance;
    std::unique_ptr<Worker> worker =
        is_shared ? session_.take_worker(launch, nullptr) : session_.new_worker(launch);
    try {
      worker->identity();
    } catch (const InputError& error) {
      const bool has_other_stack =
          rehearsal.disturbance && rehearsal.disturbance->stack_factor != 1;
      if (!has_other_stack) throw;
      return Death{Death::Cause::kExited, error.what()};
    }
    const Request request = request_for(run, rehearsal, session_.settings());
    Reply reply = worker->run(request, 0);
    if (auto* death = std::get_if<Death>(&reply);
        death != nullptr && death->cause == Death::Cause::kHung) {
      death->message = fmt::format("one call took more than {:.0f} s", request.pace.stall_seconds);
    }
    if (is_shared) session_.give_back(std::move(worker), nullptr);
    return reply;
  }

  Made attempt(const Run& run, const Approach& approach,
               const std::vector<std::string>& more_options) override {
    Launch launch = launch_for(run, approach, session_);
    launch.options.insert(launch.options.end(), more_options.begin(), more_options.end());
    // Programs may change their VM for good, so each has workers of its own.
    const void* owner = run.prepared->source.is_program ? run.prepared.get() : nullptr;
    const bool is_fresh = approach.needs_fresh_vm || approach.calling != Calling::kRepeated;
    std::unique_ptr<Worker> worker =
        is_fresh ? session_.new_worker(launch) : session_.take_worker(launch, owner);
    const bool was_alone = worker->runs() == 0;
    const Settings& settings = session_.settings();
    Request request = request_for(run, approach, settings);
    if (auto& stress = std::get<Experiment>(request.task).stress)
      stress->classes = session_.hooker().harness_classes();
    ClassHooker::Ledger ledger;
    Reply reply = worker->run(request, settings.timeout_seconds, [&](const ClassToHook& original) {
      return session_.hooker().hook(original, request.seed, ledger);
    });
    if (may_be_targets_doing(run, reply)) worker->target().require_health();
    return {std::move(reply), was_alone,
            std::make_unique<LentWorker>(session_, std::move(worker), owner)};
  }

 private:
  Session& session_;
};

}  // namespace

std::unique_ptr<Workers> workers_of(Session& session) {
  return std::make_unique<SessionWorkers>(session);
}

}  // namespace deoptcheck
