#include "profile/code/elf_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <lzma.h>

#include <algorithm>
#include <array>

#include "profile/perf/metadata.h"
#include "support/error.h"

namespace deoptcheck::profile::code {
namespace {

struct ElfSection {
  Elf_Scn* handle;
  GElf_Shdr header;
  std::string_view name;
};

// In the file's order, so that a symbol's section number is an index.
std::vector<ElfSection> sections_of(Elf* elf) {
  std::vector<ElfSection> sections(1, ElfSection{});
  size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  for (Elf_Scn* handle = nullptr; (handle = elf_nextscn(elf, handle)) != nullptr;) {
    ElfSection& section = sections.emplace_back(ElfSection{handle, {}, {}});
    if (gelf_getshdr(handle, &section.header) == nullptr) continue;
    if (const char* name = elf_strptr(elf, names, section.header.sh_name)) section.name = name;
  }
  return sections;
}

std::string_view content_of(const ElfSection& section) {
  const Elf_Data* data = elf_getdata(section.handle, nullptr);
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

TableSymbol::Binding binding_of(const GElf_Sym& symbol) {
  if (GELF_ST_BIND(symbol.st_info) == STB_WEAK) return TableSymbol::Binding::kWeak;
  if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL) return TableSymbol::Binding::kLocal;
  return TableSymbol::Binding::kGlobal;
}

void append_table(Elf* elf, const std::vector<ElfSection>& sections, const ElfSection& table,
                  std::vector<TableSymbol>& symbols) {
  GElf_Ehdr file{};
  gelf_getehdr(elf, &file);
  if (table.header.sh_link >= sections.size()) return;
  const std::string_view names = content_of(sections[table.header.sh_link]);
  Elf_Data* data = elf_getdata(table.handle, nullptr);
  GElf_Sym symbol;
  for (int i = 0; data != nullptr && gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    if (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) continue;
    if (symbol.st_shndx >= sections.size() || symbol.st_name >= names.size()) continue;
    const GElf_Shdr& section = sections[symbol.st_shndx].header;
    std::string_view name = names.substr(symbol.st_name);
    name = name.substr(0, name.find('\0'));
    // On Arm and RISC-V, "$x" and its like only mark the kind of the bytes that follow.
    if ((section.sh_flags & SHF_EXECINSTR) == 0 || name.empty() || name[0] == '$') continue;
    // The low bit of an Arm function's address says that it is Thumb code.
    const uint64_t start = file.e_machine == EM_ARM ? symbol.st_value & ~1ULL : symbol.st_value;
    if (start - section.sh_addr >= section.sh_size) continue;
    const bool is_label = symbol.st_size == 0;
    const uint64_t size = is_label ? section.sh_addr + section.sh_size - start : symbol.st_size;
    symbols.push_back({start, size, name, binding_of(symbol), is_label});
  }
}

std::optional<std::string> decompress_xz(std::string_view packed, size_t limit) {
  lzma_stream stream = LZMA_STREAM_INIT;
  const std::unique_ptr<lzma_stream, void (*)(lzma_stream*)> guard(&stream, lzma_end);
  lzma_ret result = lzma_stream_decoder(&stream, limit, 0);
  stream.next_in = reinterpret_cast<const uint8_t*>(packed.data());
  stream.avail_in = packed.size();
  std::string plain;
  std::array<char, 16384> chunk;
  while (result == LZMA_OK && plain.size() <= limit) {
    stream.next_out = reinterpret_cast<uint8_t*>(chunk.data());
    stream.avail_out = chunk.size();
    result = lzma_code(&stream, LZMA_FINISH);
    plain.append(chunk.data(), chunk.size() - stream.avail_out);
  }
  if (result != LZMA_STREAM_END) return {};
  return plain;
}

}  // namespace

ElfFile::ElfFile(const fs::path& path) : name_(path.string()), elf_(nullptr, elf_end) {
  // A recording may name a device or a pipe, which must not be opened.
  std::error_code error;
  if (!fs::is_regular_file(path, error)) {
    throw InputError(name_ + ": " + (error ? error.message() : "not a regular file"));
  }
  const Fd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fd) throw InputError(name_ + ": " + describe_errno(errno));
  elf_version(EV_CURRENT);
  elf_.reset(elf_begin(fd.get(), ELF_C_READ_MMAP, nullptr));
  if (elf_) elf_cntl(elf_.get(), ELF_C_FDREAD);
  read_segments();
}

