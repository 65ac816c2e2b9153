#pragma once

#include <optional>

#include "profile/hprof/hprof_reader.h"
#include "profile/trace/trace_calls.h"

namespace deoptcheck::profile {

// A method trace or hprof text, whichever the file holds.
class ProfileFile {
 public:
  explicit ProfileFile(const fs::path& path, std::optional<TraceClock> clock = {},
                       const ThreadFilter& filter = ThreadFilter());
  ProfileFile(const ProfileFile&) = delete;
  ProfileFile& operator=(const ProfileFile&) = delete;

  const fs::path& path() const { return input_.path(); }
  // Null for hprof text, which has samples but no calls or times.
  const TraceCalls* trace() const { return trace_ ? &*trace_ : nullptr; }
  const std::vector<std::string>& warnings() const;
  const FlatProfile& flat_profile() const;
  StackProfile stacks() const;

 private:
  InputFile input_;
  std::optional<TraceCalls> trace_;
  HprofText hprof_;
  FlatProfile flat_hprof_;
};

}  // namespace deoptcheck::profile
