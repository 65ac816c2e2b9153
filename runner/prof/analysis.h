#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/output_guard.h"

namespace deoptcheck::runner::prof {

// What to read.
struct Inputs {
  fs::path trace = "perf.data";
  // If none is named, v8.log.ll is sought beside the trace and in the working directory.
  std::optional<fs::path> v8_log = {};
  bool seek_v8_log = true;
  std::optional<fs::path> snapshot_log = {};
  std::vector<fs::path> jitdumps = {};
  std::vector<fs::path> perf_maps = {};
  std::string host_root = {};
  std::string gc_marker = "/tmp/__v8_gc__";
  std::string event = {};
  std::vector<uint32_t> pids = {};
  bool kernel = false;
  std::optional<fs::path> kallsyms = {};
  bool allow_truncated = false;
};

// What to write. An empty path asks for nothing.
struct Outputs {
  static constexpr const char* kDefaultObjdump = "/usr/bin/objdump";

  bool quiet = false;
  bool dot = false;
  size_t top = SIZE_MAX;
  size_t disassemble_top = 0;
  std::string objdump = kDefaultObjdump;
  fs::path json = {};
  fs::path folded = {};
  fs::path pprof = {};
  fs::path hprof = {};
  fs::path html = {};

  bool needs_stacks() const;
  // A guard that knows these files.
  OutputGuard guard() const;
};

// Reads a recording, prints the report and writes the files. Throws InputError.
void analyze(const Inputs& inputs, const Outputs& outputs);

}  // namespace deoptcheck::runner::prof
