#include "harness/host/stress/input_copy.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

namespace deoptcheck {
namespace {

constexpr size_t kPipeBytes = 1 << 16;
constexpr int kPollMillis = 20;

mode_t type_of_stdin() {
  struct stat status {};
  return ::fstat(STDIN_FILENO, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

}  // namespace

InputCopy::InputCopy(fs::path file) : file_(std::move(file)) {
  if (type_of_stdin() == S_IFIFO) return;
  const bool is_file = type_of_stdin() == S_IFREG;
  file_ = is_file ? "/proc/self/fd/0" : "/dev/null";
  if (is_file) start_ = ::lseek(STDIN_FILENO, 0, SEEK_CUR);
}

Fd InputCopy::for_first_run() {
  if (type_of_stdin() != S_IFIFO) return Fd(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
  write_file(file_, "");
  Pipe pipe = make_pipe();
  Fd theirs(::fcntl(pipe.read_end.get(), F_DUPFD_CLOEXEC, 0));
  pump_ = std::thread(&InputCopy::pass_on, this, std::move(pipe));
  return theirs;
}

void InputCopy::end_first_run() {
  must_stop_ = true;
  if (pump_.joinable()) pump_.join();
}

Fd InputCopy::for_later_run() const {
  Fd copy(::open(file_.c_str(), O_RDONLY | O_CLOEXEC));
  ::lseek(copy.get(), start_, SEEK_SET);
  return copy;
}

// tee() shows the command the bytes without taking them. They are taken once it has read them.
void InputCopy::pass_on(Pipe pipe) {
  const Fd kept(::open(file_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  while (!must_stop_) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (::poll(&input, 1, kPollMillis) <= 0) continue;
    const ssize_t shown = ::tee(STDIN_FILENO, pipe.write_end.get(), kPipeBytes, SPLICE_F_NONBLOCK);
    if (shown < 0 && errno == EAGAIN) continue;
    if (shown <= 0) return;
    int unread = 0;
    for (std::chrono::microseconds pause(20);;
         pause = std::min(2 * pause, std::chrono::microseconds(5000))) {
      const bool is_last_look = must_stop_;
      if (::ioctl(pipe.read_end.get(), FIONREAD, &unread) != 0 || unread == 0 || is_last_look)
        break;
      std::this_thread::sleep_for(pause);
    }
    std::string bytes(shown - unread, '\0');
    if (::read(STDIN_FILENO, bytes.data(), bytes.size()) < 0) return;
    std::ignore = write_all(kept.get(), bytes);
  }
}

}  // namespace deoptcheck
