#include "profile/trace/profile_file.h"

#include "profile/export/by_function.h"
#include "profile/trace/file_kind.h"
#include "profile/trace/trace_views.h"

namespace deoptcheck::profile {

ProfileFile::ProfileFile(const fs::path& path, std::optional<TraceClock> clock,
                         const ThreadFilter& filter)
    : input_(path) {
  if (identify_file(input_) == FileKind::kMethodTrace) {
    trace_.emplace(input_, clock, filter);
    return;
  }
  if (clock == TraceClock::kWall) input_.fail("hprof text has CPU samples, and no wall clock");
  hprof_ = read_hprof(input_);
  const std::string problem = filter.problem_with(hprof_.profile.threads());
  if (!problem.empty()) input_.fail(problem);
  hprof_.profile = filter.apply(hprof_.profile);
  flat_hprof_ = flatten(join_lines(hprof_.profile));
}

const std::vector<std::string>& ProfileFile::warnings() const {
  return trace_ ? trace_->info().warnings : hprof_.warnings;
}

const FlatProfile& ProfileFile::flat_profile() const {
  return trace_ ? trace_->flat_profile() : flat_hprof_;
}

StackProfile ProfileFile::stacks() const { return trace_ ? call_tree(*trace_) : hprof_.profile; }

}  // namespace deoptcheck::profile
