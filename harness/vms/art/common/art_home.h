#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/files.h"

namespace deoptcheck {

// What a build of ART for a host must be told. All empty for a device's ART, which knows it.
struct ArtHome {
  std::vector<std::string> environment;  // NAME=VALUE
  std::string boot_class_path;           // as an option
  fs::path image;

  // For dalvikvm or JNI_CreateJavaVM.
  std::vector<std::string> options() const;
};

// `data` is a directory that ART may write to. Throws InputError.
ArtHome describe_art_home(const fs::path& home, const fs::path& data,
                          const std::function<bool(const fs::path&)>& exists);

}  // namespace deoptcheck
