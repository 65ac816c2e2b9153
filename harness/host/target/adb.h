#pragma once

// The adb program. Every call has a time limit, since adb waits for ever on a silent device.

#include <string>
#include <vector>

#include "support/process.h"

namespace deoptcheck {

struct AdbDevice {
  std::string serial;
  std::string state;  // "device" if it can be used
};

// Throws InputError if adb is missing or fails.
std::vector<AdbDevice> list_adb_devices();

// The serials that a list of adb and adb:SERIAL means. Throws InputError if one cannot be used.
std::vector<std::string> choose_adb_devices(const std::vector<std::string>& targets);

// Throws InputError, which names the device, if adb fails.
std::string run_adb(const std::string& serial, const std::vector<std::string>& arguments);

// Runs a script with the device's shell. The arguments arrive as they are, as $1 and so on.
std::vector<std::string> adb_shell_arguments(const std::string& script,
                                             const std::vector<std::string>& arguments);

}  // namespace deoptcheck
