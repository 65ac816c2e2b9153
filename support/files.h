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

// The whole file. Throws InputError if it cannot be read or holds more than `limit` bytes.
std::string read_file(const fs::path& path, size_t limit);

// A file that appears whole, at commit(), or not at all. A device or pipe, such as /dev/stdout, is
// written directly. Every failure is an InputError that names the file.
class AtomicFile {
 public:
  explicit AtomicFile(fs::path path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  void flush();
  [[noreturn]] void fail(int code) const;

  fs::path path_;
  fs::path target_;
  std::string draft_;
  Fd fd_;
  std::string buffer_;
};

void write_file(const fs::path& path, std::string_view bytes);

// Also makes its parents. Throws InputError.
void make_directory(const fs::path& directory);

// Throws the error that writing `path` would give, so that it comes before the work and not after.
void require_writable(const fs::path& path);

}  // namespace deoptcheck
