#pragma once

#include "harness/worker/vm/vm.h"

namespace deoptcheck {

void prepare_process_for_art();
std::unique_ptr<Vm> create_art_vm(const Start& start, EndingHandler on_ending);

}  // namespace deoptcheck
