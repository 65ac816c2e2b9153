#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/host/plan/plan.h"

namespace deoptcheck::runner {

// The value of --shard. Throws InputError.
Shard parse_shard(const std::string& text);

// The shard that GoogleTest's or Bazel's variables ask for. It also makes the file by which they
// learn that the program has obeyed. Throws InputError.
std::optional<Shard> shard_from_environment();

// Equal for two plans with the same runs in the same order, on whichever machine.
std::string plan_hash(const std::vector<Run>& plan);

void keep_shard(std::vector<Run>& plan, Shard shard);

}  // namespace deoptcheck::runner
