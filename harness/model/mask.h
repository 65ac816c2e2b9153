#pragma once

// What differs between sound runs, and is therefore not compared.

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "harness/model/outcome.h"

namespace deoptcheck {

// Of an output whose lines come and go: how many are steady at its start and at its end.
struct SteadyEnds {
  size_t head = 0;
  size_t tail = 0;

  bool operator==(const SteadyEnds&) const = default;
};

struct ChannelMask {
  bool is_whole = false;
  std::set<std::string> names;
  // The unstable words of each line, both counted from 0. With no words, all of the line.
  std::map<size_t, std::set<size_t>> lines;
  std::optional<SteadyEnds> ends;
  bool is_unordered = false;  // the lines are the same, in any order

  bool operator==(const ChannelMask&) const = default;
};

using Mask = std::map<Channel, ChannelMask>;

// Lines keep their numbers, up to the first that comes and goes.
Outcome without(const Mask& mask, Outcome outcome);

// Adds as little as makes the two alike. False if they were already.
bool widen(Mask& mask, const Outcome& first, const Outcome& second);

// A line for each part that is left out, as in `stdout line 3: took 13 ms`.
std::vector<std::string> describe(const Mask& mask, const Outcome& sample);

// The lines of a channel, without their ends.
std::vector<std::string_view> lines_in(std::string_view text);
// Of a channel whose parts have names.
std::map<std::string_view, std::string_view> values_in(std::string_view text);

}  // namespace deoptcheck
