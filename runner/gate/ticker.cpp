#include "runner/gate/ticker.h"

#include <condition_variable>
#include <mutex>

namespace deoptcheck::runner {

Ticker::Ticker(std::function<void()> tick)
    : thread_([tick = std::move(tick)](const std::stop_token& stop) {
        std::mutex idle;
        std::unique_lock lock(idle);
        std::condition_variable_any sleeper;
        const auto is_over = [&] { return stop.stop_requested(); };
        while (!sleeper.wait_for(lock, stop, std::chrono::seconds(1), is_over)) tick();
      }) {}

}  // namespace deoptcheck::runner
