#pragma once

#include <linux/perf_event.h>

#include <optional>
#include <unordered_map>

#include "profile/perf/cursor.h"
#include "profile/perf/events.h"
#include "profile/perf/metadata.h"

namespace deoptcheck::profile::perf {

// Turns the kernel's records into events. Their layout depends on the counter that made them.
class RecordDecoder {
 public:
  static constexpr size_t kMaxCounters = 4096;

  explicit RecordDecoder(Metadata& metadata) : metadata_(metadata) {}

  // A perf_event_attr of any version, and the ids under which its records appear.
  void add_counter(Cursor attribute, Cursor ids);
  void add_id(uint64_t id, uint64_t counter);

  // Nothing for a record that does not bear on a profile. The time is 0 if it has none.
  std::optional<Event> decode(const perf_event_header& header, Cursor body) const;

 private:
  uint32_t counter_with_id(uint64_t id) const;
  uint32_t counter_of_sample(Cursor body) const;
  uint64_t time_at_end(Cursor body) const;
  Event decode_sample(uint16_t misc, Cursor body) const;

  Metadata& metadata_;
  std::unordered_map<uint64_t, uint32_t> counters_by_id_;
};

}  // namespace deoptcheck::profile::perf
