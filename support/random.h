#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace deoptcheck {

// SplitMix64. Unlike the standard distributions, it gives the same numbers with every library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  // A stream of its own for each name, so that one job's draws do not depend on the other jobs.
  Random(uint64_t seed, std::string_view name) : state_(seed) {
    for (const unsigned char letter : name) state_ = next() ^ letter;
  }

  uint64_t next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  uint64_t below(uint64_t bound) { return next() % bound; }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  uint64_t state_;
};

}  // namespace deoptcheck
