#include "harness/vms/art/worker/loaded_symbols.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>

#include <vector>

#include "support/fd.h"

namespace deoptcheck {
namespace {

// Empty unless all of them are there.
template <typename Item>
std::vector<Item> items_at(const Fd& file, size_t offset, size_t count) {
  std::vector<Item> items(count);
  const size_t bytes = count * sizeof(Item);
  if (::pread(file.get(), items.data(), bytes, static_cast<off_t>(offset)) !=
      static_cast<ssize_t>(bytes)) {
    items.clear();
  }
  return items;
}

// Where the library's address 0 lies in this process.
char* bias_of(const Fd& file, const ElfW(Ehdr) & header, void* base) {
  for (const auto& segment : items_at<ElfW(Phdr)>(file, header.e_phoff, header.e_phnum)) {
    if (segment.p_type == PT_LOAD)
      return static_cast<char*>(base) - (segment.p_vaddr - segment.p_offset);
  }
  return static_cast<char*>(base);
}

}  // namespace

std::unordered_map<std::string, void*> symbols_beside(const void* address, std::string_view start) {
  Dl_info library{};
  if (::dladdr(address, &library) == 0) return {};
  const Fd file(::open(library.dli_fname, O_RDONLY | O_CLOEXEC));
  const auto header = items_at<ElfW(Ehdr)>(file, 0, 1);
  if (header.empty()) return {};
  char* bias = bias_of(file, header[0], library.dli_fbase);
  const auto sections = items_at<ElfW(Shdr)>(file, header[0].e_shoff, header[0].e_shnum);

  std::unordered_map<std::string, void*> found;
  for (const auto& table : sections) {
    if (table.sh_type != SHT_DYNSYM || table.sh_link >= sections.size()) continue;
    const auto& strings = sections[table.sh_link];
    std::vector<char> names = items_at<char>(file, strings.sh_offset, strings.sh_size);
    names.push_back('\0');
    for (const auto& symbol :
         items_at<ElfW(Sym)>(file, table.sh_offset, table.sh_size / sizeof(ElfW(Sym)))) {
      if (symbol.st_shndx == SHN_UNDEF || symbol.st_name >= names.size()) continue;
      const std::string_view name = &names[symbol.st_name];
      if (name.starts_with(start)) found.emplace(name, bias + symbol.st_value);
    }
  }
  return found;
}

}  // namespace deoptcheck
