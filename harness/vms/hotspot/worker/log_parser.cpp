#include "harness/vms/hotspot/worker/log_parser.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.h"

namespace deoptcheck {
namespace {

// A method's name is at most 64 KiB, so a longer line is a case's own output.
constexpr size_t kMaxLogLineBytes = 1 << 20;

// `key` is the name with the blank before it and the ='  after it.
std::string_view attribute(std::string_view tag, std::string_view key) {
  const size_t start = tag.find(key);
  if (start == std::string_view::npos) return {};
  tag.remove_prefix(start + key.size());
  return tag.substr(0, tag.find('\''));
}

// The VM writes XML's entities, and in method names \uXXXX for letters outside ASCII.
std::string unescape_log_text(std::string_view text) {
  if (text.find_first_of("&\\") == std::string_view::npos) return std::string(text);
  constexpr auto kEntities = std::to_array<std::pair<std::string_view, char>>(
      {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&apos;", '\''}, {"&quot;", '"'}});
  std::string plain;
  while (!text.empty()) {
    const auto* entity = std::ranges::find_if(
        kEntities, [&](const auto& known) { return text.starts_with(known.first); });
    uint16_t unit = 0;
    if (entity != kEntities.end()) {
      plain += entity->second;
      text.remove_prefix(entity->first.size());
    } else if (text.size() >= 6 && text.starts_with("\\u") &&
               std::from_chars(&text[2], &text[2] + 4, unit, 16).ptr == &text[2] + 4) {
      plain += utf16_to_utf8(std::u16string(1, unit)).value_or("?");
      text.remove_prefix(6);
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

// "a/B f (I)V" becomes "a.B.f(I)V".
std::string method_in_tag(std::string_view tag) {
  std::string name = unescape_log_text(attribute(tag, " method='"));
  const size_t after_class = name.find(' ');
  const size_t after_name = name.rfind(" (");
  if (after_name == std::string::npos || after_class == after_name) return name;
  std::replace(name.begin(), name.begin() + after_class, '/', '.');
  name[after_class] = '.';
  return name.erase(after_name, 1);
}

std::optional<Tier> tier_in_tag(std::string_view tag) {
  const std::string_view compiler = attribute(tag, " compiler='");
  if (compiler.empty()) return std::nullopt;
  if (attribute(tag, " compile_kind='") == "osr") return Tier::kOsr;
  return compiler == "c1" || compiler == "C1" ? Tier::kBaseline : Tier::kOptimized;
}

}  // namespace

std::vector<DeoptRecord> LogParser::feed(std::string_view piece) {
  std::vector<DeoptRecord> records;
  for (size_t end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
    if (partial_line_.empty()) {
      parse_line(piece.substr(0, end), records);
    } else {
      parse_line(partial_line_.append(piece.substr(0, end)), records);
      partial_line_.clear();
    }
    piece.remove_prefix(end + 1);
  }
  if (partial_line_.size() < kMaxLogLineBytes) partial_line_ += piece;
  return records;
}

void LogParser::parse_line(std::string_view line, std::vector<DeoptRecord>& records) {
  // Plain text has its brackets escaped, but need not end its line before a tag starts.
  line.remove_prefix(std::min(line.find('<'), line.size()));
  if (line.starts_with("<jvms ") && open_) {
    Scope& scope = open_->scopes.emplace_back(Scope{method_in_tag(line)});
    const std::string_view bci = attribute(line, " bci='");
    std::from_chars(bci.data(), bci.data() + bci.size(), scope.bci);
    return;
  }
  if (line.starts_with("<deoptimized ") || line.starts_with("<uncommon_trap thread=")) {
    open_ = begin_record(line);
  } else if (line.starts_with("<nmethod ")) {
    if (const std::optional<Tier> tier = tier_in_tag(line)) {
      compilations_[std::string(attribute(line, " compile_id='"))] = {
          *tier, "", {{method_in_tag(line)}}};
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
