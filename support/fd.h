#pragma once

#include <unistd.h>

#include <string>
#include <string_view>
#include <utility>

namespace deoptcheck {

// Owns one file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(other.release()) {}
  Fd& operator=(Fd&& other) noexcept {
    reset(other.release());
    return *this;
  }
  ~Fd() { reset(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  int release() { return std::exchange(fd_, -1); }
  void reset(int fd = -1) {
    if (fd_ >= 0) ::close(fd_);
    fd_ = fd;
  }

 private:
  int fd_ = -1;
};

// Both ends are closed on exec.
struct Pipe {
  Fd read_end;
  Fd write_end;
};
Pipe make_pipe();

// Two connected sockets, closed on exec. Each can be read and written. A socket raises no SIGPIPE.
std::pair<Fd, Fd> make_socket_pair();

// False, with errno set, if not every byte could be written. A socket raises no SIGPIPE.
[[nodiscard]] bool write_all(int fd, std::string_view bytes);

// Appends what one read gives. False at the end of the input, or on an error.
bool read_some(int fd, std::string& bytes);

}  // namespace deoptcheck
