#pragma once

#include <memory>
#include <string>
#include <vector>

#include "profile/code/elf_file.h"
#include "profile/perf/metadata.h"

namespace deoptcheck::profile::code {

// Where in a process's memory a file is.
struct Placement {
  uint64_t start = 0;
  uint64_t file_offset = 0;
  bool is_jit_symbol_file = false;
};

// The symbols of one mapped file: from the host's copy if that is the file that was recorded, and
// otherwise from the recording, if simpleperf put them there.
class Library {
 public:
  struct Hit {
    const TableSymbol* symbol;
    uint64_t offset;
  };

  // `file` is the name in the recording; `build_id` and `device_file` may be absent.
  Library(const std::string& host_root, const std::string& file, const std::string& build_id,
          const perf::DeviceFile* device_file);

  // Why there are no symbols, or "".
  const std::string& problem() const { return problem_; }
  bool is_on_host() const { return !files_.empty(); }

  std::optional<Hit> find(const Placement& placement, uint64_t address) const;

 private:
  void load_from_host(const std::string& host_root, const std::string& file,
                      const std::string& build_id);
  std::optional<uint64_t> address_in_file(const Placement& placement, uint64_t address) const;

  const perf::DeviceFile* device_file_;
  std::vector<std::unique_ptr<ElfFile>> files_;  // the mapped file, then any with its symbols
  SymbolTable table_;
  std::string problem_;
};

}  // namespace deoptcheck::profile::code
