#pragma once

#include <optional>
#include <unordered_map>

#include "harness/model/compile_report.h"
#include "harness/vms/hotspot/worker/log_lines.h"

namespace deoptcheck {

// Reads the log that one of HotSpot's compiler threads keeps under -XX:+LogCompilation.
class CompileLogParser {
 public:
  // The log may come in pieces of any size. Gives C2's successful compilations that this piece
  // completes.
  std::vector<CompileReport> feed(std::string_view piece);

 private:
  void parse_tag(std::string_view tag, std::vector<CompileReport>& reports);
  void learn_name(std::string_view tag);
  void parse_decision(std::string_view tag);
  std::string name_of_id(std::string_view id) const;

  LogLines lines_;
  std::optional<CompileReport> open_;
  // Within a task, types stand as descriptors and methods by their full names.
  std::unordered_map<std::string, std::string> names_;
  std::vector<std::string> parsing_;  // innermost last
  std::vector<Scope> scopes_;         // of the removal that is being told
};

}  // namespace deoptcheck
