#include "profile/export/by_function.h"

namespace deoptcheck::profile {
namespace {

StackProfile with_frames_replaced(const StackProfile& profile, Frame (*replace)(const Frame&),
                                  bool keep_threads = true) {
  StackProfile joined(profile.info());
  std::vector<StackProfile::FrameId> frames;
  frames.reserve(profile.frames().size());
  for (const Frame& frame : profile.frames()) frames.push_back(joined.add_frame(replace(frame)));

  std::vector<StackProfile::NodeId> nodes;
  nodes.reserve(profile.nodes().size());
  for (const StackProfile::Node& node : profile.nodes()) {
    nodes.push_back(node.is_root() ? joined.add_thread(keep_threads ? profile.threads()[node.thread]
                                                                    : ProfileThread())
                                   : joined.add_child(nodes[node.parent], frames[node.frame]));
    joined.add_weight(nodes.back(), node.self, node.calls);
  }
  return joined;
}

}  // namespace

StackProfile join_lines(const StackProfile& profile) {
  return with_frames_replaced(profile, [](const Frame& frame) {
    return Frame{frame.class_name, frame.name, frame.descriptor, frame.file};
  });
}

StackProfile drop_descriptors(const StackProfile& profile) {
  return with_frames_replaced(profile, [](const Frame& frame) {
    return Frame{frame.class_name, frame.name, "", frame.file, frame.line};
  });
}

StackProfile join_overloads(const StackProfile& profile) {
  return with_frames_replaced(profile, [](const Frame& frame) {
    return Frame{frame.class_name, frame.name};
  });
}

StackProfile join_threads(const StackProfile& profile) {
  return with_frames_replaced(
      profile, [](const Frame& frame) { return frame; }, /*keep_threads=*/false);
}

}  // namespace deoptcheck::profile
