#pragma once

#include "harness/vms/art/worker/art_log.h"
#include "support/files.h"

namespace deoptcheck {

// Follows the log of the ART in this process. One thread at a time may use it.
class ArtLogFile {
 public:
  explicit ArtLogFile(const fs::path& path);

  // With all that has been logged so far.
  ArtLogParser& parser();
  // Whether an allocation has failed since the last call.
  bool has_filled_heap();
  // Only between calls of a case, when no line that matters can be lost.
  void shorten();

 private:
  Fd file_;
  ArtLogParser parser_;
  std::string unread_;
  size_t bytes_ = 0;
  bool has_filled_heap_ = false;
};

}  // namespace deoptcheck
