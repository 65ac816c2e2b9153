#pragma once

#include <future>
#include <map>

#include "harness/host/execute/session.h"

namespace deoptcheck {

// What a check or program does in the reference interpreter.
struct Reference {
  std::string problem;        // why it cannot be a test
  bool vm_failed = false;     // the problem is a crash or a hang
  std::string unsupported;    // why no run can be made
  std::string cannot_repeat;  // why a program can only run unmodified
  Outcome unmodified;
  Outcome first;
  std::optional<Outcome> later;
  double pace_seconds = 0;  // of a check that the interpreter ran
};

// Asks the reference interpreter, once for each check. It can be used from several threads.
class References {
 public:
  explicit References(Session& session) : session_(session) {}

  std::shared_ptr<const Reference> of(const Run& run);

  // Whether the interpreter itself gives another answer within that many calls.
  bool disagrees_with_itself(const Run& run, const Reference& reference, int64_t calls);

 private:
  using Key = std::pair<const VmConfig*, const PreparedCheck*>;

  Reference of_check(const Run& run);
  Reference of_program(const Run& run);
  Observation ask(const Run& run, int64_t calls, bool shift_hash_codes);

  Session& session_;
  std::mutex mutex_;
  std::list<std::pair<Key, std::shared_future<std::shared_ptr<const Reference>>>> recent_;
};

std::string nondeterministic(const Run& run);

}  // namespace deoptcheck
