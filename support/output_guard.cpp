#include "support/output_guard.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "support/error.h"
#include "support/precious_files.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

// The same for every path, symbolic link and hard link to one file.
using FileId = std::pair<dev_t, ino_t>;

std::optional<FileId> id_of(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return {};
  return FileId(status.st_dev, status.st_ino);
}

// Follows links, as the readers of cases do.
bool reaches(const fs::path& directory, FileId wanted) {
  std::set<std::optional<FileId>> seen = {id_of(directory)};
  for (std::vector<fs::path> pending = {directory}; !pending.empty();) {
    std::error_code unreadable;
    fs::directory_iterator entry(pending.back(), unreadable);
    pending.pop_back();
    for (; entry != fs::directory_iterator(); entry.increment(unreadable)) {
      const std::optional<FileId> id = id_of(entry->path());
      if (id == wanted) return true;
      if (entry->is_directory(unreadable) && seen.insert(id).second) pending.push_back(*entry);
    }
  }
  return false;
}

// Whether the path leads through the directory, as it is spelled or once its links are followed.
bool leads_through(const fs::path& path, FileId directory) {
  std::error_code ignored;
  for (fs::path step : {fs::absolute(path).lexically_normal(), fs::canonical(path, ignored)}) {
    for (; step.has_relative_path(); step = step.parent_path()) {
      if (id_of(step) == directory) return true;
    }
  }
  return id_of("/") == directory;
}

std::string head_of(const fs::path& file) {
  const Fd fd(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::string head;
  if (fd) read_some(fd.get(), head);
  return head;
}

[[noreturn]] void refuse(const std::string& flag, const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{} {}: {}", flag, path.string(), cause));
}

}  // namespace

OutputGuard& OutputGuard::reads(const fs::path& input) {
  if (!input.empty()) inputs_.push_back(input);
  return *this;
}

OutputGuard& OutputGuard::reads_files_of(const std::vector<std::string>& command) {
  const auto reads_file = [&](const fs::path& path) {
    std::error_code no_file;
    if (fs::is_regular_file(path, no_file)) reads(path);
  };
  reads_file("/dev/stdin");
  for (const std::string_view word : command) {
    reads_file(word);
    // As in @arguments and -Dkey=first:second.
    const std::string_view value = word.substr(word.find_first_of("@=") + 1);
    for (const std::string_view part : split(value, ':')) reads_file(part);
  }
  return *this;
}

OutputGuard& OutputGuard::writes(std::string flag, const fs::path& file, OutputFormat format) {
  if (!file.empty()) files_.push_back({std::move(flag), file, format});
  return *this;
}

OutputGuard& OutputGuard::clears(std::string flag, const fs::path& directory) {
  if (!directory.empty()) directories_.push_back({std::move(flag), directory, {}});
  return *this;
}

void OutputGuard::check() const {
  for (const Output& file : files_) check_file(file);
  check_names_differ();
  for (const Output& directory : directories_) check_directory(directory);
}

void OutputGuard::check_names_differ() const {
  std::map<fs::path, const Output*> outputs;
  for (const Output& file : files_) {
    if (is_stream(file.path)) continue;
    const auto [other, is_new] = outputs.try_emplace(link_target(file.path), &file);
    if (!is_new) {
      throw InputError(fmt::format("{}: named by both {} and {}", file.path.string(),
                                   other->second->flag, file.flag));
    }
  }
}

void OutputGuard::check_file(const Output& output) const {
  const auto& [flag, path, format] = output;
  require_writable(path);
  std::error_code missing;
  const std::optional<FileId> id = id_of(path);
  if (!id || !fs::is_regular_file(path, missing)) return;
  if (std::ranges::any_of(inputs_, [&](const fs::path& input) { return id_of(input) == id; })) {
    refuse(flag, path, "is also an input, which would be lost");
  }
  // A stream is appended to.
  if (is_stream(path)) return;

  const std::string head = head_of(path);
  for (const fs::path& name : {path, link_target(path)}) {
    if (const std::string_view kind = precious_kind(name, head, format); !kind.empty()) {
      refuse(flag, path,
             fmt::format("is {}, which would be lost; name another file, or remove it", kind));
    }
  }
  if (head.empty() || is_report(head)) return;
  for (const fs::path& input : inputs_) {
    if (reaches(input, *id)) {
      refuse(flag, path,
             fmt::format("is a part of the input {}, and would be lost", input.string()));
    }
  }
}

void OutputGuard::check_directory(const Output& output) const {
  const std::optional<FileId> id = id_of(output.path);
  std::error_code ignored;
  if (!id || fs::is_empty(output.path, ignored)) return;
  for (const fs::path& input : inputs_) {
    if (is_present(input) && leads_through(input, *id)) {
      refuse(output.flag, output.path,
             fmt::format("holds the input {}, which would be lost", input.string()));
    }
    if (reaches(input, *id)) {
      refuse(output.flag, output.path,
             fmt::format("is a part of the input {}, and would be lost", input.string()));
    }
  }
}

}  // namespace deoptcheck
