#pragma once

#include <vector>

#include "profile/export/sink.h"
#include "profile/export/tree_order.h"
#include "profile/trace/profile_file.h"

namespace deoptcheck::profile {

enum class MethodOrder : uint8_t { kExclusive, kInclusive, kCalls };

struct ReportOptions {
  bool tree = false;
  MethodOrder order = MethodOrder::kExclusive;
  size_t max_methods = SIZE_MAX;
  size_t max_depth = SIZE_MAX;
};

// What `trace show` prints, chosen and in order, for the text and JSON forms to lay out.
struct Report {
  Report(const ProfileFile& file, const ReportOptions& options);

  const ProfileFile& file;
  bool is_tree;
  std::vector<const FlatProfile::Method*> methods;
  StackProfile tree;
  std::vector<uint64_t> tree_weights;
  std::vector<TreePlace> tree_places;
};

void write_text_report(const Report& report, const Sink& out);
void write_json_report(const Report& report, const Sink& out);

}  // namespace deoptcheck::profile
