#include "harness/vms/hotspot/worker/log_parser.h"

namespace deoptcheck {
namespace {

std::optional<Tier> tier_in_tag(std::string_view tag) {
  const std::string_view compiler = attribute(tag, " compiler='");
  if (compiler.empty()) return std::nullopt;
  if (attribute(tag, " compile_kind='") == "osr") return Tier::kOsr;
  return compiler == "c1" || compiler == "C1" ? Tier::kBaseline : Tier::kOptimized;
}

}  // namespace

std::vector<DeoptRecord> LogParser::feed(std::string_view piece) {
  std::vector<DeoptRecord> records;
  lines_.feed(piece, [&](std::string_view tag) { parse_line(tag, records); });
  return records;
}

std::vector<std::pair<std::string, Tier>> LogParser::take_new_code() {
  if (!new_code_) new_code_.emplace();
  return std::exchange(*new_code_, {});
}

void LogParser::parse_line(std::string_view line, std::vector<DeoptRecord>& records) {
  if (line.starts_with("<jvms ") && open_) {
    open_->scopes.push_back({method_in_tag(line), number_attribute(line, " bci='")});
    return;
  }
  if (line.starts_with("<deoptimized ") || line.starts_with("<uncommon_trap thread=")) {
    open_ = begin_record(line);
    if (open_) open_->compile_id = attribute(line, " compile_id='");
  } else if (line.starts_with("<nmethod ")) {
    if (const std::optional<Tier> tier = tier_in_tag(line)) {
      compilations_[std::string(attribute(line, " compile_id='"))] = {
          *tier, "", {{method_in_tag(line)}}};
      if (new_code_) new_code_->emplace_back(method_in_tag(line), *tier);
    }
  }
  const bool closes = line.starts_with("</deoptimized>") || line.starts_with("</uncommon_trap>") ||
                      (line.starts_with("<deoptimized ") && line.ends_with("/>"));
  if (!closes || !open_) return;
  if (!open_->scopes.empty()) records.push_back(*std::move(open_));
  open_.reset();
}

std::optional<DeoptRecord> LogParser::begin_record(std::string_view line) const {
  if (const std::optional<Tier> tier = tier_in_tag(line)) {
    const bool is_trap = line.starts_with("<uncommon_trap");
    return DeoptRecord{*tier, std::string(is_trap ? attribute(line, " reason='") : ""), {}};
  }
  const auto known = compilations_.find(std::string(attribute(line, " compile_id='")));
  return known != compilations_.end() ? std::optional(known->second) : std::nullopt;
}

}  // namespace deoptcheck
