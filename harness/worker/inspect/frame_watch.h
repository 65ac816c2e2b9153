#pragma once

#include "harness/worker/inspect/anatomy.h"
#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// One visit of a site, counted from 1.
using Visit = std::pair<int, int64_t>;

// Counts the hooks that one call of hooked code passes, and reads its frames at some of them. A
// frame that has been told to deoptimize is rebuilt only as its hook returns, so it is read at the
// next.
class FrameWatch {
 public:
  explicit FrameWatch(Trial& trial) : trial_(trial), driver_(trial.driver()) {}

  // Whether the frames of sound calls can be held against each other at all.
  bool can_compare() const;

  // Makes the call, which may pass so many hooks.
  void during(int32_t most_steps, const std::function<void()>& call);
  bool was_cut_short() const { return was_cut_short_; }

  // For the action at the armed site, which has then had that many visits.
  void note_armed_visits(int64_t visits) { armed_visits_ = visits; }
  int64_t steps() const { return most_steps_ - driver_.steps_left() + armed_visits_; }
  // On the thread that stands in a hook.
  void read_after(const Visit& visit);
  void read_after_each(const std::set<Visit>& visits);
  // Of the latest call.
  std::map<Visit, Reading>& readings() { return readings_; }

  // Of the calling thread. Empty if other threads of the case might be changing its objects.
  Reading read_now();

  // The innermost frames of the case's own classes, each with its depth. Those whose place is not
  // known have no method.
  std::vector<std::pair<jint, FramePlace>> own_frames(jthread thread) const;
  Anatomy new_anatomy() { return {portraits_, trial_.index()}; }

 private:
  void on_visit(int site, bool is_due);

  Trial& trial_;
  Driver& driver_;
  Portraits portraits_;
  std::thread::id thread_;
  int32_t most_steps_ = 0;
  int64_t armed_visits_ = 0;
  bool was_cut_short_ = false;
  std::optional<Visit> pending_;
  std::set<Visit> wanted_;
  std::map<Visit, Reading> readings_;
};

// For a call that needs no limit.
constexpr int32_t kAnySteps = INT32_MAX;

}  // namespace deoptcheck
