#pragma once

#include <string>
#include <vector>

#include "support/files.h"
#include "support/janitor.h"

namespace deoptcheck {

// The places for temporary files, best first: `preferred` (TMPDIR if that is empty), /tmp,
// /data/local/tmp and /sdcard.
std::vector<fs::path> temp_chain(const std::string& preferred = "");

// Why files cannot be kept in the directory (missing, read-only, full), or "" if they can.
std::string temp_directory_problem(const fs::path& directory);

struct TempFile {
  Fd fd;
  fs::path path;
};

// Each creates its entry exclusively, in the first usable directory. If there is none, the
// InputError lists every directory with its reason. The caller removes the entry.
TempFile create_temp_file(const std::vector<fs::path>& chain, const std::string& prefix,
                          const std::string& suffix);
fs::path create_temp_directory(const std::vector<fs::path>& chain, const std::string& prefix);

// A temporary directory that goes, with all that it holds, when this object does or the process is
// killed.
class TempDirectory {
 public:
  explicit TempDirectory(const std::string& prefix,
                         const std::vector<fs::path>& chain = temp_chain());

  // Absolute.
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Janitor janitor_;
};

}  // namespace deoptcheck
