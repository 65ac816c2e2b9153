#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fuzz/source/case_files.h"
#include "harness/host/target/scratch.h"
#include "support/layout.h"

namespace deoptcheck::fuzz {

enum class Role {
  kMember,       // of a class or a file
  kParameter,    // of a method
  kStatement,    // one in a list, so that it can go without a trace
  kBody,         // a statement that its parent cannot do without
  kClause,       // a case or a catch
  kLoopControl,  // in a loop's heading
  kValue,        // an expression for which any other of its type can stand
  kOther,
};

struct Node {
  std::string file;
  size_t start = 0;
  size_t end = 0;
  int parent = -1;
  int declaration = -1;  // of what this node names, if that is in the case
  Role role = Role::kOther;
  std::string kind;    // as in com.sun.source.tree.Tree.Kind
  std::string detail;  // a value's type, or a declaration's name

  size_t size() const { return end - start; }
  bool contains(const Node& other) const {
    return file == other.file && start <= other.start && other.end <= end;
  }
};

// A case with the typed syntax trees of its Java sources. Parents come before their children.
struct Outline {
  CaseFiles files;
  std::vector<Node> nodes;

  std::string text(const Node& node) const {
    return files.sources.at(node.file).substr(node.start, node.size());
  }
  // The node itself or the nearest one around it that `wanted` accepts, or null.
  template <typename Predicate>
  const Node* enclosing(const Node& node, Predicate wanted) const {
    const Node* at = &node;
    while (at != nullptr && !wanted(*at)) at = at->parent < 0 ? nullptr : &nodes[at->parent];
    return at;
  }
  bool steers_loop(const Node& node) const {
    return enclosing(node, [](const Node& n) { return n.role == Role::kLoopControl; }) != nullptr;
  }
};

// Asks a javac that stays warm. Not for use by two threads at once.
class Outliner {
 public:
  // `compile_with` may be empty.
  Outliner(Layout layout, fs::path compile_with);

  // Throws InputError.
  Outline outline(CaseFiles files);

 private:
  void start();
  std::string ask(const std::string& request);

  Layout layout_;
  fs::path compile_with_;
  Scratch scratch_;
  Fd link_;
  std::unique_ptr<ChildProcess> process_;
};

}  // namespace deoptcheck::fuzz
