#include "support/standard_streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "support/error.h"

namespace deoptcheck {
namespace {

// `code` is 0 if the cause is no longer known.
[[noreturn]] void stdout_failed(int code) {
  throw InputError("cannot write to standard output" +
                   (code != 0 ? ": " + describe_errno(code) : ""));
}

}  // namespace

void prepare_standard_streams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(fd, F_GETFD) < 0) ::open(fd == STDOUT_FILENO ? "/dev/full" : "/dev/null", O_RDWR);
  }
  // Unlike SIG_IGN, a handler is not passed on to the programs under test.
  std::signal(SIGXFSZ, [](int /*signal*/) {});
}

void write_to_stdout(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) < bytes.size()) stdout_failed(errno);
}

void finish_stdout() {
  if (std::fflush(stdout) != 0) stdout_failed(errno);
  if (std::ferror(stdout) != 0) stdout_failed(0);
  // NFS reports a full disk only when a descriptor is closed.
  const int copy = ::dup(STDOUT_FILENO);
  if (copy >= 0 && ::close(copy) != 0) stdout_failed(errno);
}

}  // namespace deoptcheck
