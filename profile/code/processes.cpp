#include "profile/code/processes.h"

#include <stdexcept>

namespace deoptcheck::profile::code {
namespace {

bool names_anonymous_memory(std::string_view name) {
  for (const char* prefix : {"//anon", "/anon_hugepage", "/dev/zero", "/dev/ashmem",
                             "/memfd:", "/SYSV", "[anon", "[heap]", "[stack"}) {
    if (name.starts_with(prefix)) return true;
  }
  return name.empty();
}

}  // namespace

const MappedFile& Processes::apply(const perf::Mapping& mapping) {
  const auto [id, is_new] = file_ids_.try_emplace({mapping.file, mapping.build_id}, files_.size());
  if (is_new) {
    files_.push_back({mapping.file, mapping.build_id, names_anonymous_memory(mapping.file)});
  }
  std::shared_ptr<MemoryMap>& map = maps_[mapping.pid];
  if (!map) {
    map = std::make_shared<MemoryMap>();
  } else if (map.use_count() > 1) {
    copied_regions_ += map->size();
    if (copied_regions_ > kMaxCopiedRegions) {
      throw std::length_error("its processes inherit more than 10 million mappings");
    }
    map = std::make_shared<MemoryMap>(*map);
  }
  map->overlay(mapping.start, mapping.size,
               {id->second, {mapping.start, mapping.file_offset, mapping.is_jit_symbol_file}});
  return files_[id->second];
}

void Processes::apply(const perf::ThreadName& name) {
  constexpr size_t kLongestName = 256;
  thread_names_[name.tid] = name.name.substr(0, kLongestName);
  if (name.by_exec) maps_.erase(name.pid);
}

void Processes::apply(const perf::Fork& fork) {
  thread_names_[fork.tid] = std::string(thread_name(fork.parent_tid));
  if (fork.pid == fork.parent_pid) return;
  const auto parent = maps_.find(fork.parent_pid);
  std::shared_ptr<MemoryMap> inherited = parent != maps_.end() ? parent->second : nullptr;
  maps_[fork.pid] = std::move(inherited);
}

const MappedRegion* Processes::find(uint32_t pid, uint64_t address) const {
  const auto map = maps_.find(pid);
  if (map == maps_.end() || !map->second) return nullptr;
  const auto* range = map->second->find(address);
  return range != nullptr ? &range->value : nullptr;
}

std::string_view Processes::thread_name(uint32_t tid) const {
  const auto found = thread_names_.find(tid);
  return found != thread_names_.end() ? found->second : std::string_view();
}

}  // namespace deoptcheck::profile::code
