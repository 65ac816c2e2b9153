#pragma once

#include "harness/model/messages.h"
#include "support/files.h"

namespace deoptcheck {

struct HotSpotOptions {
  std::vector<std::string> words;
  fs::path log;
  fs::path users_log;  // where -XX:LogFile or -XX:+LogCompilation would have put it
};

// The user's options, between the harness's defaults and those that the proof depends on.
HotSpotOptions hotspot_options(const Start& start, bool is_jdk8);

}  // namespace deoptcheck
