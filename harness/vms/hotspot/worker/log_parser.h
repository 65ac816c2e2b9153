#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/model/deopt_record.h"
#include "harness/vms/hotspot/worker/log_lines.h"

namespace deoptcheck {

// Picks the deoptimizations out of HotSpot's log (-XX:+LogVMOutput).
class LogParser {
 public:
  // The log may come in pieces of any size. Gives the records that this piece completes.
  std::vector<DeoptRecord> feed(std::string_view piece);
  // The methods that have got code since the last call. The first call asks for them to be kept.
  std::vector<std::pair<std::string, Tier>> take_new_code();

 private:
  void parse_line(std::string_view line, std::vector<DeoptRecord>& records);
  std::optional<DeoptRecord> begin_record(std::string_view line) const;

  LogLines lines_;
  std::optional<DeoptRecord> open_;
  // JDK 8 gives only a compile id, which an earlier line explains.
  std::unordered_map<std::string, DeoptRecord> compilations_;
  std::optional<std::vector<std::pair<std::string, Tier>>> new_code_;
};

}  // namespace deoptcheck
