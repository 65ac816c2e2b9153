#include "profile/export/stack_profile.h"

#include <fmt/format.h>

#include "support/error.h"

namespace deoptcheck::profile {

std::string Frame::label() const { return class_name.empty() ? name : class_name + '.' + name; }

std::string thread_label(const ProfileThread& thread) {
  return thread.name.empty() ? fmt::format("thread {}", thread.id) : thread.name;
}

size_t StackProfile::FrameHash::operator()(const Frame& frame) const {
  size_t hash = frame.line;
  for (const std::string* part : {&frame.class_name, &frame.name, &frame.descriptor, &frame.file}) {
    hash = hash * 31 + std::hash<std::string>()(*part);
  }
  return hash;
}

StackProfile::FrameId StackProfile::add_frame(const Frame& frame) {
  const auto [entry, is_new] = frame_ids_.try_emplace(frame, frames_.size());
  if (is_new) frames_.push_back(frame);
  return entry->second;
}

StackProfile::NodeId StackProfile::add_thread(const ProfileThread& thread) {
  if (const auto known = roots_.find(thread.id); known != roots_.end()) return known->second;
  const auto index = static_cast<uint32_t>(threads_.size());
  const NodeId root = add_node({.parent = kNone, .frame = kNone, .thread = index});
  threads_.push_back(thread);
  return roots_[thread.id] = root;
}

StackProfile::NodeId StackProfile::add_child(NodeId parent, FrameId frame) {
  const uint64_t key = uint64_t{parent} << 32 | frame;
  if (const auto known = children_.find(key); known != children_.end()) return known->second;
  const NodeId node = add_node({.parent = parent, .frame = frame, .thread = nodes_[parent].thread});
  return children_[key] = node;
}

StackProfile::NodeId StackProfile::add_node(const Node& node) {
  if (nodes_.size() == kMaxNodes) {
    throw InputError(fmt::format("over the limit of {} distinct call paths", kMaxNodes));
  }
  nodes_.push_back(node);
  return nodes_.size() - 1;
}

void StackProfile::add_weight(NodeId node, uint64_t weight, uint64_t calls) {
  if (weight > INT64_MAX - total_weight_) {
    throw InputError("the profile's total weight does not fit in 63 bits");
  }
  total_weight_ += weight;
  nodes_[node].self += weight;
  nodes_[node].calls += calls;
}

void StackProfile::add_stack(NodeId root, std::span<const FrameId> outermost_first,
                             uint64_t weight) {
  NodeId node = root;
  for (const FrameId frame : outermost_first) node = add_child(node, frame);
  add_weight(node, weight);
}

std::vector<StackProfile::FrameId> StackProfile::innermost_first(NodeId node) const {
  std::vector<FrameId> stack;
  for (; !nodes_[node].is_root(); node = nodes_[node].parent) stack.push_back(nodes_[node].frame);
  return stack;
}

std::vector<uint64_t> StackProfile::inclusive_weights() const {
  std::vector<uint64_t> weights(nodes_.size());
  for (size_t id = nodes_.size(); id-- > 0;) {
    weights[id] += nodes_[id].self;
    if (!nodes_[id].is_root()) weights[nodes_[id].parent] += weights[id];
  }
  return weights;
}

}  // namespace deoptcheck::profile
