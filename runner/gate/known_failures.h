#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/host/formats/json_tree.h"
#include "results/model/report.h"

namespace deoptcheck::runner {

// The runs that are expected to be red, each with its reason and the VMs on which it is. Not for
// use by two threads at once.
class KnownFailures {
 public:
  KnownFailures() = default;
  // Throws InputError.
  KnownFailures(std::string_view text, std::string file);

  // The same for two files with the same entries, however they are laid out.
  const std::string& digest() const { return digest_; }

  // The first entry that covers the result. None covers an error or a skipped run.
  std::optional<KnownFailure> find(const RunResult& result, const std::vector<VmDescription>& vms);

  // A warning for each entry that names none of the runs, but would in another letter case.
  std::vector<std::string> letter_case_warnings(const std::vector<RunName>& plan);

 private:
  // An empty name or list leaves everything in.
  struct Conditions {
    std::string check;
    std::string option_set;
    std::vector<Tier> tiers;
    std::vector<Trigger> triggers;
    std::vector<Verdict> verdicts;
    std::string vm;
    std::vector<int> min_version;
    std::vector<int> max_version;

    bool covers(const RunResult& result) const;
    bool covers(const VmDescription& described) const;
  };

  struct Entry {
    std::string place;  // what follows the file's name
    std::string reason;
    std::string case_glob;
    std::shared_ptr<const Conditions> conditions;  // those without any share one

    bool has_case(const std::string& name, bool ignore_case) const;
    bool names(const RunName& run, bool ignore_case) const;
  };

  static std::shared_ptr<const Conditions> read_conditions(const JsonNode& json);
  void add(const JsonNode& json);
  std::vector<size_t> look_up(const std::string& check, const std::string& option_set,
                              const std::string& case_name) const;
  // In the file's order, the entries that may name the run in some letter case.
  std::vector<size_t> candidates_for(const RunName& run);

  std::string file_;
  std::string digest_;
  std::deque<Entry> entries_;
  // Sorted: a hash of each entry's check, option set and the start of its glob, and the entry.
  std::vector<std::pair<size_t, size_t>> index_;
  // What look_up() gave with no check, for each case and option set.
  std::unordered_map<std::string, std::vector<size_t>> for_whole_case_;
};

}  // namespace deoptcheck::runner
