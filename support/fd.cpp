#include "support/fd.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "support/error.h"

namespace deoptcheck {

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw InputError("cannot create a pipe: " + describe_errno(errno));
  }
  return {Fd(ends[0]), Fd(ends[1])};
}

std::pair<Fd, Fd> make_socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw InputError("cannot create a socket pair: " + describe_errno(errno));
  }
  return {Fd(ends[0]), Fd(ends[1])};
}

bool read_some(int fd, std::string& bytes) {
  std::array<char, 65536> chunk;
  ssize_t count = 0;
  while ((count = ::read(fd, chunk.data(), chunk.size())) < 0 && errno == EINTR) continue;
  if (count > 0) bytes.append(chunk.data(), count);
  return count > 0;
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t written = ::send(fd, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (written < 0 && errno == ENOTSOCK) written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace deoptcheck
