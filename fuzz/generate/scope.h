#pragma once

#include <string>
#include <vector>

namespace deoptcheck::fuzz {

struct Variable {
  std::string type;
  std::string name;
  bool is_assignable = true;
  int braces = 0;  // how many are open around its declaration
};

// What is known at one point of a program that is being written. A nested part gets a copy.
struct Scope {
  static constexpr int kClassBraces = 1;

  std::vector<Variable> variables;
  int braces = 0;
  int blocks = 0;     // generated blocks around this point, those of callers included
  int operators = 0;  // generated expressions around it
  int repeats = 1;    // the most times that one call can pass here
  bool in_loop = false;
  bool has_handler = false;  // something here or in a caller catches a RuntimeException
};

}  // namespace deoptcheck::fuzz
