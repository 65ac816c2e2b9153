#pragma once

#include <set>

#include "harness/worker/vm/java.h"

namespace deoptcheck {

// From now on, the loader gets those classes from a folder of the jar, whatever it has read for
// them. All else about them stays as the VM's own loading makes it.
void swap_classes(jobject loader, std::set<std::string> names, jstring jar, jstring folder,
                  jbooleanArray live_sites);

}  // namespace deoptcheck
