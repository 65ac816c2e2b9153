#include "profile/code/symbolizer.h"

#include <algorithm>

namespace deoptcheck::profile::code {
namespace {

constexpr std::string_view kKernelImage = "[kernel.kallsyms]";

std::string_view origin_of(const GeneratedCode::Hit& hit) {
  if (hit.creation->from_snapshot) return "js-snapshot";
  const bool from_v8_log = hit.log->clock == CodeLog::Clock::kGcMarkers;
  return from_v8_log || is_v8_name(hit.creation->name) ? "js" : "jit";
}

template <typename Map>
const typename Map::mapped_type* find_by_name(const Map& map, const std::string& name) {
  const auto found = map.find(name);
  return found != map.end() ? &found->second : nullptr;
}

}  // namespace

Symbolizer::Symbolizer(const AttributionOptions& options, const perf::Metadata& metadata,
                       const Processes& processes, GeneratedCode& generated,
                       std::vector<std::string>& warnings)
    : options_(options),
      metadata_(metadata),
      processes_(processes),
      generated_(generated),
      warnings_(warnings),
      unknown_row_(symbol_named("[unknown]", "unknown", Tier::kUnknown)),
      kernel_row_(symbol_named("[kernel]", "kernel", Tier::kKernel)) {}

Symbolizer::Location Symbolizer::locate(uint32_t pid, uint64_t time, perf::CodeAddress address) {
  const MappedRegion* region =
      processes_.find(address.in_kernel ? perf::kKernelPid : pid, address.value);
  Location location = address.in_kernel ? locate_in_kernel(address.value, region)
                                        : locate_in_process(pid, time, address.value, region);
  location.region = region;
  return location;
}

Symbolizer::Location Symbolizer::locate_in_process(uint32_t pid, uint64_t time, uint64_t address,
                                                   const MappedRegion* region) {
  if (const auto hit = generated_.find(pid, time, address)) return in_generated_code(*hit);
  if (region != nullptr) {
    if (const auto location = in_library(*region, address, false)) return *location;
  }
  if (const auto hit = generated_.guess(pid, time, address)) return in_generated_code(*hit);
  return outside_symbols(region);
}

Symbolizer::Location Symbolizer::locate_in_kernel(uint64_t address, const MappedRegion* region) {
  if (!options_.name_kernel_symbols) return {.symbol = kernel_row_};
  // simpleperf brings the device's symbols; the host's would be those of another kernel.
  if (metadata_.from_simpleperf && region != nullptr) {
    if (const auto location = in_library(*region, address, true)) return *location;
  }
  const TableSymbol* symbol = kallsyms().find(address + kernel_displacement(region));
  if (symbol == nullptr) return {.symbol = kernel_row_};
  auto row = rows_.find(symbol);
  if (row == rows_.end()) {
    const Row made{symbol_named(std::string(symbol->name), "kernel", Tier::kKernel)};
    row = rows_.emplace(symbol, made).first;
  }
  return {.symbol = row->second.symbol, .in_symbol = true};
}

const SymbolTable& Symbolizer::kallsyms() {
  if (kallsyms_) return *kallsyms_;
  SymbolTable& table = kallsyms_.emplace();
  const std::string& listed = options_.kallsyms_release;
  const std::string& recorded = metadata_.kernel_release;
  if (!options_.kallsyms || (!listed.empty() && !recorded.empty() && listed != recorded)) {
    warnings_.emplace_back(
        "to name all kernel symbols, give --kallsyms a copy of the recording machine's "
        "/proc/kallsyms");
    return table;
  }
  table = read_kallsyms(*options_.kallsyms);
  if (table.symbols().empty()) {
    warnings_.push_back(options_.kallsyms->name() +
                        ": the kernel's addresses are hidden; read it as root, or set the sysctl "
                        "kernel.kptr_restrict to 0");
  }
  return table;
}

// The kernel lies elsewhere after each boot. Its mapping is named after one of its symbols, and has
// that symbol's address at the time for its offset.
uint64_t Symbolizer::kernel_displacement(const MappedRegion* region) {
  if (region == nullptr) return 0;
  const std::string_view name = processes_.files()[region->file].name;
  if (!name.starts_with(kKernelImage) || region->placement.file_offset == 0) return 0;
  if (!kernel_displacement_) {
    const std::optional<uint64_t> now =
        options_.kallsyms
            ? address_in_kallsyms(*options_.kallsyms, name.substr(kKernelImage.size()))
            : std::nullopt;
    kernel_displacement_ = now ? *now - region->placement.file_offset : 0;
  }
  return *kernel_displacement_;
}

Symbolizer::Location Symbolizer::in_generated_code(const GeneratedCode::Hit& hit) {
  const CodeChange& code = *hit.creation;
  auto row = rows_.find(&code);
  if (row == rows_.end()) {
    std::string name(code.name);
    std::string origin(origin_of(hit));
    const Tier tier = tier_of_generated_code(name);
    // A perf map need not tell tiers apart, so each of its ranges keeps a row, as in perf report.
    Row made{code.instructions.empty() ? add_symbol({std::move(name), std::move(origin), tier})
                                       : symbol_named(std::move(name), std::move(origin), tier)};
    if (options_.keep_bodies) {
      made = add_body(made.symbol, {.size = code.size,
                                    .instructions = std::string(code.instructions),
                                    .machine = hit.log->machine});
    }
    row = rows_.emplace(&code, made).first;
  }
  return {.symbol = row->second.symbol,
          .body = row->second.body,
          .offset = hit.offset,
          .in_symbol = true,
          .is_ambiguous = hit.is_ambiguous};
}

std::optional<Symbolizer::Location> Symbolizer::in_library(const MappedRegion& region,
                                                           uint64_t address, bool in_kernel) {
  if (processes_.files()[region.file].is_anonymous) return {};
  const Library& library = *open(region.file).library;
  const std::optional<Library::Hit> hit = library.find(region.placement, address);
  if (!hit) return {};
  auto row = rows_.find(hit->symbol);
  if (row == rows_.end()) {
    const std::string file = host_name(processes_.files()[region.file]);
    const std::string name = demangle(hit->symbol->name);
    const Tier tier =
        region.placement.is_jit_symbol_file ? Tier::kCompiled : tier_of_native_code(name, file);
    Row made{in_kernel ? symbol_named(name, "kernel", Tier::kKernel)
                       : symbol_named(name, file, tier)};
    if (options_.keep_bodies && library.is_on_host()) {
      made = add_body(made.symbol,
                      {.elf_file = file, .address = hit->symbol->start, .size = hit->symbol->size});
    }
    row = rows_.emplace(hit->symbol, made).first;
  }
  return Location{.symbol = row->second.symbol,
                  .body = row->second.body,
                  .offset = hit->offset,
                  .in_symbol = true};
}

Symbolizer::Location Symbolizer::outside_symbols(const MappedRegion* region) {
  if (region == nullptr) return {.symbol = unknown_row_};
  const MappedFile& file = processes_.files()[region->file];
  std::optional<uint32_t>& row = open(region->file).row_without_symbol;
  if (!row) {
    const std::string path = host_name(file);
    Tier tier = tier_of_native_code("", path);
    if (file.is_anonymous && tier == Tier::kNative) tier = Tier::kUnknown;
    row = symbol_named(file.is_anonymous ? path : path.substr(path.rfind('/') + 1), path, tier);
  }
  return {.symbol = *row};
}

std::string Symbolizer::host_name(const MappedFile& file) const {
  return !file.is_anonymous && file.name.starts_with('/') ? options_.host_root + file.name
                                                          : file.name;
}

Symbolizer::OpenFile& Symbolizer::open(uint32_t index) {
  if (index >= open_files_.size()) open_files_.resize(index + 1);
  OpenFile& opened = open_files_[index];
  const MappedFile& file = processes_.files()[index];
  if (opened.library || file.is_anonymous) return opened;

  const std::string name(file.name.starts_with(kKernelImage) ? kKernelImage : file.name);
  const std::string* listed_id = find_by_name(metadata_.build_ids, name);
  const std::string& id =
      file.build_id.empty() && listed_id != nullptr ? *listed_id : file.build_id;
  opened.library = std::make_unique<Library>(options_.host_root, name, id,
                                             find_by_name(metadata_.device_files, name));
  if (const std::string& problem = opened.library->problem(); !problem.empty()) {
    warnings_.push_back(problem + "; its ticks are kept under its name");
  }
  return opened;
}

uint32_t Symbolizer::symbol_named(std::string name, std::string origin, Tier tier) {
  const auto [entry, is_new] = symbols_by_name_.try_emplace({name, origin}, symbols_.size());
  return is_new ? add_symbol({std::move(name), std::move(origin), tier}) : entry->second;
}

uint32_t Symbolizer::add_symbol(SymbolTicks symbol) {
  symbols_.push_back(std::move(symbol));
  return symbols_.size() - 1;
}

Symbolizer::Row Symbolizer::add_body(uint32_t symbol, CodeBody body) {
  std::vector<CodeBody>& bodies = symbols_[symbol].bodies;
  bodies.push_back(std::move(body));
  return {symbol, static_cast<uint32_t>(bodies.size() - 1)};
}

}  // namespace deoptcheck::profile::code
