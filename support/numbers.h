#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace deoptcheck {

// Nothing unless the whole text is one number that fits. An integer may be given a base.
template <typename Number, typename... Base>
std::optional<Number> parse_whole(std::string_view text, Base... base) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace deoptcheck
