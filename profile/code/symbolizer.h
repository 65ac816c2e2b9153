#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "profile/code/generated_code.h"
#include "profile/code/processes.h"

namespace deoptcheck::profile::code {

// Turns an address at a moment into a row of the report, which it makes when first needed.
class Symbolizer {
 public:
  static constexpr uint32_t kNoBody = UINT32_MAX;

  struct Location {
    uint32_t symbol = 0;  // an index into symbols()
    uint32_t body = kNoBody;
    uint64_t offset = 0;
    const MappedRegion* region = nullptr;
    bool in_symbol = false;
    bool is_ambiguous = false;
  };

  Symbolizer(const AttributionOptions& options, const perf::Metadata& metadata,
             const Processes& processes, GeneratedCode& generated,
             std::vector<std::string>& warnings);

  Location locate(uint32_t pid, uint64_t time, perf::CodeAddress address);

  std::vector<SymbolTicks>& symbols() { return symbols_; }
  // The file's name on the host.
  std::string host_name(const MappedFile& file) const;

 private:
  struct Row {
    uint32_t symbol;
    uint32_t body = kNoBody;
  };
  struct OpenFile {
    std::unique_ptr<Library> library;
    std::optional<uint32_t> row_without_symbol;
  };

  Location locate_in_process(uint32_t pid, uint64_t time, uint64_t address,
                             const MappedRegion* region);
  Location locate_in_kernel(uint64_t address, const MappedRegion* region);
  Location in_generated_code(const GeneratedCode::Hit& hit);
  std::optional<Location> in_library(const MappedRegion& region, uint64_t address, bool in_kernel);
  Location outside_symbols(const MappedRegion* region);
  const SymbolTable& kallsyms();
  uint64_t kernel_displacement(const MappedRegion* region);

  OpenFile& open(uint32_t file);
  uint32_t symbol_named(std::string name, std::string origin, Tier tier);
  uint32_t add_symbol(SymbolTicks symbol);
  Row add_body(uint32_t symbol, CodeBody body);

  const AttributionOptions& options_;
  const perf::Metadata& metadata_;
  const Processes& processes_;
  GeneratedCode& generated_;
  std::vector<std::string>& warnings_;

  std::vector<SymbolTicks> symbols_;
  std::map<std::pair<std::string, std::string>, uint32_t> symbols_by_name_;
  std::unordered_map<const void*, Row> rows_;  // by TableSymbol or CodeChange
  std::deque<OpenFile> open_files_;            // parallel to Processes::files()
  std::optional<SymbolTable> kallsyms_;
  std::optional<uint64_t> kernel_displacement_;
  uint32_t unknown_row_;
  uint32_t kernel_row_;
};

}  // namespace deoptcheck::profile::code
