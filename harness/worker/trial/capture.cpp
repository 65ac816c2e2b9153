#include "harness/worker/trial/capture.h"

#include <fcntl.h>
#include <poll.h>

#include <thread>

#include "harness/model/outcome.h"

namespace deoptcheck {

Capture::Capture(Fd echo) : pipe_(make_pipe()), echo_(std::move(echo)) {
  ::fcntl(pipe_.read_end.get(), F_SETFL, O_NONBLOCK);
  std::thread([this] {
    // Most output is taken before it could fill the pipe, and a thread that woke at each line
    // would take the processor from the case.
    constexpr std::chrono::microseconds kLinger(300);
    while (true) {
      pollfd end{pipe_.read_end.get(), POLLIN, 0};
      ::poll(&end, 1, -1);
      std::this_thread::sleep_for(kLinger);
      const std::lock_guard lock(mutex_);
      drain();
    }
  }).detach();
}

std::string Capture::take() {
  const std::lock_guard lock(mutex_);
  drain();
  if (rest_) text_ += "\n[more output, with the hash " + rest_->hex() + "]\n";
  rest_.reset();
  return std::exchange(text_, {});
}

// Reads no more than a pipe can hold, since a leaked thread may write for ever.
void Capture::drain() {
  for (int reads = 0; reads < 16; ++reads) {
    const size_t known = text_.size();
    if (!read_some(pipe_.read_end.get(), text_)) return;
    if (echo_) std::ignore = write_all(echo_.get(), std::string_view(text_).substr(known));
    if (text_.size() <= kMaxOutputBytes) continue;
    if (!rest_) rest_.emplace();
    rest_->add(std::string_view(text_).substr(kMaxOutputBytes));
    text_.resize(kMaxOutputBytes);
  }
}

}  // namespace deoptcheck
