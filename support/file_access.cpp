#include "support/file_access.h"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <array>

namespace deoptcheck {

void copy_access(const fs::path& from, const Fd& to) {
  struct stat old {};
  if (::stat(from.c_str(), &old) != 0) return;
  const bool keeps_group = ::fchown(to.get(), old.st_uid, old.st_gid) == 0 ||
                           ::fchown(to.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
  constexpr const char* kAccessList = "system.posix_acl_access";
  std::array<char, XATTR_SIZE_MAX> list;
  const ssize_t size = ::getxattr(from.c_str(), kAccessList, list.data(), list.size());
  if (size < 0 || ::fsetxattr(to.get(), kAccessList, list.data(), size, 0) != 0) {
    ::fremovexattr(to.get(), kAccessList);
  }
  // Another group gets no more than everybody had.
  const mode_t withheld = keeps_group ? 0 : S_IRWXG & ~(old.st_mode << 3);
  ::fchmod(to.get(), old.st_mode & ACCESSPERMS & ~withheld);
}

}  // namespace deoptcheck
