#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "support/files.h"

namespace deoptcheck::profile::perf {

// The bytes of one input, under the name that messages give it. Copies share the bytes.
class InputFile {
 public:
  static constexpr size_t kMaxPipedSize = 2048 * kMiB;

  // Maps a regular file, and reads anything else, such as a pipe. Throws InputError.
  explicit InputFile(const fs::path& path);
  InputFile(std::string name, std::string bytes);

  const std::string& name() const { return name_; }
  std::string_view bytes() const { return bytes_; }

  // Gives back the memory behind a part that has been read. It stays readable.
  void release(size_t begin, size_t end) const;

  // Both throw InputError.
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_as_not(std::string_view expected_kind) const;

 private:
  std::string name_;
  std::shared_ptr<const void> owner_;
  std::string_view bytes_;
  bool mapped_ = false;
};

}  // namespace deoptcheck::profile::perf
