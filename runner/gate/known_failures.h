#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/host/formats/json_tree.h"
#include "results/model/report.h"

namespace deoptcheck::runner {

// The runs that are expected to be red, each with its reason and the VMs on which it is.
class KnownFailures {
 public:
  KnownFailures() = default;
  // Throws InputError.
  explicit KnownFailures(const JsonNode& file);

  // The first entry that covers the result. None covers an error or a skipped run.
  std::optional<KnownFailure> find(const RunResult& result,
                                   const std::vector<VmDescription>& vms) const;

  // A warning for each entry that names none of the runs, but would in another letter case.
  std::vector<std::string> letter_case_warnings(const std::vector<RunName>& plan) const;

 private:
  // An empty name or list leaves everything in.
  struct Entry {
    KnownFailure label;
    std::string case_glob;
    std::string check;
    std::string option_set;
    std::vector<Tier> tiers;
    std::vector<Trigger> triggers;
    std::vector<Verdict> verdicts;
    std::string vm;
    std::vector<int> min_version;
    std::vector<int> max_version;

    explicit Entry(const JsonNode& json);
    bool names(const RunName& result, bool ignore_case) const;
    bool covers(const RunResult& result) const;
    bool covers(const VmDescription& described) const;
  };

  std::vector<Entry> entries_;
};

}  // namespace deoptcheck::runner
