#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "profile/code/symbol_table.h"

struct Elf;

namespace deoptcheck::profile::code {

// An executable or library of any architecture. Its symbols' names last as long as it does.
class ElfFile {
 public:
  static constexpr size_t kMaxMiniDebugInfo = 256 * kMiB;

  // Both throw InputError unless it is an ELF file.
  explicit ElfFile(const fs::path& path);
  ElfFile(const std::string& name, std::string bytes);

  // In the form of perf::format_build_id; empty if it has none.
  std::string build_id() const;
  // The name of the file that holds its stripped symbols, or "".
  std::string debug_link() const;
  // The compressed symbol table that Android and Fedora leave in stripped files.
  std::unique_ptr<ElfFile> mini_debug_info() const;
  bool has_full_symbol_table() const;

  void append_symbols(std::vector<TableSymbol>& symbols) const;
  std::optional<uint64_t> address_at_offset(uint64_t file_offset) const;

 private:
  struct Segment {
    uint64_t file_offset;
    uint64_t size;
    uint64_t address;
  };

  void read_segments();
  std::string_view section_named(std::string_view name) const;

  std::string name_;
  std::string bytes_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
  std::vector<Segment> segments_;
};

}  // namespace deoptcheck::profile::code
