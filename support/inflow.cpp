#include "support/inflow.h"

#include <poll.h>

#include <algorithm>
#include <vector>

namespace deoptcheck {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kLongestWait{100};

// False if no inflow had anything, not even its end.
bool read_once(std::initializer_list<Inflow*> inflows, milliseconds wait) {
  std::vector<pollfd> ends;
  for (const Inflow* inflow : inflows) ends.push_back({inflow->fd.get(), POLLIN, 0});
  if (::poll(ends.data(), ends.size(), static_cast<int>(wait.count())) <= 0) return false;
  auto end = ends.begin();
  for (Inflow* inflow : inflows) {
    if ((end++)->revents == 0) continue;
    std::string& text = inflow->text;
    if (!read_some(inflow->fd.get(), text)) inflow->fd.reset();
    if (text.size() / 2 >= inflow->kept_bytes) text.erase(0, text.size() - inflow->kept_bytes);
  }
  return true;
}

}  // namespace

ReadEnd read_until(std::initializer_list<Inflow*> inflows, const ReadLimits& limits) {
  const auto is_done = [&] { return limits.is_done && limits.is_done(); };
  milliseconds silence{0};
  while (!is_done()) {
    const bool is_open =
        std::ranges::any_of(inflows, [](const Inflow* one) { return static_cast<bool>(one->fd); });
    if (limits.writer_has_ended ? limits.writer_has_ended() : !is_open) {
      read_pending(inflows);
      return is_done() ? ReadEnd::kDone : ReadEnd::kEnded;
    }
    if (ReadLimits::Clock::now() > limits.deadline) return ReadEnd::kDeadline;
    if (limits.silence && silence >= *limits.silence) return ReadEnd::kSilence;
    // A writer that has closed everything is usually about to end, and nothing wakes us for that.
    const milliseconds wait =
        is_open ? kLongestWait : std::clamp(silence / 8, milliseconds(1), kLongestWait);
    silence = read_once(inflows, wait) ? milliseconds(0) : silence + wait;
  }
  return ReadEnd::kDone;
}

void read_pending(std::initializer_list<Inflow*> inflows) {
  // More than any pipe holds. The bound is for a writer that goes on.
  constexpr int kMostReads = 64;
  for (int reads = 0; reads < kMostReads && read_once(inflows, milliseconds(0)); ++reads) continue;
}

}  // namespace deoptcheck
