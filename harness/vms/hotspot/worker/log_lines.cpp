#include "harness/vms/hotspot/worker/log_lines.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.h"

namespace deoptcheck {

void LogLines::feed(std::string_view piece, const std::function<void(std::string_view)>& take) {
  // A method's name is at most 64 KiB, so a longer line is a case's own output.
  constexpr size_t kMaxLogLineBytes = 1 << 20;
  for (size_t end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
    std::string_view line = piece.substr(0, end);
    if (!partial_line_.empty()) line = partial_line_.append(line);
    // Plain text has its brackets escaped, but need not end its line before a tag starts.
    if (const size_t start = line.find('<'); start != std::string_view::npos)
      take(line.substr(start));
    partial_line_.clear();
    piece.remove_prefix(end + 1);
  }
  if (partial_line_.size() < kMaxLogLineBytes) partial_line_ += piece;
}

int number_attribute(std::string_view tag, std::string_view key) {
  const std::string_view text = attribute(tag, key);
  int number = -1;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string_view attribute(std::string_view tag, std::string_view key) {
  const size_t start = tag.find(key);
  if (start == std::string_view::npos) return {};
  tag.remove_prefix(start + key.size());
  return tag.substr(0, tag.find('\''));
}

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

std::string method_in_tag(std::string_view tag) {
  std::string name = unescape_log_text(attribute(tag, " method='"));
  const size_t after_class = name.find(' ');
  const size_t after_name = name.rfind(" (");
  if (after_name == std::string::npos || after_class == after_name) return name;
  std::replace(name.begin(), name.begin() + after_class, '/', '.');
  name[after_class] = '.';
  return name.erase(after_name, 1);
}

}  // namespace deoptcheck
