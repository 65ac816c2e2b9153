#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "support/files.h"

struct gzFile_s;

namespace deoptcheck::profile {

// Reads a file or a pipe, gzipped or not, through a window of fixed size. A view that it returns
// lasts until the next peek() or line().
class InputFile {
 public:
  static constexpr size_t kWindow = size_t{256} * 1024;
  static constexpr std::string_view kBlanks = " \t\r\n";

  explicit InputFile(fs::path path);
  // Reads from where the descriptor stands, and leaves it open. The path is only its name.
  InputFile(fs::path path, int fd);

  const fs::path& path() const { return path_; }
  uint64_t offset() const { return window_offset_ + begin_; }
  // Of the line that line() gave last.
  uint64_t line_number() const { return line_number_; }

  // The next bytes: at least `count`, which is at most kWindow, unless the file ends first.
  std::string_view peek(size_t count) {
    if (end_ - begin_ < count) refill();
    return {window_.get() + begin_, end_ - begin_};
  }
  // At most as many bytes as peek() gave.
  void skip(size_t count) { begin_ += count; }
  // The next line with its newline, which only the last can lack. Empty at the end of the file.
  std::string_view line();
  // An editor or a transfer as text may add them to a whole file.
  bool has_only_blanks_left();
  void rewind();

  // Each throws an InputError that names the file.
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_at_byte(uint64_t byte, std::string_view cause) const;
  [[noreturn]] void fail_at_line(std::string_view cause) const;

 private:
  void refill();

  fs::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<char[]> window_;
  size_t begin_ = 0;
  size_t end_ = 0;
  uint64_t window_offset_ = 0;
  uint64_t line_number_ = 0;
};

}  // namespace deoptcheck::profile
