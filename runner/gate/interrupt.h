#pragma once

namespace deoptcheck::runner {

// From now on Ctrl-C, SIGTERM and SIGHUP ask the work to stop in good order.
void catch_interrupts();

void request_stop();
bool stop_requested();

}  // namespace deoptcheck::runner
