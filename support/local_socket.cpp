#include "support/local_socket.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "support/error.h"

namespace deoptcheck {
namespace {

// By way of the directory's descriptor, since an address holds only a short path.
template <typename Attach>
Fd socket_at(const std::filesystem::path& path, Attach attach) {
  const Fd folder(::open(path.parent_path().c_str(), O_PATH | O_CLOEXEC));
  Fd made(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{AF_UNIX, {}};
  fmt::format_to_n(address.sun_path, sizeof address.sun_path - 1, "/proc/self/fd/{}/{}",
                   folder.get(), path.filename().string());
  const bool is_attached =
      attach(made.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  return is_attached ? std::move(made) : Fd();
}

}  // namespace

Fd listen_at(const std::filesystem::path& socket) {
  Fd listener = socket_at(socket, ::bind);
  if (!listener || ::listen(listener.get(), SOMAXCONN) != 0) {
    throw InputError(fmt::format("{}: cannot hold a socket: {}", socket.parent_path().string(),
                                 describe_errno(errno)));
  }
  return listener;
}

Fd connect_to(const std::filesystem::path& socket) { return socket_at(socket, ::connect); }

}  // namespace deoptcheck
