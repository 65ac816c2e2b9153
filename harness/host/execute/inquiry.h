#pragma once

#include <list>
#include <mutex>

#include "harness/host/execute/workers.h"

namespace deoptcheck {

// Fetches what the judge asks for until it rules. All the runs of a check share its rehearsals.
// It can be used from several threads, and throws what Workers does.
class Inquiry {
 public:
  struct Terms {
    // With any, each attempt has a VM of its own.
    std::optional<std::vector<std::string>> more_options = {};
    std::function<bool()> is_case_proven = [] { return true; };
    std::function<void(Approach&)> amend = [](Approach& /*approach*/) {};
  };
  struct Closed {
    RunResult result;
    Dossier dossier;
    std::unique_ptr<UsedWorker> worker;  // of the last attempt
  };

  explicit Inquiry(Workers& workers) : workers_(workers) {}

  Closed hold(const Run& run, Charge charge, const Terms& terms);
  // What the reference interpreter does, steadily enough to be written down as expected.
  std::variant<Outcome, Refusal> ask_interpreter(const Run& run, const Charge& charge);

 private:
  struct Shared {
    std::weak_ptr<const PreparedCase> prepared;
    const PreparedCheck* check = nullptr;
    std::mutex mutex;
    Rehearsals rehearsals;
  };

  std::shared_ptr<Shared> shared_by(const Run& run);
  void rehearse(const Run& run, const Rehearsal& rehearsal, Shared& shared, Rehearsals& known);

  Workers& workers_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Shared>> recent_;
};

}  // namespace deoptcheck
