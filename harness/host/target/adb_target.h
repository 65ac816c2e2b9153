#pragma once

#include "harness/host/target/target.h"
#include "support/layout.h"

namespace deoptcheck {

struct DeviceFacts {
  std::string abi;  // both are empty unless it is Android
  std::string api_level;
  std::string machine;
  // Each with why it cannot be used, or with "".
  std::vector<std::pair<std::string, std::string>> temp_directories;
};

// Both throw an InputError that names the device.
DeviceFacts probe_device(const Layout& layout, const std::string& serial);
std::unique_ptr<Target> make_adb_target(const Layout& layout, const std::string& serial);

}  // namespace deoptcheck
