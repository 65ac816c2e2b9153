#include "profile/export/html_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "profile/export/by_function.h"
#include "profile/export/json_array.h"

namespace deoptcheck::profile {
namespace {

constexpr std::string_view kViewerPage =
#include "viewer_page.inc"
    ;
constexpr std::string_view kDataSlot = "{{profile}}";

void write_frames(std::string_view key, const StackProfile& profile, const Sink& out) {
  const auto encode = [](const Frame& frame) {
    return fmt::format("[{},{}]", json_string(frame.label()), json_string(frame.descriptor));
  };
  write_json_array(key, profile.frames(), encode, out);
}

// In their own order. A parent is as wide as its child and comes first, so none is left out.
std::vector<StackProfile::NodeId> widest_nodes(const std::vector<uint64_t>& weights) {
  std::vector<StackProfile::NodeId> ids(weights.size());
  std::iota(ids.begin(), ids.end(), 0);
  if (ids.size() <= kMaxHtmlBoxes) return ids;
  std::nth_element(ids.begin(), ids.begin() + kMaxHtmlBoxes, ids.end(), [&](auto a, auto b) {
    return weights[a] != weights[b] ? weights[a] > weights[b] : a < b;
  });
  ids.resize(kMaxHtmlBoxes);
  std::ranges::sort(ids);
  return ids;
}

// A node is [parent, frame, total, self, calls]; a root has -1 and its thread.
void write_flame_graph(const StackProfile& profile, const Sink& out) {
  const std::vector<uint64_t> weights = profile.inclusive_weights();
  const std::vector<StackProfile::NodeId> kept = widest_nodes(weights);
  const auto encode = [&](StackProfile::NodeId id) {
    const StackProfile::Node& node = profile.nodes()[id];
    const ptrdiff_t parent =
        node.is_root() ? -1 : std::ranges::lower_bound(kept, node.parent) - kept.begin();
    return fmt::format("[{},{},{},{},{}]", parent, node.is_root() ? node.thread : node.frame,
                       weights[id], node.self, node.calls);
  };
  write_frames("frames", profile, out);
  write_json_array("nodes", kept, encode, out);
  out(fmt::format(",\n\"omittedNodes\":{}", weights.size() - kept.size()));
}

void write_timeline(const StackProfile& profile, const Timeline& timeline, const Sink& out) {
  const auto encode_slice = [](const Timeline::Slice& slice) {
    return fmt::format("[{},{},{},{},{},{:d}]", slice.thread, slice.depth, slice.frame, slice.start,
                       slice.duration, slice.unwound);
  };
  const auto encode_marker = [](const Timeline::Marker& marker) {
    return fmt::format("[{},{}]", marker.time, json_string(marker.text));
  };
  if (!timeline.slices.empty()) write_frames("sliceFrames", profile, out);
  write_json_array("slices", timeline.slices, encode_slice, out);
  write_json_array("markers", timeline.markers, encode_marker, out);
  out(fmt::format(",\n\"omittedSlices\":{},\"clock\":{}", timeline.omitted_slices,
                  json_string(timeline.clock)));
}

void write_page_data(const StackProfile& profile, const Timeline& timeline,
                     std::span<const std::string> warnings, const Sink& out) {
  const ProfileInfo& info = profile.info();
  const auto encode_thread = [](const ProfileThread& thread) {
    return json_string(thread_label(thread));
  };
  out(fmt::format(R"({{"title":{},"event":{},"isTime":{},"total":{})", json_string(info.title),
                  json_string(info.event), info.unit == WeightUnit::kNanoseconds,
                  profile.total_weight()));
  write_json_array("warnings", warnings, json_string, out);
  write_json_array("threads", profile.threads(), encode_thread, out);
  write_flame_graph(join_lines(profile), out);
  write_timeline(profile, timeline, out);
  out("}");
}

}  // namespace

void write_html(const StackProfile& profile, const Sink& out) { write_html(profile, {}, {}, out); }

void write_html(const StackProfile& profile, const Timeline& timeline,
                std::span<const std::string> warnings, const Sink& out) {
  const size_t slot = kViewerPage.find(kDataSlot);
  out(kViewerPage.substr(0, slot));
  write_page_data(profile, timeline, warnings,
                  [&](std::string_view json) { out(json_for_script(json)); });
  out(kViewerPage.substr(slot + kDataSlot.size()));
}

}  // namespace deoptcheck::profile
