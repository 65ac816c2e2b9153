#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "support/fd.h"

namespace deoptcheck {

namespace fs = std::filesystem;

constexpr size_t kMiB = size_t{1} << 20;

// False also where the path cannot be looked at, for which fs::exists throws.
bool is_present(const fs::path& path);

// A device or pipe, or a name for an open file such as /dev/stdout.
bool is_stream(const fs::path& path);

// The absolute path that is left when every link is followed. Its last part need not exist.
fs::path link_target(const fs::path& path);

// The whole file. Throws InputError if it cannot be read or holds more than `limit` bytes, and at
// once if it is a pipe or a device, which might never end.
std::string read_file(const fs::path& path, size_t limit);

// The same for a path from the command line, where a pipe is meant, as in <(...) or /dev/stdin.
std::string read_file_or_pipe(const fs::path& path, size_t limit);

// A file that appears whole, at commit(), or not at all, even if the process is killed. It keeps
// the mode, access list and owner of the file that it replaces, and links to it stay links. A
// stream is written directly. Every failure is an InputError that names the file.
class AtomicFile {
 public:
  explicit AtomicFile(fs::path path);

  void write(std::string_view bytes);
  void commit();

 private:
  void flush();
  void put_in_place();
  [[noreturn]] void fail(int code) const;

  fs::path path_;
  fs::path target_;  // empty for a stream
  Fd fd_;
  std::string buffer_;
};

void write_file(const fs::path& path, std::string_view bytes);

// Also makes its parents. Throws InputError.
void make_directory(const fs::path& directory);

// Throws the error that writing `path` would give, so that it comes before the work and not after.
void require_writable(const fs::path& path);

}  // namespace deoptcheck