ElfFile::ElfFile(const std::string& name, std::string bytes)
    : name_(name), bytes_(std::move(bytes)), elf_(nullptr, elf_end) {
  elf_version(EV_CURRENT);
  elf_.reset(elf_memory(bytes_.data(), bytes_.size()));
  read_segments();
}

void ElfFile::read_segments() {
  if (!elf_ || elf_kind(elf_.get()) != ELF_K_ELF) throw InputError(name_ + ": not an ELF file");
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf_.get(), i, &segment) != nullptr; ++i) {
    if (segment.p_type != PT_LOAD) continue;
    segments_.push_back({segment.p_offset, segment.p_filesz, segment.p_vaddr});
  }
}

std::string_view ElfFile::section_named(std::string_view name) const {
  for (const ElfSection& section : sections_of(elf_.get())) {
    if (section.name == name) return content_of(section);
  }
  return {};
}

std::string ElfFile::build_id() const {
  for (const ElfSection& section : sections_of(elf_.get())) {
    if (section.header.sh_type != SHT_NOTE) continue;
    Elf_Data* data = elf_getdata(section.handle, nullptr);
    const std::string_view notes = content_of(section);
    GElf_Nhdr note;
    size_t owner = 0;
    size_t value = 0;
    for (size_t at = 0;
         at < notes.size() && (at = gelf_getnote(data, at, &note, &owner, &value));) {
      if (note.n_type == NT_GNU_BUILD_ID && notes.substr(owner, note.n_namesz).starts_with("GNU")) {
        return perf::format_build_id(notes.substr(value, note.n_descsz));
      }
    }
  }
  return {};
}

std::string ElfFile::debug_link() const {
  const std::string_view link = section_named(".gnu_debuglink");
  return std::string(link.substr(0, link.find('\0')));
}

std::unique_ptr<ElfFile> ElfFile::mini_debug_info() const {
  const std::string_view packed = section_named(".gnu_debugdata");
  if (packed.empty()) return nullptr;
  std::optional<std::string> plain = decompress_xz(packed, kMaxMiniDebugInfo);
  if (!plain) throw InputError(name_ + ": .gnu_debugdata is damaged, or holds more than 256 MiB");
  return std::make_unique<ElfFile>(name_ + " (.gnu_debugdata)", std::move(*plain));
}

bool ElfFile::has_full_symbol_table() const { return !section_named(".symtab").empty(); }

void ElfFile::append_symbols(std::vector<TableSymbol>& symbols) const {
  const std::vector<ElfSection> sections = sections_of(elf_.get());
  const uint32_t wanted = has_full_symbol_table() ? SHT_SYMTAB : SHT_DYNSYM;
  const auto table = std::ranges::find(sections, wanted, [](auto& s) { return s.header.sh_type; });
  if (table != sections.end()) append_table(elf_.get(), sections, *table, symbols);
  for (const ElfSection& section : sections) {
    if (!section.name.starts_with(".plt")) continue;
    symbols.push_back({section.header.sh_addr, section.header.sh_size, section.name});
  }
}

std::optional<uint64_t> ElfFile::address_at_offset(uint64_t file_offset) const {
  for (const Segment& segment : segments_) {
    const uint64_t inside = file_offset - segment.file_offset;
    if (inside < segment.size) return segment.address + inside;
  }
  return {};
}

}  // namespace deoptcheck::profile::code
