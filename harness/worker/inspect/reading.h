#pragma once

#include <map>
#include <set>

#include "harness/model/observation.h"

// Frames, and the objects behind them, as values with names. Pure.
namespace deoptcheck {

struct ReadValue {
  std::string name;  // as in point.x
  std::string text;
  std::vector<int64_t> elements = {};  // the bits in an array of primitives
  char element_type = 0;
  bool is_alias = false;  // the text names an earlier value that is the same object

  bool operator==(const ReadValue&) const = default;
};

struct ReadFrame {
  std::string method;
  std::string place;  // as in Main.f(I)I at bci 4 (Main.java:7)
  std::vector<ReadValue> values = {};
};

struct Reading {
  // How many hooks the call had passed. Readings that differ in it are of different moments.
  int64_t steps = -1;
  std::vector<ReadFrame> frames = {};  // innermost first
  bool has_gaps = false;               // the VM would not show some value
};

// Values that differ between sound calls, each as its method and its name.
using UnsteadyValues = std::set<std::pair<std::string, std::string>>;

// Among the frames and names that both have.
std::optional<WrongValue> first_difference(const Reading& expected, const Reading& actual,
                                           const UnsteadyValues& unsteady);

// Adds all that differ.
void add_differences(const Reading& first, const Reading& second, UnsteadyValues& unsteady);

}  // namespace deoptcheck
