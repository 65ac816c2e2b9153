#pragma once

#include "harness/host/launch/launcher.h"
#include "harness/vms/art/common/art_home.h"

namespace deoptcheck::run_test {

// The programs and libraries of an ART's release build, or of its debug build.
struct ArtInstall {
  // Throws InputError.
  ArtInstall(Target& target, const VmInstall& vm, bool wants_release);

  bool is_of_device() const { return home.boot_jars.empty(); }
  const char* suffix() const { return is_debug ? "d" : ""; }

  bool is_debug = false;
  fs::path library;
  std::string instruction_set;
  ArtHome home;  // with "." as its data
  fs::path dalvikvm;

  // Each is empty if there is none.
  fs::path dex2oat;
  fs::path profman;
  fs::path own_natives;  // the directory of the libarttest that was built with it
  fs::path agent;        // the libtiagent there

  // What tests load besides libarttest.
  fs::path test_libraries;
  // Only with --compile-art-test does a recent compiler heed $noinline$ and $inline$.
  bool has_test_mode = false;
};

}  // namespace deoptcheck::run_test
