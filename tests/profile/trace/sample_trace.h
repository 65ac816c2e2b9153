#pragma once

#include <fmt/format.h>

#include <array>
#include <map>

#include "profile/trace/trace_event.h"
#include "support/random.h"

// Traces of every version, encoded without the product's own writer.
namespace deoptcheck::profile::sample {

enum class Layout : uint8_t { k1, k2, k3, kStreaming2, kStreaming2Padded, kStreaming3, k4, k5 };

inline constexpr std::array kLayouts = {
    Layout::k1,          Layout::k2, Layout::k3, Layout::kStreaming2, Layout::kStreaming2Padded,
    Layout::kStreaming3, Layout::k4, Layout::k5};

constexpr bool has_two_clocks(Layout layout) {
  return layout == Layout::k3 || layout == Layout::kStreaming3 || layout == Layout::k5;
}

constexpr uint64_t kA = 0;
constexpr uint64_t kB = 4;
constexpr uint64_t kC = 8;

// Times are microseconds, and wall time runs ten times as fast as CPU time.
inline TraceEvent event(TraceAction action, uint64_t method, uint64_t time, uint32_t thread) {
  return {method, time * 1000, time * 10'000, thread, action};
}
inline TraceEvent enter(uint64_t method, uint64_t time, uint32_t thread = 1) {
  return event(TraceAction::kEntry, method, time, thread);
}
inline TraceEvent leave(uint64_t method, uint64_t time, uint32_t thread = 1) {
  return event(TraceAction::kExit, method, time, thread);
}
inline TraceEvent unwind(uint64_t method, uint64_t time, uint32_t thread = 1) {
  return event(TraceAction::kUnwind, method, time, thread);
}

// The releases' forms of versions 4 and 5.
enum class Packets : uint8_t { kAndroid15Plain, kAndroid15, kAndroid15Qpr, kAndroid16, kCounter };

template <size_t kBytes>
std::string bytes_of(uint64_t value) {
  std::string bytes;
  for (size_t i = 0; i < kBytes; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

struct Trace {
  std::vector<TraceEvent> events = {};
  std::string keys = {};
  std::map<uint32_t, std::string> threads = {{1, "main"}, {2, "pool 1"}, {3, "pool 2"}};
  std::map<uint64_t, std::string> methods = {
      {kA, "p.T\ta\t()V\tT.java"}, {kB, "p.T\tb\t(I)J\tT.java"}, {kC, "p.U\t<init>\t()V\tU.java"}};

  Packets packets = Packets::kAndroid16;

  // A layout with one clock gets the CPU times.
  std::string encode(Layout layout = Layout::k3) const;
};

// Nested calls on three threads, some of which are still open at the end.
std::vector<TraceEvent> random_calls(Random& random, size_t count);

}  // namespace deoptcheck::profile::sample
