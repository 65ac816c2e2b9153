#include "fuzz/reduce/passes.h"

#include <algorithm>
#include <array>
#include <set>

#include "support/text.h"

namespace deoptcheck::fuzz {
namespace {

size_t bytes_saved(const Change& change) {
  size_t saved = 0;
  for (const Edit& edit : change) saved += edit.end - edit.start - edit.text.size();
  return saved;
}

std::vector<Change> largest_first(std::vector<Change> changes) {
  std::ranges::stable_sort(changes, std::greater(), bytes_saved);
  return changes;
}

// The nodes outside `part` that name something inside it.
std::vector<const Node*> users_of(const Outline& outline, const Node& part) {
  std::vector<const Node*> users;
  for (const Node& node : outline.nodes) {
    if (node.declaration >= 0 && part.contains(outline.nodes[node.declaration]) &&
        !part.contains(node)) {
      users.push_back(&node);
    }
  }
  return users;
}

std::vector<const Node*> children_of(const Outline& outline, const Node& parent) {
  std::vector<const Node*> children;
  for (const Node& node : outline.nodes) {
    if (node.parent >= 0 && &outline.nodes[node.parent] == &parent) children.push_back(&node);
  }
  return children;
}

bool holds_entry(const Outline& outline, const Node& member) {
  const Description checks = outline.files.description.value("checks", Description());
  const std::string entry = checks.empty() ? "main" : checks[0]["method"].get<std::string>();
  return std::ranges::any_of(outline.nodes, [&](const Node& node) {
    return node.kind == "METHOD" && node.detail == entry && member.contains(node);
  });
}

// Not 0 or null, which would more often throw or hide a lost value.
std::string constant_of(const std::string& type) {
  if (type == "int") return "1";
  if (type == "long") return "1L";
  if (type == "float") return "1f";
  if (type == "double") return "1d";
  if (type == "boolean") return "false";
  if (type == "char") return "'a'";
  if (type == "byte" || type == "short") return '(' + type + ") 1";
  return type == "java.lang.String" ? R"("")" : "null";
}

// A statement takes along those that use what it declares.
Change removal_with_users(const Outline& outline, const Node& statement) {
  std::vector<const Node*> gone = {&statement};
  Change change;
  for (size_t i = 0; i < gone.size(); ++i) {
    change.push_back(replacement(*gone[i]));
    for (const Node* user : users_of(outline, *gone[i])) {
      const Node* holder =
          outline.enclosing(*user, [](const Node& n) { return n.role == Role::kStatement; });
      if (holder == nullptr || holder->kind == "RETURN") return {};
      if (std::ranges::count(gone, holder) == 0) gone.push_back(holder);
    }
  }
  return change;
}

size_t column_of(const Outline& outline, const Node& node) {
  const std::string& source = outline.files.sources.at(node.file);
  const size_t line = source.rfind('\n', node.start) + 1;
  return source.find_first_not_of(' ', line) - line;
}

// The text from `first` to `last`, moved left to the column of `outer`.
std::string lifted(const Outline& outline, const Node& first, const Node& last, const Node& outer) {
  const size_t from = column_of(outline, first);
  const std::string extra(from - std::min(from, column_of(outline, outer)), ' ');
  const std::string text =
      outline.files.sources.at(first.file).substr(first.start, last.end - first.start);
  std::string moved;
  for (std::string_view line : split(text, '\n')) {
    if (!moved.empty()) moved += '\n';
    moved += line.starts_with(extra) ? line.substr(extra.size()) : line;
  }
  return moved;
}

// The parts of a statement that could take its place.
void add_unwrappings(const Outline& outline, const Node& outer, const Node& part,
                     std::vector<Change>& changes) {
  std::vector<const Node*> listed;
  for (const Node* child : children_of(outline, part)) {
    if (child->role == Role::kStatement && child->kind != "BREAK") listed.push_back(child);
    if (child->kind == "VARIABLE" || child->role == Role::kStatement) continue;
    if (child->role == Role::kBody && child->kind != "BLOCK") {
      changes.push_back({replacement(outer, lifted(outline, *child, *child, outer))});
    }
    if (child->role == Role::kBody || child->role == Role::kClause) {
      add_unwrappings(outline, outer, *child, changes);
    }
  }
  if (listed.empty()) return;
  Change change = {replacement(outer, lifted(outline, *listed.front(), *listed.back(), outer))};
  changes.push_back(std::move(change));
}

template <typename Predicate>
std::vector<Edit> line_removals(const Outline& outline, std::string_view extension,
                                Predicate is_wanted) {
  std::vector<Edit> edits;
  for (const auto& [name, source] : outline.files.sources) {
    if (!name.ends_with(extension)) continue;
    for (size_t start = 0; start < source.size();) {
      const size_t end = std::min(source.find('\n', start), source.size() - 1) + 1;
      if (is_wanted(trim(std::string_view(source).substr(start, end - start)))) {
        edits.push_back({name, start, end, ""});
      }
      start = end;
    }
  }
  return edits;
}

}  // namespace

std::vector<Change> remove_comments(const Outline& outline) {
  bool in_comment = false;
  const Change change = line_removals(outline, ".java", [&](std::string_view line) {
    if (!in_comment && !line.starts_with("/*")) return line.empty() || line.starts_with("//");
    in_comment = line.find("*/") == std::string::npos;
    return in_comment || line.ends_with("*/");
  });
  return change.empty() ? std::vector<Change>() : std::vector<Change>{change};
}

std::vector<Change> remove_unused_members(const Outline& outline) {
  std::vector<Change> changes;
  Change all;
  for (const Node& node : outline.nodes) {
    if (node.role != Role::kMember || node.kind == "PACKAGE" || holds_entry(outline, node) ||
        !users_of(outline, node).empty()) {
      continue;
    }
    changes.push_back({replacement(node)});
    // The others may be used unseen: imports, initializers and overriding methods.
    if (node.kind != "IMPORT" && node.kind != "BLOCK" &&
        (node.kind != "METHOD" || outline.text(node).find("static ") != std::string::npos)) {
      all.push_back(replacement(node));
    }
  }
  changes = largest_first(std::move(changes));
  if (all.size() > 1) changes.insert(changes.begin(), all);
  return changes;
}

std::vector<Change> remove_statements(const Outline& outline) {
  std::vector<Change> changes;
  for (const Node& node : outline.nodes) {
    const bool is_field = node.role == Role::kMember && node.kind == "VARIABLE";
    const bool is_statement = node.role == Role::kStatement && node.kind != "RETURN";
    if (!is_field && !is_statement && node.role != Role::kClause) continue;
    if (Change change = removal_with_users(outline, node); !change.empty()) {
      changes.push_back(std::move(change));
    }
  }
  return largest_first(std::move(changes));
}

std::vector<Change> unwrap_statements(const Outline& outline) {
  std::vector<Change> changes;
  for (const Node& node : outline.nodes) {
    if (node.role == Role::kStatement) add_unwrappings(outline, node, node, changes);
  }
  return largest_first(std::move(changes));
}

std::vector<Change> simplify_values(const Outline& outline) {
  std::vector<Change> changes;
  for (const Node& node : outline.nodes) {
    // A loop without its exit would cost a whole timeout to reject.
    if (node.role != Role::kValue || outline.steers_loop(node)) continue;
    std::set<std::string> simpler;
    if (!node.kind.ends_with("LITERAL") && node.kind != "IDENTIFIER") {
      simpler.insert(constant_of(node.detail));
    }
    const bool is_bracket = node.kind == "PARENTHESIZED";
    for (const Node* child : children_of(outline, node)) {
      for (const Node* part : is_bracket ? children_of(outline, *child) : std::vector{child}) {
        if (part->role == Role::kValue && part->detail == node.detail) {
          simpler.insert(outline.text(*part));
        }
      }
    }
    // Its brackets propose the same.
    if (outline.nodes[node.parent].kind == "PARENTHESIZED" &&
        outline.nodes[node.parent].role == Role::kValue) {
      continue;
    }
    // A name goes only if that lets its declaration go.
    if (node.kind == "IDENTIFIER" && node.declaration >= 0 &&
        users_of(outline, outline.nodes[node.declaration]).size() == 1) {
      const Node& declared = outline.nodes[node.declaration];
      if (declared.role == Role::kStatement || declared.role == Role::kMember) {
        changes.push_back({replacement(declared), replacement(node, constant_of(node.detail))});
      }
    }
    for (const std::string& text : simpler) {
      if (text.size() < node.size()) changes.push_back({replacement(node, text)});
    }
  }
  return largest_first(std::move(changes));
}

std::vector<Change> remove_parameters(const Outline& outline) {
  // Takes a comma along.
  const auto removal = [](const std::vector<const Node*>& list, size_t i) {
    Edit edit = replacement(*list[i]);
    if (i > 0) edit.start = list[i - 1]->end;
    if (i == 0 && list.size() > 1) edit.end = list[1]->start;
    return edit;
  };
  const auto children_in = [&](const Node& parent, Role role) {
    std::vector<const Node*> children = children_of(outline, parent);
    std::erase_if(children, [&](const Node* child) { return child->role != role; });
    return children;
  };
  std::vector<Change> changes;
  for (const Node& method : outline.nodes) {
    if (method.kind != "METHOD" || holds_entry(outline, method)) continue;
    const std::vector<const Node*> parameters = children_in(method, Role::kParameter);
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (!users_of(outline, *parameters[i]).empty()) continue;
      Change change = {removal(parameters, i)};
      for (const Node& call : outline.nodes) {
        if (call.declaration < 0 || &outline.nodes[call.declaration] != &method) continue;
        const bool is_call = call.kind == "METHOD_INVOCATION" || call.kind == "NEW_CLASS";
        const std::vector<const Node*> arguments = children_in(call, Role::kValue);
        if (is_call && i < arguments.size()) change.push_back(removal(arguments, i));
      }
      changes.push_back(std::move(change));
    }
  }
  return changes;
}

// Neighbours go together first, since a push without its pop does not verify.
std::vector<Change> remove_assembly_lines(const Outline& outline) {
  const std::vector<Edit> lines = line_removals(outline, ".j", [](auto) { return true; });
  std::vector<Change> changes;
  for (const ptrdiff_t count : {4, 3, 2, 1}) {
    for (auto first = lines.begin(); lines.end() - first >= count; ++first) {
      changes.emplace_back(first, first + count);
    }
  }
  return changes;
}

std::span<const Pass> all_passes() {
  // Whatever removes much at once comes first, since each try costs the same.
  static constexpr auto kPasses = std::to_array<Pass>(
      {remove_comments, remove_unused_members, remove_statements, remove_unused_members,
       unwrap_statements, simplify_values, remove_parameters, remove_assembly_lines});
  return kPasses;
}

}  // namespace deoptcheck::fuzz
