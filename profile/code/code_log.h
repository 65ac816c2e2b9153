#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "profile/perf/input_file.h"

namespace deoptcheck::profile::code {

using perf::InputFile;

// An instruction set, in ELF's terms.
struct Machine {
  uint16_t elf_machine = 0;
  bool is_64_bit = true;
};

// One change to a VM's generated code.
struct CodeChange {
  enum class Kind : uint8_t { kCreate, kMove, kDelete, kGc };

  Kind kind = Kind::kCreate;
  bool from_snapshot = false;
  uint64_t time = 0;
  uint64_t address = 0;
  uint64_t size = 0;
  uint64_t destination = 0;
  std::string_view name = {};
  std::string_view instructions = {};  // empty if the format does not keep them
};

// The history of a VM's generated code, from any of the formats that tell it.
struct CodeLog {
  static constexpr size_t kMaxChanges = 20'000'000;

  // What says when a change took place.
  enum class Clock : uint8_t { kNone, kGcMarkers, kMonotonic };

  // The files into which the changes point; the log itself is the first.
  std::vector<InputFile> files;
  Clock clock = Clock::kNone;
  Machine machine = {};
  std::optional<uint32_t> pid = {};
  std::vector<CodeChange> changes = {};
  std::string truncation = {};  // the message, if the file is cut short

  const std::string& name() const { return files.front().name(); }

  void add(const CodeChange& change) {
    if (changes.size() == kMaxChanges) {
      files.front().fail("more than " + std::to_string(kMaxChanges) + " records");
    }
    changes.push_back(change);
  }
};

// Each throws InputError for a file that is damaged or of another kind.

// What `--ll-prof` writes. Old versions of V8 name the snapshot's code in a log of its own.
CodeLog read_v8_log(const InputFile& file, const std::optional<InputFile>& snapshot_log = {});

// jit-PID.dump, as `perf inject --jit` reads it.
CodeLog read_jitdump(const InputFile& file);

// perf-PID.map: lines of "START SIZE NAME".
CodeLog read_perf_map(const InputFile& file);

}  // namespace deoptcheck::profile::code
