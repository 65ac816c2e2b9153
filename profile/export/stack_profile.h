#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace deoptcheck::profile {

// One function, or one line of it.
struct Frame {
  static constexpr int kUnknownLine = -1;
  static constexpr int kNativeLine = -2;

  std::string class_name = {};  // with dots; empty for code that belongs to no class
  std::string name = {};
  std::string descriptor = {};
  std::string file = {};
  int line = kUnknownLine;

  // "Class.name", or the name alone.
  std::string label() const;
  bool operator==(const Frame&) const = default;
};

struct ProfileThread {
  uint64_t id = 0;
  std::string name = {};
  std::string group = {};
  bool ended = false;
};

enum class WeightUnit : uint8_t { kSamples, kNanoseconds };

// What a profile's weights measure.
struct ProfileInfo {
  std::string title = {};
  std::string event = "cpu";  // "cpu", "wall", "cycles"...
  WeightUnit unit = WeightUnit::kSamples;
  int64_t start_unix_nanos = 0;
  uint64_t duration_nanos = 0;
};

// Weighted call stacks, as one call tree for each thread. A stack is the path to a node, so its
// cost does not grow with its depth. A node always comes after its parent in nodes().
class StackProfile {
 public:
  using FrameId = uint32_t;
  using NodeId = uint32_t;
  static constexpr uint32_t kNone = UINT32_MAX;
  static constexpr size_t kMaxNodes = 20'000'000;

  // A thread's root has neither parent nor frame; its own weight is that of samples with no stack.
  struct Node {
    NodeId parent;
    FrameId frame;
    uint32_t thread;  // an index into threads()
    uint64_t self = 0;
    uint64_t calls = 0;  // 0 where calls were not counted

    bool is_root() const { return parent == kNone; }
  };

  explicit StackProfile(ProfileInfo info = {}) : info_(std::move(info)) {}

  // Equal frames get the same id.
  FrameId add_frame(const Frame& frame);
  // The root of the thread with this id, which is added if it is new.
  NodeId add_thread(const ProfileThread& thread);
  // The node for `frame` called from `parent`. Throws InputError past kMaxNodes.
  NodeId add_child(NodeId parent, FrameId frame);
  // Throws InputError if the total no longer fits in 63 bits.
  void add_weight(NodeId node, uint64_t weight, uint64_t calls = 0);
  void add_stack(NodeId root, std::span<const FrameId> outermost_first, uint64_t weight);

  const ProfileInfo& info() const { return info_; }
  void set_info(ProfileInfo info) { info_ = std::move(info); }
  const std::vector<Frame>& frames() const { return frames_; }
  const std::vector<ProfileThread>& threads() const { return threads_; }
  const std::vector<Node>& nodes() const { return nodes_; }
  uint64_t total_weight() const { return total_weight_; }

  // The frames from the node out to its thread's root.
  std::vector<FrameId> innermost_first(NodeId node) const;
  // For each node, its own weight and that of everything below it.
  std::vector<uint64_t> inclusive_weights() const;

 private:
  struct FrameHash {
    size_t operator()(const Frame& frame) const;
  };

  NodeId add_node(const Node& node);

  ProfileInfo info_;
  std::vector<Frame> frames_;
  std::vector<ProfileThread> threads_;
  std::vector<Node> nodes_;
  uint64_t total_weight_ = 0;
  std::unordered_map<Frame, FrameId, FrameHash> frame_ids_;
  std::map<uint64_t, NodeId> roots_;
  std::unordered_map<uint64_t, NodeId> children_;
};

// The thread's name, or "thread ID" if it has none.
std::string thread_label(const ProfileThread& thread);

}  // namespace deoptcheck::profile
