#pragma once

#include "harness/host/art_tests/build_options.h"
#include "harness/host/art_tests/script_process.h"
#include "harness/host/build/case_builder.h"

namespace deoptcheck::run_test {

// What a test is built for.
struct BuildGoal {
  enum class Mode { kJvm, kHost, kTarget };

  Mode mode = Mode::kJvm;
  int release = 0;  // of the VM
  fs::path dexer = {};
  std::vector<fs::path> libcore = {};
};

// Copies the test's files into an empty directory, with its scripts as a shell can run them.
void copy_test(const fs::path& test, const fs::path& work);

// Builds a copy of a test as ART does: by its build.py, or else by default. It leaves NAME.jar, and
// perhaps NAME-ex.jar, NAME-aotex.jar and NAME-bcpex.jar, beside the folders of class files.
class TestBuild {
 public:
  TestBuild(CaseBuilder& builder, const Case& source, const fs::path& work, BuildGoal goal);

  // Throws BuildError if a tool or a script fails, UnsupportedTest, NoInterpreter, and InputError.
  void run();

  const ArtTestNeeds& needs() const { return needs_; }
  // Of the last default build.
  const BuildOptions& options() const { return options_; }
  fs::path jar(const char* ending = "") const;

 private:
  using Folders = std::vector<const char*>;

  bool is_for_jvm() const { return goal_.mode == BuildGoal::Mode::kJvm; }
  bool has(const char* name) const;
  const ScriptPlace& script_place();
  void run_scripts();
  void build_by_default();
  void compile_all();
  bool compile(const char* into, const Folders& folders);
  void copy_classes(const char* from, const char* into) const;
  std::vector<Job::Source> sources_in(const Folders& folders,
                                      std::initializer_list<std::string_view> extensions) const;
  std::vector<Job::Source> smali_in(const Folders& folders) const;
  void pack_all();
  void pack(const char* ending, std::vector<Job::Part> parts);

  CaseBuilder& builder_;
  const Case& source_;
  fs::path work_;
  BuildGoal goal_;
  BuildOptions options_;
  std::vector<fs::path> class_path_;
  ArtTestNeeds needs_;
  std::optional<ScriptPlace> script_place_;
  fs::path tools_;
};

}  // namespace deoptcheck::run_test
