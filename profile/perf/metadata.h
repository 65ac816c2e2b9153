#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace deoptcheck::profile::perf {

// One of the events that were sampled, and the layout of its records.
struct Counter {
  std::string name;
  uint64_t sample_type = 0;
  uint64_t read_format = 0;
  bool identifies_every_record = false;
  bool uses_monotonic_clock = false;
};

struct NamedRange {
  uint64_t start = 0;
  uint64_t size = 0;
  std::string_view name;
};

// The symbols that simpleperf read from one file on the device. Names point into the recording.
struct DeviceFile {
  enum class Kind : uint8_t { kKernel, kKernelModule, kElf, kDex, kSymbolMap, kUnknown };

  Kind kind = Kind::kKernel;
  uint64_t lowest_address = 0;
  std::optional<uint64_t> offset_of_lowest_address;
  std::vector<NamedRange> symbols;
};

// What a recording says about itself.
struct Metadata {
  std::vector<Counter> counters;
  std::map<std::string, std::string> build_ids;  // by file name, in hexadecimal
  std::map<std::string, DeviceFile> device_files;
  std::string kernel_release;
  bool from_simpleperf = false;
  uint64_t records = 0;
  uint64_t lost_samples = 0;
};

// Hexadecimal, without the zero bytes with which recordings pad an id to 20.
std::string format_build_id(std::string_view bytes);

}  // namespace deoptcheck::profile::perf
