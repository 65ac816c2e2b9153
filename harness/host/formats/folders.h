#pragma once

// How cases' directories are looked into. Each function throws InputError.

#include <initializer_list>
#include <string>
#include <vector>

#include "support/files.h"

namespace deoptcheck {

// True also for a dead link, so that reading it fails and it is not taken for absent.
bool has_entry(const fs::path& path);

// Follows links. A dead one is an error.
bool is_folder(const fs::path& path);

// Sorted, without hidden files.
std::vector<fs::path> visible_entries(const fs::path& directory);

// Refuses a dead link, and a pipe or a device, which might never end.
void require_regular_file(const fs::path& path);

// Sorted, without hidden files. With no extensions, every file. Empty if there is no such entry. A
// dead link is an error, since it may have stood for some of the files.
std::vector<fs::path> files_below(const fs::path& directory,
                                  std::initializer_list<std::string_view> extensions);

}  // namespace deoptcheck
