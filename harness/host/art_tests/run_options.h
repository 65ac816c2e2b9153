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

  // Mostly for a run.py, which knows them by these names.
  bool jvmti = false;
  bool zygote = false;
  bool add_libdir_argument = false;
  bool verify_soft_fail = false;
  bool image = true;
  bool relocate = false;
  bool app_image = true;
  bool secondary_app_image = true;
  bool secondary_compilation = true;
  std::string secondary_class_loader_context;
  bool profile = false;
  bool vdex = false;
  std::string vdex_filter;
  bool sync = false;
  int dex2oat_timeout = 300;
  std::string lib;
  std::string android_log_tags = "*:i";
  std::string diff_min_log_tag = "E";
  std::vector<std::string> compiler_only_options;
  std::vector<std::string> test_libraries;  // the first arguments of main
  int expected_exit_code = 0;

  // Throws InputError if they contradict each other.
  void require_sense() const;
  // What knownfailures.json calls this run.
  std::set<std::string> variants() const;

  // As in arttestd, for the name of a release build.
  std::string library_named(const std::string& name) const { return release ? name : name + 'd'; }
};

}  // namespace deoptcheck::run_test
