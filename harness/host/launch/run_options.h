#pragma once

#include <set>
#include <string>
#include <vector>

#include "support/files.h"

namespace deoptcheck::run_test {

// How a built test is run. A test's run script gets these as flags, and may add to them.
struct RunOptions {
  bool host = false;
  bool jvm = false;
  fs::path vm;
  std::string target = "adb";

  bool interpreter = false;
  bool jit = false;
  bool optimizing = false;
  bool baseline = false;
  bool no_prebuild = false;
  bool debuggable = false;
  bool release = false;
  bool trace = false;
  bool stream = false;
  bool gc_stress = false;
  bool gc_verify = false;
  bool no_verify = false;
  bool secondary = false;
  bool external_log_tags = false;
  bool dev = false;

  std::vector<std::string> runtime_options;
  std::vector<std::string> art_options;
  std::vector<std::string> compiler_options;
  std::vector<std::string> agents;
  std::vector<std::string> invoke_with;
  std::vector<std::string> args;
  std::string main_class = "Main";

  // Throws InputError if they contradict each other.
  void require_sense() const;
  // What knownfailures.json calls this run.
  std::set<std::string> variants() const;

  const char* library_name() const { return release ? "arttest" : "arttestd"; }
};

}  // namespace deoptcheck::run_test
