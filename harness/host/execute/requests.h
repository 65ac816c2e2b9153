#pragma once

#include "harness/host/execute/session.h"

namespace deoptcheck {

Request request_for(const Run& run, const Settings& settings);
// Whether a run without a deoptimization is unproven, and not merely skipped.
bool owes_proof(const Run& run);
Launch launch_for(const Run& run, const Session& session);

// Programs may change their VM for good, so each has workers of its own.
inline const void* worker_owner(const Run& run) {
  return run.prepared->source.is_program ? run.prepared.get() : nullptr;
}

// The `deoptcheck run` command that makes this run alone.
std::string reproduce_command(const Run& run, const Settings& settings);

}  // namespace deoptcheck
