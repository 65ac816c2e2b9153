#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

enum class TraceClock : uint8_t { kCpu, kWall };

std::string_view clock_name(TraceClock clock);

// Android 15's quarterly releases and Android 16 write the same packets, with times in other units.
enum class PacketUnit : uint8_t { kNanoseconds, kMicroseconds };

struct DeoptMarker {
  uint64_t wall_nanos;
  std::string method;  // Class.name(descriptor)
  int bci;
  std::string tier;
};

// Everything that was read from a method trace but its records.
struct TraceInfo {
  int version = 0;  // without the bits that mark streaming
  bool streaming = false;
  bool two_clocks = false;
  bool truncated = false;
  PacketUnit packet_unit = PacketUnit::kNanoseconds;
  uint64_t start_nanos = 0;
  uint64_t records = 0;
  std::vector<std::pair<std::string, std::string>> keys;  // without the markers
  std::map<uint32_t, std::string> threads;                // by the id that records use
  std::unordered_map<uint64_t, Frame> methods;
  std::vector<DeoptMarker> deopts;
  std::vector<std::string> warnings;

  std::optional<std::string_view> key(std::string_view name) const;
  bool overflowed() const { return key("data-file-overflow") == "true"; }
  // 0 if the trace does not say.
  uint64_t elapsed_nanos() const;
  // A lone clock that the trace does not name passes for either.
  bool has_clock(TraceClock clock) const;

  // Each gives a stand-in for an id that is not listed.
  ProfileThread thread(uint32_t id) const;
  Frame method(uint64_t id) const;
};

}  // namespace deoptcheck::profile
