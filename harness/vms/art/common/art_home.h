#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/files.h"

namespace deoptcheck {

// The files of the machine that an ART is on.
struct ArtFiles {
  std::function<bool(const fs::path&)> exists;
  // At most that many bytes from the start, or "" if it cannot be read.
  std::function<std::string(const fs::path&, size_t)> read_start;
};

// What a build of ART for a host must be told. All empty for a device's ART, which knows it.
struct ArtHome {
  std::vector<std::string> environment;  // NAME=VALUE
  std::vector<std::string> boot_jars;
  // The names under which the image knows those jars. Empty if they are their paths.
  std::vector<std::string> boot_locations;
  fs::path image;
  // Where those names are relative, the runtime's current directory needs a link to this folder,
  // under the folder's first name in them. It finds the resources of its own library through it.
  fs::path linked_folder = {};
  fs::path link_name() const { return *fs::path(boot_locations.front()).begin(); }

  // For dalvikvm, JNI_CreateJavaVM and dex2oat.
  std::vector<std::string> boot_options() const;
  // Those and the image, for the first two.
  std::vector<std::string> options() const;
};

// `library` is the runtime's, and `data` a directory that it may write to. Throws InputError.
ArtHome describe_art_home(const fs::path& library, const fs::path& data, const ArtFiles& files);

}  // namespace deoptcheck
