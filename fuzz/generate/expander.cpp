#include "fuzz/generate/expander.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fuzz/source/words.h"
#include "support/error.h"
#include "support/text.h"

namespace deoptcheck::fuzz {
namespace {

constexpr int kDeepestBlock = 5;
constexpr int kDeepestExpression = 2;
// Only units that hold each other without end can get here.
constexpr int kRunaway = 200;
constexpr int kMostRepeatsOfCostlyUnit = 12;
constexpr int kRareBits = 30;
constexpr std::string_view kMembersHole = "${members}";

void append(std::vector<std::string>& lines, const std::vector<std::string>& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

// Calls `visit` with the words of each hole.
template <typename Visit>
void for_each_hole(const Shape& shape, Visit visit) {
  for (const std::string& line : shape.lines) {
    for (size_t at = line.find("${"); at != std::string::npos; at = line.find("${", at + 2)) {
      const auto words = words_of(line.substr(at + 2, line.find('}', at) - at - 2));
      if (!words.empty()) visit(words);
    }
  }
}

std::pair<int, int> bounds_of(std::string_view range, const Unit& unit) {
  const size_t dots = range.find("..");
  const int low = small_number(range.substr(0, dots));
  const int high = dots == std::string::npos ? -1 : small_number(range.substr(dots + 2));
  if (low < 0 || high < low) throw InputError(fmt::format("{}: bad range {}", unit.place, range));
  return {low, high};
}

bool is_reference(const std::string& type) {
  return type.ends_with("[]") || (type[0] >= 'A' && type[0] <= 'Z');
}

std::string indented(const std::vector<std::string>& lines) {
  std::string text;
  int depth = 0;
  for (const std::string& line : lines) {
    if (line.starts_with('}')) depth = std::max(0, depth - 1);
    text += std::string(2 * static_cast<size_t>(depth), ' ') + line + '\n';
    if (line.ends_with('{')) ++depth;
  }
  return text;
}

}  // namespace

std::string Expander::program() {
  Scope scope;
  std::optional<Use> use = choose(UnitKind::kProgram, "", scope);
  if (!use) throw InputError("no @program fits the features in use");
  Lines lines = expand(*use, scope);
  Lines everything = lines;
  append(everything, members_);
  append(members_, support_for(everything));
  const auto place = std::ranges::find(lines, kMembersHole);
  if (place == lines.end()) throw InputError(use->unit->place + ": a @program needs ${members}");
  lines.insert(lines.erase(place), members_.begin(), members_.end());
  return indented(lines);
}

std::optional<std::string> Expander::wrap(const std::string& type, const std::string& original) {
  Scope scope;
  std::optional<Use> use = choose(UnitKind::kWrap, type, scope);
  if (!use) return std::nullopt;
  use->names["it"] = original;
  return fmt::format("{}", fmt::join(expand(*use, scope), " "));
}

std::optional<Expander::Use> Expander::choose(UnitKind kind, const std::string& type,
                                              const Scope& scope) {
  const bool goes_by_feature = is_optional(kind, type);
  std::optional<Use> chosen;
  uint64_t total = 0;
  for (const Unit& unit : library_.units(kind, type)) {
    const uint64_t weight =
        static_cast<uint64_t>(unit.weight) * (goes_by_feature ? weight_of_feature(unit) : 1);
    const Shape& shape = unit.shapes[random_.below(unit.shapes.size())];
    if (weight == 0 || !fits(unit, shape, scope)) continue;
    total += weight;
    if (random_.below(total) < weight) chosen = Use{&unit, &shape};
  }
  if (!chosen) return chosen;
  needs_.hotspot |= chosen->unit->needs_hotspot;
  needs_.c1 |= chosen->unit->needs_c1;
  needs_.java = std::max(needs_.java, chosen->unit->needs_java);
  if (chosen->unit->is_costly) --mix_.costly_units;
  return chosen;
}

// Whether such units are left out with their feature.
bool Expander::is_optional(UnitKind kind, const std::string& type) const {
  if (kind == UnitKind::kProgram) {
    return std::ranges::any_of(library_.units(kind),
                               [&](const Unit& unit) { return weight_of_feature(unit) > 0; });
  }
  // A name with a dash is no Java type, but a part that any feature may ask for.
  return kind == UnitKind::kStatement ||
         (kind == UnitKind::kExpression && type.find('-') == std::string::npos);
}

int Expander::weight_of_feature(const Unit& unit) const {
  const auto given = mix_.feature_weights.find(unit.feature);
  return given != mix_.feature_weights.end() ? given->second : 1;
}

bool Expander::fits(const Unit& unit, const Shape& shape, const Scope& scope) const {
  if (unit.needs_java > mix_.java) return false;
  if (unit.needs_loop && !scope.in_loop) return false;
  if (unit.needs_handler && !scope.has_handler) return false;
  if (unit.is_costly && (mix_.costly_units <= 0 || scope.repeats > kMostRepeatsOfCostlyUnit)) {
    return false;
  }
  const bool has_room = mix_.statements > 0 && scope.blocks < kDeepestBlock;
  bool fits = has_room || shape.member.empty();
  int64_t repeats = scope.repeats;
  for_each_hole(shape, [&](const std::vector<std::string>& hole) {
    if (hole[0] == "block") fits &= has_room;
    if (hole.size() < 2 || !fits) return;
    if (hole[0] == "trips") fits = (repeats *= bounds_of(hole[1], unit).first) <= mix_.most_repeats;
    if (hole[0] == "var" || hole[0] == "any" || hole[0] == "last") {
      fits = std::ranges::any_of(scope.variables, [&](const Variable& variable) {
        return variable.type == hole[1] && (variable.is_assignable || hole[0] != "var");
      });
    }
  });
  return fits;
}

Expander::Lines Expander::expand(Use& use, Scope& scope) {
  const int repeats = scope.repeats;
  Lines lines = expand_lines(use.shape->lines, use, scope);
  if (!use.shape->member.empty()) {
    Scope inner = scope;
    std::erase_if(inner.variables,
                  [](const Variable& v) { return v.braces > Scope::kClassBraces; });
    inner.braces = Scope::kClassBraces;
    inner.operators = 0;
    inner.in_loop = false;
    --mix_.statements;
    const Lines member = expand_lines(use.shape->member, use, inner);
    append(members_, member);
  }
  scope.repeats = repeats;
  return lines;
}

Expander::Lines Expander::expand_lines(const Lines& lines, Use& use, Scope& scope) {
  Lines written;
  for (const std::string& line : lines) {
    if (line == "${block}" || line == "${block loop}" || line == "${block try}") {
      append(written, block(std::string(trim(line.substr(7, line.size() - 8))), scope));
    } else if (line == "${statement}") {
      std::optional<Use> inner = choose(UnitKind::kStatement, "", scope);
      if (--mix_.statements < -kRunaway) {
        throw InputError(use.unit->place + ": statements hold each other without end");
      }
      if (inner) append(written, expand(*inner, scope));
    } else if (line == "${fold}" || line == "${fold all}") {
      const auto is_field = [](const Variable& v) { return v.braces <= Scope::kClassBraces; };
      append(written,
             fold(scope, line == "${fold}" ? std::ranges::count_if(scope.variables, is_field) : 0));
    } else if (line == kMembersHole) {
      written.push_back(line);
    } else {
      if (line.starts_with('}')) {
        std::erase_if(scope.variables, [&](const Variable& v) { return v.braces >= scope.braces; });
        --scope.braces;
      }
      written.push_back(expand_line(line, use, scope));
      if (line.ends_with('{')) ++scope.braces;
      for (Variable& variable : std::exchange(use.declared, {})) {
        variable.braces = scope.braces;
        scope.variables.push_back(std::move(variable));
      }
    }
  }
  return written;
}

std::string Expander::expand_line(std::string_view line, Use& use, Scope& scope) {
  std::string text;
  for (size_t at = line.find('$'); at != std::string::npos; at = line.find('$')) {
    text += line.substr(0, at);
    line.remove_prefix(at + 1);
    if (line.starts_with('{')) {
      const size_t end = line.find('}');
      const std::vector<std::string> hole = words_of(line.substr(1, end - 1));
      if (end == std::string::npos || hole.empty()) {
        throw InputError(use.unit->place + ": a hole is empty or not closed");
      }
      text += fill(hole, use, scope);
      line.remove_prefix(end + 1);
    } else {
      const size_t length = std::ranges::find_if_not(line, is_word_letter) - line.begin();
      text += fresh_name(std::string(line.substr(0, length)), use);
      line.remove_prefix(length);
    }
  }
  return text.append(line);
}

std::string Expander::fill(const std::vector<std::string>& hole, Use& use, Scope& scope) {
  const std::string& verb = hole[0];
  if (verb == "of" && hole.size() > 1) {
    return expand_line(hole[1 + random_.below(hole.size() - 1)], use, scope);
  }
  if (verb == "last" && (hole.size() == 2 || hole.size() == 3)) {
    const int among = hole.size() == 2 ? 1 : small_number(hole[2]);
    if (const Variable* found = pick_newest(hole[1], among, scope)) return found->name;
  }
  if ((verb == "new" || verb == "final") && hole.size() == 3) {
    const std::string name = expand_line(hole[2], use, scope);
    use.declared.push_back({hole[1], name, verb == "new"});
    return hole[1] + ' ' + name;
  }
  if (hole.size() == 2) {
    if (verb == "trips") return trips(hole[1], use, scope);
    if (verb == "outlined") {
      return *needs_.outlined_methods.insert(expand_line(hole[1], use, scope)).first;
    }
    if (verb == "rare" && hole[1] == "int") {
      return fmt::format("(rare >> {} & 1)", rare_branches_++ % kRareBits);
    }
    if (verb == "var" || verb == "any") {
      if (const Variable* found = pick_variable(hole[1], verb == "var", scope)) return found->name;
    }
  } else if (hole.size() == 1) {
    if (verb == "rare") return fmt::format("(rare & {}) != 0", 1 << (rare_branches_++ % kRareBits));
    if (verb.find("..") == std::string::npos) return expression(verb, use, scope);
    const auto [low, high] = bounds_of(verb, *use.unit);
    return std::to_string(low + random_.below(uint64_t{1} + high - low));
  }
  throw InputError(fmt::format("{}: cannot fill ${{{}}}", use.unit->place, fmt::join(hole, " ")));
}

std::string Expander::fresh_name(const std::string& name, Use& use) {
  const auto [known, is_new] = use.names.try_emplace(name);
  if (is_new) known->second = fmt::format("{}{}{}", name, ++names_, mix_.name_suffix);
  return known->second;
}

Expander::Lines Expander::block(const std::string& role, Scope scope) {
  scope.in_loop |= role == "loop";
  scope.has_handler |= role == "try";
  ++scope.blocks;
  const size_t outer_variables = scope.variables.size();
  Lines lines;
  for (uint64_t left = 1 + random_.below(3); left > 0; --left) {
    std::optional<Use> use = choose(UnitKind::kStatement, "", scope);
    --mix_.statements;
    if (use) append(lines, expand(*use, scope));
    if (mix_.statements <= 0) break;
  }
  append(lines, fold(scope, outer_variables));
  return lines;
}

Expander::Lines Expander::fold(const Scope& scope, size_t first_variable) {
  Lines lines;
  for (size_t i = first_variable; i < scope.variables.size(); ++i) {
    const Variable& variable = scope.variables[i];
    std::optional<Use> use = choose(UnitKind::kFold, variable.type, scope);
    if (!use) throw InputError("the features have no @fold " + variable.type);
    use->names["it"] = variable.name;
    Scope inner = scope;
    append(lines, expand(*use, inner));
  }
  return lines;
}

std::string Expander::expression(const std::string& type, const Use& outer, Scope scope) {
  std::optional<Use> use;
  if (scope.operators < kDeepestExpression && random_.below(2 + scope.operators) == 0) {
    use = choose(UnitKind::kExpression, type, scope);
  }
  if (!use && random_.below(5) != 0) {
    if (const Variable* variable = pick_variable(type, false, scope)) return variable->name;
    // Constants would fold away, so a value of another type is better than a literal.
    if (scope.operators <= kDeepestExpression && !is_reference(type)) {
      use = choose(UnitKind::kExpression, type, scope);
    }
  }
  if (!use) use = choose(UnitKind::kLiteral, type, scope);
  if (!use || ++scope.operators > kRunaway) {
    throw InputError(fmt::format("{}: no @literal gives a {}", outer.unit->place, type));
  }
  return fmt::format("{}", fmt::join(expand(*use, scope), " "));
}

std::string Expander::trips(std::string_view range, const Use& use, Scope& scope) {
  const auto [low, high] = bounds_of(range, *use.unit);
  const int most = std::clamp(mix_.most_repeats / scope.repeats, low, high);
  const int count = low + static_cast<int>(random_.below(uint64_t{1} + most - low));
  scope.repeats *= std::max(count, 1);
  longest_loop_ = std::max(longest_loop_, scope.repeats);
  return std::to_string(count);
}

// The nearer of two draws, so that new variables are soon used.
const Variable* Expander::pick_variable(const std::string& type, bool to_assign,
                                        const Scope& scope) {
  std::vector<const Variable*> found;
  for (const Variable& variable : scope.variables) {
    if (variable.type == type && (variable.is_assignable || !to_assign)) found.push_back(&variable);
  }
  if (found.empty()) return nullptr;
  const uint64_t first = random_.below(found.size());
  return found[std::max(first, random_.below(found.size()))];
}

const Variable* Expander::pick_newest(const std::string& type, int among, const Scope& scope) {
  std::vector<const Variable*> found;
  for (auto at = scope.variables.rbegin();
       at != scope.variables.rend() && std::ssize(found) < among; ++at) {
    if (at->type == type) found.push_back(&*at);
  }
  return found.empty() ? nullptr : found[random_.below(found.size())];
}

Expander::Lines Expander::support_for(const Lines& code) {
  std::string text = fmt::format("{}", fmt::join(code, "\n"));
  std::vector<std::string> missing = library_.support_names();
  Lines lines;
  while (true) {
    const auto wanted = std::ranges::find_if(
        missing, [&](const std::string& name) { return has_word(text, name); });
    if (wanted == missing.end()) return lines;
    for (const Unit& unit : library_.units(UnitKind::kSupport, *wanted)) {
      for (const Shape& shape : unit.shapes) {
        append(lines, shape.lines);
        text += fmt::format("\n{}", fmt::join(shape.lines, "\n"));
      }
    }
    missing.erase(wanted);
  }
}

}  // namespace deoptcheck::fuzz
