#include "profile/trace/trace_views.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace deoptcheck::profile {
namespace {

// Finds the frames of a trace's methods in a StackProfile.
class MethodFrames {
 public:
  MethodFrames(const TraceInfo& info, StackProfile& profile) : info_(info), profile_(profile) {}

  StackProfile::FrameId of(uint64_t method) {
    const auto [entry, is_new] = ids_.try_emplace(method);
    if (is_new) entry->second = profile_.add_frame(info_.method(method));
    return entry->second;
  }

 private:
  const TraceInfo& info_;
  StackProfile& profile_;
  std::unordered_map<uint64_t, StackProfile::FrameId> ids_;
};

class TreeBuilder : public CallListener {
 public:
  TreeBuilder(const TraceCalls& calls, StackProfile& tree)
      : tree_(tree), frames_(calls.info(), tree) {
    for (const FlatProfile::Thread& thread : calls.flat_profile().threads) {
      innermost_[thread.thread.id] = tree.add_thread(thread.thread);
    }
  }

  void enter(const Call& call) override {
    StackProfile::NodeId& node = innermost_.at(call.thread);
    node = tree_.add_child(node, frames_.of(call.method));
  }

  void leave(const Call& call, uint64_t /*end*/, uint64_t self, CallEnd /*how*/) override {
    StackProfile::NodeId& node = innermost_.at(call.thread);
    tree_.add_weight(node, self, 1);
    node = tree_.nodes()[node].parent;
  }

 private:
  StackProfile& tree_;
  MethodFrames frames_;
  std::unordered_map<uint32_t, StackProfile::NodeId> innermost_;
};

class SliceCollector : public CallListener {
 public:
  SliceCollector(const TraceInfo& info, StackProfile& tree, size_t limit, Timeline& timeline)
      : frames_(info, tree), limit_(limit), timeline_(timeline) {
    for (uint32_t i = 0; i < tree.threads().size(); ++i) lanes_[tree.threads()[i].id].index = i;
  }

  void enter(const Call& call) override { ++lanes_.at(call.thread).depth; }

  void leave(const Call& call, uint64_t end, uint64_t /*self*/, CallEnd how) override {
    Lane& lane = lanes_.at(call.thread);
    timeline_.slices.push_back({lane.index, frames_.of(call.method), --lane.depth,
                                how == CallEnd::kUnwind, call.start, end - call.start});
    if (timeline_.slices.size() > 2 * limit_) drop_shortest();
  }

  // A caller is as long as its callee and less deep, so it is never the one to go.
  void drop_shortest() {
    std::vector<Timeline::Slice>& slices = timeline_.slices;
    if (slices.size() <= limit_) return;
    std::nth_element(slices.begin(), slices.begin() + limit_, slices.end(),
                     [](const Timeline::Slice& a, const Timeline::Slice& b) {
                       return std::tie(b.duration, a.depth) < std::tie(a.duration, b.depth);
                     });
    timeline_.omitted_slices += slices.size() - limit_;
    slices.resize(limit_);
  }

 private:
  struct Lane {
    uint32_t index = 0;
    uint32_t depth = 0;
  };

  MethodFrames frames_;
  size_t limit_;
  Timeline& timeline_;
  std::unordered_map<uint32_t, Lane> lanes_;
};

}  // namespace

StackProfile call_tree(const TraceCalls& calls) {
  StackProfile tree(calls.profile_info());
  TreeBuilder builder(calls, tree);
  calls.replay(builder);
  const std::vector<uint64_t> weights = tree.inclusive_weights();
  for (const auto& [thread, total] : calls.flat_profile().threads) {
    const StackProfile::NodeId root = tree.add_thread(thread);
    tree.add_weight(root, total - std::min(total, weights[root]));
  }
  return tree;
}

Timeline longest_calls(const TraceCalls& calls, StackProfile& tree, size_t limit) {
  Timeline timeline;
  timeline.clock = clock_name(calls.timeline_clock());
  SliceCollector collector(calls.info(), tree, limit, timeline);
  calls.replay_timeline(collector);
  collector.drop_shortest();
  for (const DeoptMarker& deopt : calls.info().deopts) {
    timeline.markers.push_back(
        {deopt.wall_nanos,
         fmt::format("deoptimized {} at bci {}, from {}", deopt.method, deopt.bci, deopt.tier)});
  }
  return timeline;
}

}  // namespace deoptcheck::profile
