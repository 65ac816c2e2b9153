#include <cstdlib>

#include "profile/code/elf_file.h"
#include "profile/code/tier.h"
#include "support/error.h"

namespace deoptcheck::profile::code {
namespace {

void check_table(const SymbolTable& table) {
  for (const TableSymbol& symbol : table.symbols()) {
    if (symbol.size > 0 && table.find(symbol.start) != &symbol) std::abort();
    tier_of_native_code(demangle(symbol.name), "libjvm.so");
  }
}

void check_elf(const ElfFile& file) {
  file.build_id();
  file.debug_link();
  file.address_at_offset(0x100);
  std::vector<TableSymbol> symbols;
  file.append_symbols(symbols);
  const std::unique_ptr<ElfFile> inner = file.mini_debug_info();
  if (inner) inner->append_symbols(symbols);
  check_table(SymbolTable(std::move(symbols)));
}

}  // namespace
}  // namespace deoptcheck::profile::code

// The two sources of native symbols: ELF files and /proc/kallsyms.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace deoptcheck::profile::code;
  const std::string bytes(data, size);
  try {
    if (bytes.starts_with("\177ELF")) {
      check_elf(ElfFile("input", bytes));
    } else {
      const deoptcheck::profile::perf::InputFile file("input", bytes);
      address_in_kallsyms(file, "_text");
      check_table(read_kallsyms(file));
    }
  } catch (const deoptcheck::InputError&) {
    return 0;
  }
  return 0;
}
