#include "runner/prof/node_leftovers.h"

#include <fmt/format.h>

#include <set>

#include "profile/code/code_log.h"
#include "profile/code/tier.h"
#include "profile/perf/recording_reader.h"

namespace deoptcheck::runner::prof {
namespace {

using profile::perf::InputFile;

std::set<std::pair<uint32_t, fs::path>> jitdumps_mapped_in(const fs::path& recording) {
  std::set<std::pair<uint32_t, fs::path>> jitdumps;
  profile::perf::RecordingReader((InputFile(recording))).read([&](const auto& event) {
    const auto* mapping = std::get_if<profile::perf::Mapping>(&event.what);
    if (mapping != nullptr && mapping->file.ends_with(fmt::format("/jit-{}.dump", mapping->pid))) {
      jitdumps.emplace(mapping->pid, mapping->file);
    }
  });
  return jitdumps;
}

bool is_perf_map_of_v8(const fs::path& path) {
  if (is_stream(path)) return false;
  try {
    const auto log = profile::code::read_perf_map(InputFile(path));
    return profile::code::is_v8_name(log.changes.front().name);
  } catch (const InputError&) {
    return false;
  }
}

// A file that cannot be moved stays where it is, and is read there.
void move_into(const fs::path& file, const fs::path& directory) {
  const fs::path target = directory / file.filename();
  std::error_code error;
  fs::rename(file, target, error);
  if (error && fs::copy_file(file, target, fs::copy_options::overwrite_existing, error)) {
    fs::remove(file, error);
  }
}

}  // namespace

void collect_node_leftovers(const fs::path& recording, const fs::path& directory) {
  for (const auto& [pid, jitdump] : jitdumps_mapped_in(recording)) {
    const fs::path map = fmt::format("/tmp/perf-{}.map", pid);
    if (!is_perf_map_of_v8(map)) continue;
    move_into(map, directory);
    move_into(jitdump, directory);
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(jitdump.parent_path(), ignored)) {
      const std::string name = entry.path().filename();
      if (name.starts_with("isolate-") && name.ends_with(fmt::format("-{}-v8.log", pid))) {
        move_into(entry.path(), directory);
      }
    }
  }
}

}  // namespace deoptcheck::runner::prof
