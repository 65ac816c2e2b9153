#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "profile/code/code_log.h"
#include "profile/code/tier.h"
#include "profile/export/stack_profile.h"

namespace deoptcheck::profile::code {

// One piece of machine code. A method that was compiled twice has two.
struct CodeBody {
  // Either a range of addresses in an ELF file on the host,
  std::string elf_file = {};
  uint64_t address = 0;
  uint64_t size = 0;
  // or generated code. With neither, it cannot be disassembled.
  std::string instructions = {};
  Machine machine = {};

  uint64_t ticks = 0;
  std::map<uint64_t, uint64_t> ticks_by_offset = {};
};

// One row of the report. Ticks that no symbol covers have a row named after their file.
struct SymbolTicks {
  std::string name;
  std::string origin;  // "js", "js-snapshot", "jit", "kernel", "unknown", or a library's path
  Tier tier = Tier::kUnknown;
  uint64_t ticks = 0;
  std::vector<CodeBody> bodies = {};  // only if they were asked for
};

struct LibraryTicks {
  std::string name;
  uint64_t ticks = 0;
};

// Where a recording's samples fell. Each list is hottest first, and has no row without ticks.
struct TickProfile {
  uint64_t records = 0;
  uint64_t samples = 0;
  uint64_t outside_symbols = 0;
  uint64_t unaccounted = 0;  // in neither a symbol nor a mapping
  std::vector<SymbolTicks> symbols;
  std::vector<LibraryTicks> libraries;
  std::array<uint64_t, kTierCount> ticks_by_tier = {};
  std::optional<StackProfile> stacks;  // only if they were asked for
  std::vector<std::string> code_logs;  // the files that named generated code
  std::vector<std::string> warnings;

  uint64_t ticks_in(Tier tier) const { return ticks_by_tier[static_cast<size_t>(tier)]; }
};

}  // namespace deoptcheck::profile::code
