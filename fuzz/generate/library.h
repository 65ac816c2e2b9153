#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.h"

namespace deoptcheck::fuzz {

enum class UnitKind { kProgram, kStatement, kExpression, kLiteral, kFold, kSupport, kWrap };

// Java text with typed holes, after the unit's parameters have been filled in.
struct Shape {
  std::vector<std::string> lines;
  std::vector<std::string> member;  // goes into the class, with a scope of its own
};

// One thing that a program can do, in all the forms in which it yields one type.
struct Unit {
  std::string feature;  // the name of its file
  std::string place;
  int weight = 1;
  bool is_costly = false;  // slow to compile or to run
  bool needs_loop = false;
  bool needs_handler = false;
  bool needs_hotspot = false;
  bool needs_c1 = false;  // a VM in which C1 is the only compiler
  int needs_java = 0;     // the oldest release that can run it
  std::vector<Shape> shapes;
};

// The units of a directory of *.feature files. docs/fuzzing.md describes their language.
class Library {
 public:
  static constexpr size_t kMaxFileBytes = kMiB;
  static constexpr size_t kMaxShapesOfUnit = 1000;

  // Throws InputError.
  static Library read(const fs::path& directory);
  void add(const std::string& feature, std::string_view text, const std::string& file);

  // `type` is empty for programs and statements, and a name for support.
  const std::vector<Unit>& units(UnitKind kind, const std::string& type = "") const;
  std::vector<std::string> support_names() const;
  const std::vector<std::string>& features() const { return features_; }
  // Changes whenever a seed might give other programs.
  const std::string& fingerprint() const { return fingerprint_; }

 private:
  std::map<std::pair<UnitKind, std::string>, std::vector<Unit>> units_;
  std::vector<std::string> features_;
  std::string fingerprint_;
};

}  // namespace deoptcheck::fuzz
