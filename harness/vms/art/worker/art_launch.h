#pragma once

#include "harness/model/messages.h"
#include "harness/worker/vm/java.h"

namespace deoptcheck {

struct LaunchedArt {
  JNIEnv* env = nullptr;
  bool is_embedded = false;
  std::vector<std::string> options = {};
};

// Creates the runtime on this thread. Where libart cannot be loaded, this process becomes dalvikvm
// instead, which enters the worker again through its JNI library.
LaunchedArt launch_art(const Start& start);

// Makes launch_art() give the runtime that has called this library.
void adopt_running_art(JNIEnv* env);

// Whether DEOPTCHECK_ART_MODE lists the word.
bool art_mode_has(std::string_view word);

}  // namespace deoptcheck
