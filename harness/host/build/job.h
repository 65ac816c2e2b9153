#pragma once

// What the builder is asked, and how it refuses. Job.java has the other end.

#include <string>
#include <vector>

#include "harness/host/build/builder_process.h"
#include "harness/host/formats/case.h"

namespace deoptcheck {

struct Job {
  enum class Kind { kCase, kClasses, kPlain, kRuntime, kNamedPaths, kHooked, kJavac };

  struct Source {
    fs::path path;
    std::string text;
  };

  struct Part {
    fs::path path;
    std::vector<Source> smali = {};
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
  std::vector<fs::path> class_folders = {};
  std::vector<std::string> javac_options = {};
  fs::path dexer = {};
  std::vector<std::string> dexer_options = {};
  int api_level = kUsualApiLevel;
  bool desugars = true;
  std::vector<Source> smali = {};
  std::vector<Part> parts = {};
  fs::path dex_folder = {};
  bool compresses = false;
  int alignment = 1;
  int first_hook = 0;
  uint64_t seed = 0;
};

// Throws InputError.
std::vector<Job::Source> read_sources(const std::vector<fs::path>& files);

// A name for the job's result, made of all that decides it and not of where the case lies. `tools`
// stands for the builder and its JDK. Throws InputError.
std::string key_of(const Job& job, std::string_view tools, BuilderProcess& builder);

// Has the jar or folder written, and gives the manifest's text. Throws BuildError if the case is at
// fault.
std::string run_job(const Job& job, const fs::path& output, BuilderProcess& builder);

}  // namespace deoptcheck
