#include "harness/model/java_source.h"

#include <fmt/format.h>

#include <algorithm>

namespace deoptcheck {
namespace {

// \u000a would end the line before javac sees the string, so the low codes are octal.
std::string string_literal(std::u16string_view text) {
  std::string literal = "\"";
  for (const unsigned code : text) {
    const bool is_plain = code >= ' ' && code < 127 && code != '"' && code != '\\';
    literal += is_plain     ? std::string(1, static_cast<char>(code))
               : code < 128 ? fmt::format("\\{:03o}", code)
                            : fmt::format("\\u{:04x}", code);
  }
  return literal + '"';
}

}  // namespace

std::string java_type(std::string_view descriptor) {
  std::string name = source_name(descriptor);
  std::ranges::replace(name, '$', '.');
  return name;
}

std::string java_list(const std::vector<Value>& values) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const Value& value : values) items.push_back(java_literal(value));
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::string java_literal(const Value& value) {
  if (value.type.empty()) return "null";
  if (value.type == kStringType) return string_literal(value.text);
  switch (value.type[0]) {
    case '[':
      return fmt::format("new {} {}", java_type(value.type), java_list(value.elements));
    case 'Z':
      return value.bits != 0 ? "true" : "false";
    case 'I':
      return std::to_string(value.bits);
    case 'J':
      return fmt::format("{}L", value.bits);
    case 'F':
      return fmt::format("Float.intBitsToFloat({:#x})", static_cast<uint32_t>(value.bits));
    case 'D':
      return fmt::format("Double.longBitsToDouble({:#x}L)", static_cast<uint64_t>(value.bits));
    default:
      return fmt::format("({}) {}", java_type(value.type), value.bits);
  }
}

}  // namespace deoptcheck
