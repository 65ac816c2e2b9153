#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "profile/perf/input_file.h"

namespace deoptcheck::profile::code {

struct TableSymbol {
  // Among names for one address, the earlier binding is preferred.
  enum class Binding : uint8_t { kGlobal, kLocal, kWeak };

  uint64_t start = 0;
  uint64_t size = 0;
  std::string_view name;
  Binding binding = Binding::kGlobal;
  // A label has no size of its own: it reaches to the next symbol, and at most `size` bytes.
  bool is_label = false;
};

// The functions of one file, by address. The names belong to whoever supplied them.
class SymbolTable {
 public:
  SymbolTable() = default;
  explicit SymbolTable(std::vector<TableSymbol> symbols);

  const TableSymbol* find(uint64_t address) const;
  const std::vector<TableSymbol>& symbols() const { return symbols_; }

 private:
  std::vector<TableSymbol> symbols_;
};

// The code symbols of /proc/kallsyms. None if the kernel hid their addresses.
SymbolTable read_kallsyms(const perf::InputFile& file);
// Also finds a name that the table drops as an alias.
std::optional<uint64_t> address_in_kallsyms(const perf::InputFile& file, std::string_view name);

std::string demangle(std::string_view name);

}  // namespace deoptcheck::profile::code
