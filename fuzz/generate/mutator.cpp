#include "fuzz/generate/mutator.h"

#include <algorithm>

#include "fuzz/generate/expander.h"
#include "fuzz/source/edit.h"
#include "support/error.h"
#include "support/hash.h"

namespace deoptcheck::fuzz {
namespace {

constexpr uint64_t kMostWraps = 4;
constexpr size_t kLongestWrappedBytes = 400;

bool is_returned_by_check(const Outline& outline, const Node& node) {
  const Description& description = outline.files.description;
  if (!description.contains("checks") || outline.nodes[node.parent].kind != "RETURN") return false;
  const Node* method = outline.enclosing(
      node, [](const Node& n) { return n.kind == "METHOD" || n.kind == "LAMBDA_EXPRESSION"; });
  return method != nullptr && description["checks"][0]["method"] == method->detail;
}

// What a @wrap unit must name to apply to the node. Empty if none can.
std::string wrap_type(const Outline& outline, const Node& node) {
  const auto is_method = [](const Node& n) { return n.kind == "METHOD"; };
  if (node.size() > kLongestWrappedBytes || outline.enclosing(node, is_method) == nullptr)
    return "";
  // A literal may have to be a constant.
  if (node.role == Role::kValue) return node.kind.ends_with("LITERAL") ? "" : node.detail;
  const bool can_be_nested = node.kind == "EXPRESSION_STATEMENT" || node.kind == "IF" ||
                             node.kind == "SYNCHRONIZED" || node.kind.ends_with("LOOP");
  return node.role == Role::kStatement && can_be_nested ? "statement" : "";
}

}  // namespace

Mutator::Mutator(const Generator& generator, const std::vector<CaseLocation>& cases,
                 const Layout& layout, const fs::path& compile_with)
    : generator_(generator), outliner_(layout, compile_with) {
  for (const CaseLocation& location : cases) {
    CaseFiles files = CaseFiles::read(location);
    const auto is_java = [](const auto& source) { return source.first.ends_with(".java"); };
    if (std::ranges::any_of(files.sources, is_java)) originals_.push_back(std::move(files));
  }
  if (originals_.empty()) throw InputError("--mutate: none of the cases has Java sources");
}

Program Mutator::mutate(Random& random) {
  const CaseFiles& original = originals_[random.below(originals_.size())];
  std::unique_lock lock(outliner_mutex_);
  const Outline outline = outliner_.outline(original);
  lock.unlock();

  Mix mix;
  mix.name_suffix = "_m";
  Expander expander(generator_.library(), mix, random);
  std::vector<const Node*> places;
  for (const Node& node : outline.nodes) {
    if (!wrap_type(outline, node).empty()) places.push_back(&node);
  }
  random.shuffle(places);

  const bool may_join = random.below(3) == 0 && !original.sources.contains("Fuzzed.java");
  bool is_joined = false;
  Change change;
  const auto try_wrap = [&](const Node& node, const std::string& type) {
    const bool overlaps = std::ranges::any_of(change, [&](const Edit& edit) {
      return edit.file == node.file && edit.start < node.end && node.start < edit.end;
    });
    const auto text = overlaps ? std::nullopt : expander.wrap(type, outline.text(node));
    if (text) change.push_back(replacement(node, *text));
    return text.has_value();
  };
  for (const Node* node : places) {
    if (may_join && is_returned_by_check(outline, *node)) {
      is_joined |= try_wrap(*node, "result " + node->detail);
    }
  }
  const size_t wanted = change.size() + 1 + random.below(kMostWraps);
  for (const Node* node : places) {
    if (change.size() < wanted) try_wrap(*node, wrap_type(outline, *node));
  }

  Program mutant{edited(original, change), true, true};
  mutant.files.forget_mechanisms();
  if (is_joined) {
    Program joined = generator_.generate_quick(random);
    mutant.files.sources.merge(joined.files.sources);
    mutant.files.forget_expectations();
  }
  return mutant;
}

std::string Mutator::fingerprint() const {
  Hash hash;
  for (const CaseFiles& files : originals_) hash.add(files.fingerprint());
  return hash.hex();
}

}  // namespace deoptcheck::fuzz
