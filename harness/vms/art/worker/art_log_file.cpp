#include "harness/vms/art/worker/art_log_file.h"

#include <fcntl.h>

#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr size_t kLongestArtLog = 4 * kMiB;
constexpr std::string_view kAllocationFailed = "Throwing OutOfMemoryError \"Failed to allocate";

}  // namespace

ArtLogFile::ArtLogFile(const fs::path& path) : file_(::open(path.c_str(), O_RDWR | O_CLOEXEC)) {}

ArtLogParser& ArtLogFile::parser() {
  const size_t known = unread_.size();
  while (read_some(file_.get(), unread_)) continue;
  bytes_ += unread_.size() - known;
  const size_t whole = unread_.rfind('\n') + 1;
  for (const std::string_view line : split(std::string_view(unread_).substr(0, whole), '\n')) {
    parser_.add_line(line);
    has_filled_heap_ |= line.find(kAllocationFailed) != std::string_view::npos;
  }
  unread_.erase(0, whole);
  return parser_;
}

bool ArtLogFile::has_filled_heap() {
  parser();
  return std::exchange(has_filled_heap_, false);
}

void ArtLogFile::shorten() {
  if (bytes_ < kLongestArtLog) return;
  parser();
  if (::ftruncate(file_.get(), 0) == 0) bytes_ = ::lseek(file_.get(), 0, SEEK_SET);
}

}  // namespace deoptcheck
