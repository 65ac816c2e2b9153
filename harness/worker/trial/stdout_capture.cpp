#include "harness/worker/trial/stdout_capture.h"

#include <fcntl.h>
#include <poll.h>

#include <cstdio>
#include <thread>

#include "harness/model/observation.h"

namespace deoptcheck {

StdoutCapture::StdoutCapture() : pipe_(make_pipe()) {
  ::fcntl(pipe_.read_end.get(), F_SETFL, O_NONBLOCK);
  ::dup2(pipe_.write_end.get(), STDOUT_FILENO);
  std::thread([this] {
    while (true) {
      pollfd end{pipe_.read_end.get(), POLLIN, 0};
      ::poll(&end, 1, -1);
      const std::lock_guard lock(mutex_);
      drain();
    }
  }).detach();
}

std::string StdoutCapture::take() {
  std::fflush(stdout);
  const std::lock_guard lock(mutex_);
  drain();
  if (rest_) text_ += "\n[more output, with the hash " + rest_->hex() + "]\n";
  rest_.reset();
  return std::exchange(text_, {});
}

// Reads no more than a pipe can hold, since a leaked thread may write for ever.
void StdoutCapture::drain() {
  for (int reads = 0; reads < 16 && read_some(pipe_.read_end.get(), text_); ++reads) {
    if (text_.size() <= kMaxStdoutBytes) continue;
    if (!rest_) rest_.emplace();
    rest_->add(std::string_view(text_).substr(kMaxStdoutBytes));
    text_.resize(kMaxStdoutBytes);
  }
}

}  // namespace deoptcheck
