#pragma once

#include <cstdlib>
#include <functional>

#include "../prof/builders.h"
#include "profile/code/attribution.h"
#include "support/error.h"

namespace deoptcheck::profile::code {

// Aborts unless every sample is counted once in each view. No file of the host can be reached.
inline void check_ticks(const InputFile& recording, AttributionOptions options) {
  options.host_root = options.log_directory = "/dev/null/";
  options.allow_truncated = options.keep_bodies = options.keep_stacks = true;
  options.name_kernel_symbols = true;
  const TickProfile profile = attribute_ticks(recording, std::move(options));
  uint64_t by_symbol = 0;
  uint64_t by_tier = 0;
  for (const SymbolTicks& symbol : profile.symbols) {
    by_symbol += symbol.ticks;
    for (const CodeBody& body : symbol.bodies) {
      if (body.ticks_by_offset.rbegin()->first >= body.size) std::abort();
    }
  }
  for (const uint64_t ticks : profile.ticks_by_tier) by_tier += ticks;
  if (by_symbol != profile.samples || by_tier != profile.samples || !profile.stacks ||
      profile.stacks->total_weight() != profile.samples) {
    std::abort();
  }
}

// Replays a log against samples at the places and times that it names.
inline void check_code_log(const std::function<CodeLog()>& read) {
  try {
    const CodeLog log = read();
    test::RecordingBuilder recording;
    recording.pid = log.pid.value_or(1);
    for (const CodeChange& change : log.changes) {
      if (change.kind == CodeChange::Kind::kGc) recording.map(change.time, "/tmp/__v8_gc__");
      recording.sample(change.time, change.address + change.size / 2);
      recording.sample(change.time, change.destination);
    }
    check_ticks(InputFile("perf.data", recording.as_file()), {.code_logs = {log}});
  } catch (const InputError&) {
    return;
  }
}

}  // namespace deoptcheck::profile::code
