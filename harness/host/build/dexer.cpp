#include "harness/host/build/dexer.h"

#include <set>

#include "support/error.h"
#include "support/process.h"

namespace deoptcheck {
namespace {

std::vector<fs::path> dexer_folders(const fs::path& art_home) {
  std::vector<fs::path> folders = {art_home / "bin"};
  for (const char* program : {"d8", "dx"}) {
    if (const auto found = find_on_path(program)) {
      folders.push_back(fs::canonical(*found).parent_path());
    }
  }
  if (const char* sdk = std::getenv("ANDROID_HOME")) {
    std::error_code has_no_tools;
    const std::set<fs::path> versions(
        fs::directory_iterator(fs::path(sdk) / "build-tools", has_no_tools), {});
    folders.insert(folders.end(), versions.rbegin(), versions.rend());
  }
  return folders;
}

}  // namespace

fs::path find_dexer(const fs::path& art_home) {
  std::error_code unreadable;
  if (const char* named = std::getenv("DEOPTCHECK_DEXER"); named != nullptr && *named != '\0') {
    if (fs::is_regular_file(named, unreadable)) return fs::absolute(named);
    throw InputError(std::string("DEOPTCHECK_DEXER: ") + named + ": no such file");
  }
  const std::vector<fs::path> folders = dexer_folders(art_home);
  for (const char* name : {"d8", "dx.jar", "lib/dx.jar", "../framework/dx.jar"}) {
    for (const fs::path& folder : folders) {
      if (fs::exists(folder / name, unreadable)) return folder / name;
    }
  }
  throw InputError("ART needs d8 or dx: put one on PATH, or set ANDROID_HOME or DEOPTCHECK_DEXER");
}

}  // namespace deoptcheck
