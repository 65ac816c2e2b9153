#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fuzz/generate/library.h"
#include "fuzz/generate/scope.h"
#include "support/random.h"

namespace deoptcheck::fuzz {

constexpr int kOldestJava = 8;

// What sets one program apart from the next.
struct Mix {
  std::map<std::string, int> feature_weights;  // one that is not here has weight 1
  int statements = 12;
  int costly_units = 2;
  int most_repeats = 100;  // the bound that makes every program end, and soon
  int java = kOldestJava;  // units that need a later release are left out
  std::string name_suffix;
};

// What the units that were used ask of the case.
struct Needs {
  bool hotspot = false;
  bool c1 = false;
  int java = 0;
  std::set<std::string> outlined_methods;
};

// Writes Java by filling the holes of units with further units, always from left to right.
// Throws InputError for a hole that cannot be filled.
class Expander {
 public:
  Expander(const Library& library, Mix mix, Random& random)
      : library_(library), mix_(std::move(mix)), random_(random) {}

  // A whole source file.
  std::string program();
  // Something that can stand in for `original`, on one line. Nothing if no unit wraps the type.
  std::optional<std::string> wrap(const std::string& type, const std::string& original);

  int rare_branches() const { return rare_branches_; }
  int longest_loop() const { return longest_loop_; }
  const Needs& needs() const { return needs_; }

 private:
  using Lines = std::vector<std::string>;

  // One use of a unit.
  struct Use {
    const Unit* unit = nullptr;
    const Shape* shape = nullptr;
    std::map<std::string, std::string> names = {};
    std::vector<Variable> declared = {};  // in scope from the next line on
  };

  std::optional<Use> choose(UnitKind kind, const std::string& type, const Scope& scope);
  bool is_optional(UnitKind kind, const std::string& type) const;
  int weight_of_feature(const Unit& unit) const;
  bool fits(const Unit& unit, const Shape& shape, const Scope& scope) const;

  Lines expand(Use& use, Scope& scope);
  Lines expand_lines(const Lines& lines, Use& use, Scope& scope);
  std::string expand_line(std::string_view line, Use& use, Scope& scope);
  std::string fill(const std::vector<std::string>& hole, Use& use, Scope& scope);
  std::string fresh_name(const std::string& name, Use& use);

  Lines block(const std::string& role, Scope scope);
  Lines fold(const Scope& scope, size_t first_variable);
  std::string expression(const std::string& type, const Use& outer, Scope scope);
  std::string trips(std::string_view range, const Use& use, Scope& scope);
  const Variable* pick_variable(const std::string& type, bool to_assign, const Scope& scope);
  const Variable* pick_newest(const std::string& type, int among, const Scope& scope);
  Lines support_for(const Lines& code);

  const Library& library_;
  Mix mix_;
  Random& random_;
  Lines members_;
  int names_ = 0;
  int rare_branches_ = 0;
  int longest_loop_ = 0;
  Needs needs_;
};

}  // namespace deoptcheck::fuzz
