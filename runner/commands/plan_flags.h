#pragma once

#include <CLI/App.hpp>

#include "harness/host/execute/session.h"

namespace deoptcheck::runner {

// The flags that say which VMs to use and how. Their values are checked when they are asked for.
class VmFlags {
 public:
  void add_to(CLI::App& command);
  Settings settings() const;
  const std::vector<fs::path>& homes() const { return settings_.vms; }

 private:
  Settings settings_;
  std::vector<std::string> option_sets_;
};

// The flags for jtreg tests and commands, and for debugging a run.
class StressFlags {
 public:
  void add_to(CLI::App& command);
  // Throws InputError.
  void apply(Settings& settings) const;

 private:
  std::vector<std::string> packages_;
  std::vector<std::string> places_;
  int least_percent_proven_ = 0;
  std::string gdb_stop_;
};

// The flags that say which runs to make.
class PlanFlags {
 public:
  void add_to(CLI::App& command);
  // Only those that apply to a command too.
  void add_combination_flags_to(CLI::App& command);
  Selection selection() const;
  // From --shard alone.
  Shard given_shard() const;
  // From --shard, else from the environment.
  Shard shard() const;
  const std::vector<fs::path>& paths() const { return paths_; }
  std::vector<CaseLocation> cases(const Layout& layout) const;

 private:
  std::vector<fs::path> paths_;
  Selection selection_;
  std::vector<std::string> tiers_;
  std::vector<std::string> triggers_;
  std::string shard_;
};

// The files and directories that the flags name, which no output may replace.
std::vector<fs::path> inputs_of(const PlanFlags& plan, const VmFlags& vms);

// On stderr, one a line.
void print_notes(const std::vector<std::string>& notes);

}  // namespace deoptcheck::runner
