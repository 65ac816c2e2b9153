#include "harness/host/formats/folders.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/error.h"

namespace deoptcheck {
namespace {

[[noreturn]] void fail_to_read(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: cannot read: {}", path.string(), cause));
}

fs::file_type type_of(const fs::path& path) {
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type == fs::file_type::not_found && fs::is_symlink(path)) {
    fail_to_read(
        path, fmt::format("it links to {}, which is not there", fs::read_symlink(path).string()));
  }
  if (error) fail_to_read(path, error.message());
  return type;
}

void collect_files(const fs::path& directory, std::set<fs::path>& seen,
                   std::vector<fs::path>& files) {
  if (!seen.insert(fs::canonical(directory)).second) return;
  for (const fs::path& entry : visible_entries(directory)) {
    is_folder(entry) ? collect_files(entry, seen, files) : files.push_back(entry);
  }
}

}  // namespace

bool has_entry(const fs::path& path) {
  std::error_code error;
  if (fs::symlink_status(path, error).type() == fs::file_type::not_found) return false;
  if (error) fail_to_read(path.parent_path(), error.message());
  return true;
}

bool is_folder(const fs::path& path) { return type_of(path) == fs::file_type::directory; }

std::vector<fs::path> visible_entries(const fs::path& directory) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; entry != end; entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
  }
  if (error) fail_to_read(directory, error.message());
  std::ranges::sort(entries);
  return entries;
}

void require_regular_file(const fs::path& path) {
  if (type_of(path) != fs::file_type::regular) fail_to_read(path, "not a regular file");
}

std::vector<fs::path> files_below(const fs::path& directory,
                                  std::initializer_list<std::string_view> extensions) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  if (has_entry(directory) && is_folder(directory)) collect_files(directory, seen, files);
  std::erase_if(files, [&](const fs::path& file) {
    return extensions.size() > 0 &&
           std::ranges::find(extensions, file.extension().string()) == extensions.end();
  });
  std::ranges::for_each(files, require_regular_file);
  return files;
}

}  // namespace deoptcheck
