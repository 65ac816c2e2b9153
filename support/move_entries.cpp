#include "support/move_entries.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "support/error.h"
#include "support/file_access.h"

namespace deoptcheck {

void move_entries(const fs::path& from, const fs::path& to, const fs::path& last) {
  std::vector<fs::path> drafts(fs::directory_iterator(from), {});
  std::partition(drafts.begin(), drafts.end(),
                 [&](const fs::path& draft) { return draft.filename() != last; });
  for (const fs::path& draft : drafts) {
    const fs::path target = to / draft.filename();
    std::error_code error;
    if (fs::is_regular_file(target, error) && fs::is_regular_file(draft, error)) {
      copy_access(target, Fd(::open(draft.c_str(), O_RDONLY | O_CLOEXEC)));
    }
    fs::rename(draft, target, error);
    if (error) {
      throw InputError(fmt::format("{}: cannot write: {}", target.string(), error.message()));
    }
  }
}

}  // namespace deoptcheck
