#pragma once

#include "support/files.h"

namespace deoptcheck {

// Where the program's own parts are, in a build tree or an installation.
class Layout {
 public:
  explicit Layout(fs::path prefix) : prefix_(std::move(prefix)) {}

  // For a program in PREFIX/bin.
  static Layout of_this_program() {
    return Layout(fs::read_symlink("/proc/self/exe").parent_path().parent_path());
  }

  fs::path library(const char* name) const { return prefix_ / "lib" / "deoptcheck" / name; }
  fs::path data(const char* name) const { return prefix_ / "share" / "deoptcheck" / name; }

  fs::path program() const { return prefix_ / "bin" / "deoptcheck"; }
  fs::path worker() const { return library("deoptcheck-worker"); }
  fs::path shim() const { return library("libdeoptcheck.so"); }
  fs::path runtime_jar() const { return data("deoptcheck.jar"); }
  fs::path builtin_cases() const { return data("cases"); }

 private:
  fs::path prefix_;
};

}  // namespace deoptcheck
