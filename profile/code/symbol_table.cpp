#include "profile/code/symbol_table.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <tuple>

#include "profile/code/text_lines.h"

namespace deoptcheck::profile::code {
namespace {

// Picks among aliases as perf does, so that the two reports can be compared.
bool is_better_alias(const TableSymbol& a, const TableSymbol& b) {
  const auto rank = [](const TableSymbol& symbol) {
    return std::tuple(symbol.is_label, symbol.binding, symbol.name.find_first_not_of('_'),
                      SIZE_MAX - symbol.name.size());
  };
  return rank(a) < rank(b);
}

bool symbol_covers(const TableSymbol& symbol, uint64_t address) {
  return address - symbol.start < symbol.size;
}

}  // namespace

SymbolTable::SymbolTable(std::vector<TableSymbol> symbols) : symbols_(std::move(symbols)) {
  std::ranges::stable_sort(symbols_, {}, &TableSymbol::start);
  size_t kept = 0;
  for (const TableSymbol& symbol : symbols_) {
    if (kept > 0) {
      TableSymbol& last = symbols_[kept - 1];
      if (last.start == symbol.start) {
        if (is_better_alias(symbol, last)) last = symbol;
        continue;
      }
      if (last.is_label) {
        last.size = std::min(last.size, symbol.start - last.start);
      } else if (symbol.is_label && symbol_covers(last, symbol.start)) {
        continue;
      }
    }
    symbols_[kept++] = symbol;
  }
  symbols_.resize(kept);
}

const TableSymbol* SymbolTable::find(uint64_t address) const {
  // Hand-written assembly nests a few functions inside another.
  constexpr int kMostNested = 8;
  auto next = std::ranges::upper_bound(symbols_, address, {}, &TableSymbol::start);
  for (int tries = 0; tries < kMostNested && next != symbols_.begin(); ++tries) {
    if (symbol_covers(*--next, address)) return &*next;
  }
  return nullptr;
}

SymbolTable read_kallsyms(const perf::InputFile& file) {
  constexpr uint64_t kLargestFunction = 1 << 16;
  if (file.bytes().empty()) file.fail_as_not("a copy of /proc/kallsyms");
  std::vector<TableSymbol> symbols;
  for_each_line(file.bytes(), [&](std::string_view line, size_t number) {
    const std::optional<uint64_t> start = parse_number(take_word(line), 16);
    const std::string_view type = take_word(line);
    const std::string_view name = take_word(line);
    if (!start || type.size() != 1 || name.empty()) {
      file.fail(fmt::format("line {}: expected ADDRESS TYPE NAME, as in /proc/kallsyms", number));
    }
    if (*start == 0 || type.find_first_of("TtWw") != 0) return;
    using enum TableSymbol::Binding;
    const auto binding = type == "T" ? kGlobal : type == "t" ? kLocal : kWeak;
    symbols.push_back({*start, kLargestFunction, name, binding, true});
  });
  return SymbolTable(std::move(symbols));
}

std::optional<uint64_t> address_in_kallsyms(const perf::InputFile& file, std::string_view name) {
  std::optional<uint64_t> address;
  for_each_line(file.bytes(), [&](std::string_view line, size_t) {
    const std::string_view start = take_word(line);
    take_word(line);
    if (line == name) address = parse_number(start, 16);
  });
  return address;
}

std::string demangle(std::string_view name) {
  // Android's linker puts this in front of each of its symbols.
  constexpr std::string_view kLinkerPrefix = "__dl_";
  if (name.starts_with("__dl__Z")) name.remove_prefix(kLinkerPrefix.size());
  std::string mangled(name);
  if (!name.starts_with("_Z")) return mangled;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : mangled;
}

}  // namespace deoptcheck::profile::code
