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

// The same for a VM that a command starts with the options `given`, which keep their meaning.
HotSpotOptions stressed_options(const StressWelcome& welcome,
                                const std::vector<std::string>& given);

// Those that the VM takes from the environment come first.
std::vector<std::string> with_environment(const std::vector<std::string>& given);

bool has_own_white_box(const std::vector<std::string>& options);

}  // namespace deoptcheck
