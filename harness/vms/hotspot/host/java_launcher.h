#pragma once

#include "harness/host/launch/launcher.h"

namespace deoptcheck::run_test {

std::unique_ptr<Launcher> make_java_launcher(const VmInstall& vm, const RunOptions& options);

}  // namespace deoptcheck::run_test
