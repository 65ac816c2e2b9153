#include "profile/code/elf_wrapper.h"

#include <elf.h>

#include <array>
#include <cstring>

namespace deoptcheck::profile::code {
namespace {

template <typename FileHeader, typename SectionHeader>
std::string wrap_in_elf_class(std::string_view instructions, Machine machine) {
  using namespace std::string_view_literals;
  constexpr std::string_view kNames = "\0.text\0.shstrtab\0"sv;
  struct {
    FileHeader file;
    std::array<SectionHeader, 3> sections;
  } headers{};

  FileHeader& file = headers.file;
  std::memcpy(file.e_ident, ELFMAG, SELFMAG);
  file.e_ident[EI_CLASS] = machine.is_64_bit ? ELFCLASS64 : ELFCLASS32;
  file.e_ident[EI_DATA] = ELFDATA2LSB;
  file.e_ident[EI_VERSION] = file.e_version = EV_CURRENT;
  file.e_type = ET_REL;
  file.e_machine = machine.elf_machine;
  file.e_shoff = file.e_ehsize = sizeof file;
  file.e_shentsize = sizeof(SectionHeader);
  file.e_shnum = headers.sections.size();
  file.e_shstrndx = 2;

  SectionHeader& text = headers.sections[1];
  text.sh_name = kNames.find(".text");
  text.sh_type = SHT_PROGBITS;
  text.sh_flags = SHF_ALLOC | SHF_EXECINSTR;
  text.sh_offset = sizeof headers + kNames.size();
  text.sh_size = instructions.size();

  SectionHeader& names = headers.sections[2];
  names.sh_name = kNames.find(".shstrtab");
  names.sh_type = SHT_STRTAB;
  names.sh_offset = sizeof headers;
  names.sh_size = kNames.size();

  return std::string(reinterpret_cast<const char*>(&headers), sizeof headers)
      .append(kNames)
      .append(instructions);
}

}  // namespace

std::string wrap_in_elf(std::string_view instructions, Machine machine) {
  return machine.is_64_bit ? wrap_in_elf_class<Elf64_Ehdr, Elf64_Shdr>(instructions, machine)
                           : wrap_in_elf_class<Elf32_Ehdr, Elf32_Shdr>(instructions, machine);
}

}  // namespace deoptcheck::profile::code
