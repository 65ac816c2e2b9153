#pragma once

// What the builder is asked, and how it refuses. Job.java has the other end.

#include <string>
#include <vector>

#include "harness/host/build/builder_process.h"

namespace deoptcheck {

struct Job {
  enum class Kind { kCase, kPlain, kRuntime, kNamedPaths };

  struct Source {
    fs::path path;
    std::string text;
  };

  Kind kind;
  fs::path origin;  // for errors
  int release = 0;
  int vm_release = 0;
  bool is_program = false;
  bool is_art_test = false;
  std::string entry_class = {};
  bool entry_is_hint = false;
  std::vector<std::string> entry_methods = {};
  std::vector<fs::path> class_path = {};
  std::vector<fs::path> compile_only = {};
  std::vector<std::vector<Source>> source_layers = {};
  size_t layers_left_out = 0;
  fs::path dexer = {};
  std::vector<Source> smali = {};
};

// A name for the job's result, made of all that decides it and not of where the case lies. `tools`
// stands for the builder and its JDK. Throws InputError.
std::string key_of(const Job& job, std::string_view tools, BuilderProcess& builder);

// Has the jar written, and gives the manifest's text. Throws BuildError if the case is at fault.
std::string run_job(const Job& job, const fs::path& jar, BuilderProcess& builder);

}  // namespace deoptcheck
