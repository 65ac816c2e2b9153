#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "harness/host/formats/json_tree.h"
#include "harness/host/formats/jtreg/test.h"
#include "harness/model/mechanism.h"
#include "harness/model/trace_expectation.h"
#include "results/model/result.h"

namespace deoptcheck {

// The level of Android's API that dex files are made for.
constexpr int kUsualApiLevel = 26;

// The "proves" of a case or a check.
struct Proves {
  Mechanism mechanism;
  Tier tier = Tier::kOptimized;
  int min_version = 0;  // older compilers are not asked for it
};

// What a case, or one of its checks, says about how it is to be run.
struct Tuning {
  std::optional<std::vector<Tier>> tiers;
  std::optional<std::vector<Trigger>> triggers;
  std::optional<int> warmup_calls;
  std::vector<std::string> dont_inline;
  std::optional<TraceExpectation> trace;
  std::optional<Proves> proves;
  uint32_t sample_interval_micros = 0;  // 0: the harness traces, and does not sample
};

// Values stay JSON until the class has been built, since the method's types say how to read them.
struct Check {
  JsonNode method;
  std::string descriptor;
  std::optional<JsonNode> args;
  std::optional<JsonNode> returns;
  std::optional<std::string> throws;
  std::vector<JsonNode> warmup;
  Tuning tuning;
};

struct Requirements {
  std::string vm;
  int min_version = 0;
  int max_version = std::numeric_limits<int>::max();
};

// A case as its files describe it.
struct Case {
  std::string name;
  fs::path path;

  // Later layers are compiled against earlier ones, and replace their classes.
  std::vector<std::vector<fs::path>> source_layers;
  std::vector<fs::path> class_path;
  std::vector<fs::path> smali_files;  // which only ART can run
  int api_level = kUsualApiLevel;

  bool is_art_test = false;
  // Its folders are first built as ART builds them, which gives these in place of the sources.
  bool needs_staging = false;
  std::vector<fs::path> class_folders;
  fs::path extra_jar;  // NAME-ex.jar, which the program loads itself

  std::string unsupported;  // why the case is skipped
  // In place of all else: one for each description in the file.
  std::vector<std::shared_ptr<const jtreg::Test>> jtreg_tests;

  std::string entry_class;
  std::string entry_place;     // where it is named, for errors
  bool entry_is_hint = false;  // it comes from a file's name

  bool is_program = false;
  std::vector<std::string> program_args;
  bool is_meant_to_fail = false;  // by an exception or a status, as the interpreter shows
  std::optional<std::string> expected_stdout;
  std::optional<std::string> expected_stderr;
  // Where expected_stdout is kept, or would be. Empty if the case has no place for stdout alone.
  fs::path expected_stdout_file;

  std::vector<Check> checks;
  TracingModes tracing;
  std::vector<std::string> vm_options;
  Requirements requirements;
  Tuning tuning;
};

}  // namespace deoptcheck
