#pragma once

#include <set>
#include <string>
#include <vector>

namespace deoptcheck {

// One activation of a method.
struct Scope {
  std::string method;  // as in Counter.sum(I)I
  int bci = -1;        // -1 if the VM does not tell
  int line = 0;        // only where `bci` is a dex offset

  auto operator<=>(const Scope&) const = default;  // NOLINT(modernize-use-nullptr): no pointers
};

// What an optimizing compiler says that it did in one compilation.
struct CompileReport {
  struct Trap {
    Scope place;
    std::string reason;

    bool operator==(const Trap&) const = default;
  };
  using Removals = std::set<std::vector<Scope>>;  // each innermost first

  std::string id;
  std::string method;
  int loop_bci = -1;                   // of OSR code
  bool has_run = true;                 // the method had been called before
  std::set<std::string> methods = {};  // that one, and those that were inlined
  std::set<Scope> branches_and_calls = {};
  // As they were planted. Later passes drop those that they find needless, without a word.
  std::vector<Trap> traps = {};
  Removals allocations = {};
  Removals locks = {};
  std::set<std::string> intrinsics = {};

  bool operator==(const CompileReport&) const = default;
};

}  // namespace deoptcheck
