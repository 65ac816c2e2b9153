#pragma once

#include <optional>

#include "profile/code/code_log.h"
#include "profile/code/range_map.h"

namespace deoptcheck::profile::code {

// Replays a code log, to say which code was at an address at the moment reached.
class CodeTimeline {
 public:
  struct Hit {
    size_t creation;  // an index into log().changes
    uint64_t offset;
  };

  // Starts at the first GC for a log that counts those, and at the end for one with no clock.
  explicit CodeTimeline(CodeLog log);

  const CodeLog& log() const { return log_; }

  // Each does nothing to a log that goes by another clock.
  void advance_to(uint64_t time);
  void advance_past_gc();
  // A file has been mapped there.
  void forget(uint64_t start, uint64_t size);

  std::optional<Hit> find(uint64_t address) const;
  // A JVM announces code from another thread, a moment after it begins to run. This is the code
  // that is announced at the address within a second of the moment reached.
  std::optional<Hit> find_announced_late(uint64_t address) const;
  // Whether, in a log with no clock, this code took the place of code with another name.
  bool is_ambiguous(const Hit& hit) const { return ambiguous_[hit.creation]; }

 private:
  void apply_next();

  CodeLog log_;
  size_t next_ = 0;
  uint64_t now_ = 0;
  RangeMap<size_t> live_;
  RangeMap<size_t> first_occupants_;
  std::vector<bool> ambiguous_;
};

}  // namespace deoptcheck::profile::code
