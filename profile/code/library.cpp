#include "profile/code/library.h"

#include <fmt/format.h>

#include "support/error.h"

namespace deoptcheck::profile::code {
namespace {

// Looks where GDB does.
std::unique_ptr<ElfFile> find_debug_file(const std::string& host_root, const fs::path& file,
                                         const ElfFile& stripped) {
  const std::string id = stripped.build_id();
  std::vector<std::string> candidates;
  if (!id.empty()) {
    // Ids are compared without their trailing zeros, which a file's name still has.
    candidates.push_back(
        fmt::format("/usr/lib/debug/.build-id/{}/{:0<38}.debug", id.substr(0, 2), id.substr(2)));
  }
  if (const std::string link = stripped.debug_link(); !link.empty()) {
    const std::string directory = file.parent_path();
    candidates.push_back(fmt::format("{}/{}", directory, link));
    candidates.push_back(fmt::format("{}/.debug/{}", directory, link));
    candidates.push_back(fmt::format("/usr/lib/debug{}/{}", directory, link));
  }
  for (const std::string& candidate : candidates) {
    try {
      auto debug = std::make_unique<ElfFile>(host_root + candidate);
      if (debug->build_id() == id && debug->has_full_symbol_table()) return debug;
    } catch (const InputError&) {
      continue;
    }
  }
  return stripped.mini_debug_info();
}

SymbolTable table_from_device(const perf::DeviceFile& file) {
  std::vector<TableSymbol> symbols;
  symbols.reserve(file.symbols.size());
  for (const auto& [start, size, name] : file.symbols) symbols.push_back({start, size, name});
  return SymbolTable(std::move(symbols));
}

}  // namespace

Library::Library(const std::string& host_root, const std::string& file, const std::string& build_id,
                 const perf::DeviceFile* device_file)
    : device_file_(device_file) {
  const bool has_device_symbols = device_file != nullptr && !device_file->symbols.empty();
  // With no build id to compare, what the device saw is the safer choice.
  const bool prefers_device =
      has_device_symbols && (build_id.empty() || device_file->kind != perf::DeviceFile::Kind::kElf);
  if (!prefers_device && file.starts_with('/')) {
    try {
      load_from_host(host_root, file, build_id);
    } catch (const InputError& error) {
      files_.clear();
      if (!has_device_symbols) problem_ = error.what();
    }
  }
  if (!is_on_host() && has_device_symbols) table_ = table_from_device(*device_file);
}

void Library::load_from_host(const std::string& host_root, const std::string& file,
                             const std::string& build_id) {
  const ElfFile& elf = *files_.emplace_back(std::make_unique<ElfFile>(host_root + file));
  if (const std::string actual = elf.build_id(); !build_id.empty() && actual != build_id) {
    throw InputError(fmt::format("{}{}: its build id is {}, but {} was recorded", host_root, file,
                                 actual.empty() ? "missing" : actual, build_id));
  }
  if (!elf.has_full_symbol_table()) {
    if (auto debug = find_debug_file(host_root, file, elf)) files_.push_back(std::move(debug));
  }
  std::vector<TableSymbol> symbols;
  for (const auto& source : files_) source->append_symbols(symbols);
  table_ = SymbolTable(std::move(symbols));
}

std::optional<uint64_t> Library::address_in_file(const Placement& placement,
                                                 uint64_t address) const {
  if (placement.is_jit_symbol_file) return address;
  const uint64_t in_mapping = address - placement.start;
  const uint64_t file_offset = in_mapping + placement.file_offset;
  if (is_on_host()) return files_.front()->address_at_offset(file_offset);
  if (device_file_ == nullptr) return {};
  const uint64_t lowest = device_file_->lowest_address;
  const std::optional<uint64_t> offset_of_lowest = device_file_->offset_of_lowest_address;
  switch (device_file_->kind) {
    using enum perf::DeviceFile::Kind;
    case kElf:
      return offset_of_lowest ? file_offset - *offset_of_lowest + lowest : in_mapping + lowest;
    case kKernelModule:
      return in_mapping - offset_of_lowest.value_or(0) + lowest;
    case kDex:
      return file_offset;
    case kKernel:
    case kSymbolMap:
    case kUnknown:
      break;
  }
  return address;
}

std::optional<Library::Hit> Library::find(const Placement& placement, uint64_t address) const {
  const std::optional<uint64_t> in_file = address_in_file(placement, address);
  const TableSymbol* symbol = in_file ? table_.find(*in_file) : nullptr;
  if (symbol == nullptr) return {};
  return Hit{symbol, *in_file - symbol->start};
}

}  // namespace deoptcheck::profile::code
