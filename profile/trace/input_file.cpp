#include "profile/trace/input_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <cstring>

#include "support/error.h"

namespace deoptcheck::profile {

InputFile::InputFile(fs::path path)
    : path_(std::move(path)),
      file_(nullptr, gzclose),
      window_(std::make_unique_for_overwrite<char[]>(kWindow)) {
  file_.reset(gzopen(path_.c_str(), "rbe"));
  if (!file_) fail("cannot read it: " + describe_errno(errno));
}

InputFile::InputFile(fs::path path, int fd)
    : path_(std::move(path)),
      file_(gzdopen(::fcntl(fd, F_DUPFD_CLOEXEC, 0), "rb"), gzclose),
      window_(std::make_unique_for_overwrite<char[]>(kWindow)) {
  if (!file_) fail("cannot read it: " + describe_errno(errno));
}

void InputFile::refill() {
  std::memmove(window_.get(), window_.get() + begin_, end_ - begin_);
  window_offset_ += begin_;
  end_ -= begin_;
  begin_ = 0;
  // A gzip stream that is cut short ends like a plain file, and the format's reader notices.
  const int count = gzread(file_.get(), window_.get() + end_, kWindow - end_);
  if (count < 0) {
    const int saved_errno = errno;
    int code = 0;
    gzerror(file_.get(), &code);
    fail(code == Z_ERRNO ? "cannot read it: " + describe_errno(saved_errno)
                         : "its gzip data is damaged");
  }
  end_ += count;
}

std::string_view InputFile::line() {
  ++line_number_;
  std::string_view text = peek(1);
  size_t newline = text.find('\n');
  if (newline == std::string_view::npos) {
    text = peek(kWindow);
    newline = text.find('\n');
  }
  if (newline != std::string_view::npos) {
    text = text.substr(0, newline + 1);
  } else if (text.size() == kWindow) {
    fail_at_byte(offset(), fmt::format("a line is over the limit of {} KiB", kWindow / 1024));
  }
  skip(text.size());
  return text;
}

bool InputFile::has_only_blanks_left() {
  if (peek(1).find_first_not_of(kBlanks) != std::string_view::npos) return false;
  const std::string_view rest = peek(kWindow);
  return rest.size() < kWindow && rest.find_first_not_of(kBlanks) == std::string_view::npos;
}

void InputFile::rewind() {
  if (gzrewind(file_.get()) != 0) fail("it has to be read twice, so it must be a file, not a pipe");
  begin_ = end_ = window_offset_ = line_number_ = 0;
}

void InputFile::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", path_.string(), cause));
}

void InputFile::fail_at_byte(uint64_t byte, std::string_view cause) const {
  fail(fmt::format("byte {}: {}", byte, cause));
}

void InputFile::fail_at_line(std::string_view cause) const {
  fail(fmt::format("line {}: {}", line_number_, cause));
}

}  // namespace deoptcheck::profile
