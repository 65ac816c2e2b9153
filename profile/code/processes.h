#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "profile/code/library.h"
#include "profile/code/range_map.h"
#include "profile/perf/events.h"

namespace deoptcheck::profile::code {

// A file or named region, however many processes map it.
struct MappedFile {
  std::string name;
  std::string build_id;
  bool is_anonymous = false;
};

struct MappedRegion {
  uint32_t file;  // an index into Processes::files()
  Placement placement;
};

// The memory maps and thread names of the recorded machine, at the moment reached.
class Processes {
 public:
  static constexpr size_t kMaxCopiedRegions = 10'000'000;

  // Throws std::length_error once forks have copied more than kMaxCopiedRegions.
  const MappedFile& apply(const perf::Mapping& mapping);
  void apply(const perf::ThreadName& name);
  void apply(const perf::Fork& fork);

  const MappedRegion* find(uint32_t pid, uint64_t address) const;
  std::string_view thread_name(uint32_t tid) const;
  const std::vector<MappedFile>& files() const { return files_; }

 private:
  using MemoryMap = RangeMap<MappedRegion>;

  // A child shares its parent's map until one of them changes it; most children exec first.
  std::unordered_map<uint32_t, std::shared_ptr<MemoryMap>> maps_;
  std::unordered_map<uint32_t, std::string> thread_names_;
  std::vector<MappedFile> files_;
  std::map<std::pair<std::string, std::string>, uint32_t> file_ids_;
  size_t copied_regions_ = 0;
};

}  // namespace deoptcheck::profile::code
