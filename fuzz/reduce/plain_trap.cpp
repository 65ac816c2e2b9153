#include "fuzz/reduce/plain_trap.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/model/java_source.h"

namespace deoptcheck::fuzz {
namespace {

// A program's main makes its own methods hot.
constexpr int kWarmupCallsOfAProgram = 8;

std::string entry_class_of(const ForcedTrap& trap) {
  return java_type('L' + trap.prepared.built.manifest.entry_class + ';');
}

// Statements that call, and return what the call gives.
std::string returning(const std::string& call, bool is_void) {
  return is_void ? call + "; return null;" : "return " + call + ';';
}

std::string usual_call(const ForcedTrap& trap) {
  const PreparedCheck& check = trap.prepared.checks.front();
  std::string arguments = java_list(check.args);
  const bool takes_none = check.entry.descriptor.starts_with("()");
  arguments = takes_none ? "" : arguments.substr(1, arguments.size() - 2);
  const std::string holder =
      fmt::format(fmt::runtime(check.entry.is_static ? "{}" : "new {}()"), entry_class_of(trap));
  return returning(fmt::format("{}.{}({})", holder, check.entry.name, arguments),
                   check.entry.descriptor.ends_with(")V"));
}

// As "dontInline" takes it.
std::string bare_name(const std::string& method) {
  const std::string name = method.substr(0, method.find('('));
  return name.substr(name.rfind('.') + 1);
}

// `compiled` is the method whose own code must meet the trap.
std::optional<CaseFiles> with_new_check(const ForcedTrap& trap, Change change,
                                        const std::string& members, int argument,
                                        const std::string& compiled) {
  const std::string entry_class = entry_class_of(trap);
  const std::string simple_name = entry_class.substr(entry_class.rfind('.') + 1);
  const auto holder = std::ranges::find_if(trap.outline.nodes, [&](const Node& node) {
    return node.kind == "CLASS" && node.detail == simple_name;
  });
  if (holder == trap.outline.nodes.end()) return std::nullopt;
  change.push_back({holder->file, holder->end - 1, holder->end - 1, members});
  CaseFiles files = edited(trap.outline.files, std::move(change));

  Description& description = files.description;
  std::vector<std::string> outlined = trap.prepared.checks.front().tuning.dont_inline;
  outlined.push_back(bare_name(compiled));
  for (const char* key : {"main", "args", "dontInline"}) description.erase(key);
  if (trap.prepared.source.is_program) description["warmupCalls"] = kWarmupCallsOfAProgram;
  description["class"] = trap.prepared.built.manifest.entry_class;
  description["checks"] =
      Description::array({{{"method", "provoke"},
                           {"args", Description::array({argument})},
                           {"warmup", Description::array({Description::array({0})})},
                           {"dontInline", outlined}}});
  description["triggers"] = Description::array({name_of(Trigger::kTrap)});
  return files;
}

}  // namespace

std::vector<CaseFiles> with_plain_call(const ForcedTrap& trap) {
  std::vector<CaseFiles> candidates;
  const std::string& call = trap.failure.other_call;
  for (const bool is_void : {false, true}) {
    const std::string members = fmt::format(
        "\n  static Object provoke(int now) throws Throwable {{\n    if (now != 0) {{ {} }}\n    "
        "{}\n  }}\n",
        returning(call, is_void), usual_call(trap));
    if (auto files = with_new_check(trap, {}, members, 1, call))
      candidates.push_back(*std::move(files));
  }
  return candidates;
}

std::optional<CaseFiles> with_plain_branch(const ForcedTrap& trap, const Node& statement,
                                           int visit) {
  const Deopt& deopt = trap.failure.wrong_after.value();
  std::string marked = fmt::format("if (--{0}.visitsLeft == 0) {0}.trapsTaken++; {1}",
                                   entry_class_of(trap), trap.outline.text(statement));
  if (statement.role == Role::kBody) marked = "{ " + marked + " }";
  const std::string members = fmt::format(
      "\n  public static int visitsLeft, trapsTaken;\n"
      "  static Object provoke(int visit) throws Throwable {{\n    visitsLeft = visit;\n    {}\n  "
      "}}\n",
      usual_call(trap));
  return with_new_check(trap, {replacement(statement, marked)}, members, visit,
                        deopt.compiled_method());
}

}  // namespace deoptcheck::fuzz
