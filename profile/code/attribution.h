#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/code/tick_profile.h"

namespace deoptcheck::profile::code {

struct AttributionOptions {
  // Put in front of every file name in the recording.
  std::string host_root = {};
  std::string gc_marker = "/tmp/__v8_gc__";
  // The only event whose samples count; all do if this is empty.
  std::string event = {};
  // Likewise the only processes.
  std::vector<uint32_t> pids = {};

  // Logs that the user named. For a process that they do not cover, a jitdump and a perf map are
  // sought in `log_directory`, and where the process wrote them.
  std::vector<CodeLog> code_logs = {};
  fs::path log_directory = {};

  bool name_kernel_symbols = false;
  std::optional<InputFile> kallsyms = {};
  // If known, the release of the kernel that they describe; they are not used for another.
  std::string kallsyms_release = {};

  // Use what is whole of a file that is cut short, with a warning in place of the error.
  bool allow_truncated = false;
  bool keep_bodies = false;
  bool keep_stacks = false;
};

// Gives each sample of a recording to the code that was at its address at its time.
TickProfile attribute_ticks(const InputFile& recording, AttributionOptions options);

}  // namespace deoptcheck::profile::code
