#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/model/report.h"

namespace deoptcheck::runner {

// The value of --shard. Throws InputError.
Shard parse_shard(const std::string& text);

// The shard that GoogleTest's or Bazel's variables ask for. It also makes the file by which they
// learn that the program has obeyed. Throws InputError.
std::optional<Shard> shard_from_environment();

// Equal for two plans with the same runs in the same order, on whichever machine.
std::string plan_hash(const std::vector<RunName>& plan);

// The places in a plan of that many runs that belong to the shard.
std::vector<size_t> places_of(Shard shard, size_t runs);

}  // namespace deoptcheck::runner
