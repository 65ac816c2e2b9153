#include "harness/host/formats/value_reader.h"

#include <bit>
#include <charconv>
#include <limits>

#include "support/text.h"

namespace deoptcheck {
namespace {

using JsonKind = JsonNode::Kind;

template <typename Integer>
int64_t read_integer(const JsonNode& json) {
  return json.integer(std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max());
}

template <typename Float>
Float read_floating(const JsonNode& json, std::string_view type) {
  using Limits = std::numeric_limits<Float>;
  if (json.kind() == JsonKind::kString) {
    const std::string word = lowercase(json.text());
    if (word == "nan") return Limits::quiet_NaN();
    if (word == "infinity") return Limits::infinity();
    if (word == "-infinity") return -Limits::infinity();
  }
  if (json.kind() != JsonKind::kNumber) {
    json.fail_expecting("a " + source_name(type) + R"(, "NaN", "Infinity" or "-Infinity")");
  }
  Float number = 0;
  const std::string& text = json.text();
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) {
    json.fail(abbreviate(text, 60) + " is outside the range of a " + source_name(type));
  }
  return number;
}

int64_t read_char(const JsonNode& json) {
  if (json.kind() == JsonKind::kNumber) return read_integer<uint16_t>(json);
  const std::u16string units = utf8_to_utf16(json.text());
  if (json.kind() != JsonKind::kString || units.size() != 1) {
    json.fail_expecting("a char, as a string of one letter or a number");
  }
  return units.front();
}

int64_t read_bits(const JsonNode& json, std::string_view type) {
  switch (type.front()) {
    case 'Z':
      if (json.kind() != JsonKind::kBoolean) json.fail_expecting("a boolean, true or false");
      return json.text() == "true" ? 1 : 0;
    case 'B':
      return read_integer<int8_t>(json);
    case 'S':
      return read_integer<int16_t>(json);
    case 'C':
      return read_char(json);
    case 'I':
      return read_integer<int32_t>(json);
    case 'J':
      return read_integer<int64_t>(json);
    case 'F':
      return std::bit_cast<uint32_t>(read_floating<float>(json, type));
    case 'D':
      return std::bit_cast<int64_t>(read_floating<double>(json, type));
    default:
      json.fail_expecting("null, since the method is void");
  }
}

std::u16string read_string(const JsonNode& json) {
  if (json.kind() != JsonKind::kObject) return utf8_to_utf16(json.string());
  json.allow_keys({"utf16"});
  std::u16string units;
  for (const JsonNode& unit : json.at("utf16").elements())
    units += static_cast<char16_t>(read_integer<uint16_t>(unit));
  return units;
}

// For a declared type, such as Object, that leaves it open.
std::string_view natural_type(const JsonNode& json) {
  if (json.kind() == JsonKind::kBoolean) return "Z";
  if (json.kind() == JsonKind::kArray) return "[Ljava/lang/Object;";
  if (json.kind() != JsonKind::kNumber) return kStringType;
  if (json.text().find_first_of(".eE") != std::string::npos) return "D";
  const int64_t number = read_integer<int64_t>(json);
  return number == static_cast<int32_t>(number) ? "I" : "J";
}

Value read_value(const JsonNode& json, std::string_view type, bool takes_any_class) {
  const bool is_primitive = type.size() == 1 && type != "V";
  if (json.kind() == JsonKind::kNull && !is_primitive) return {};
  type = unboxed_type(type);
  if (type.starts_with('L') && type != kStringType) {
    if (!takes_any_class && type != "Ljava/lang/Object;" &&
        (type != "Ljava/lang/CharSequence;" || natural_type(json) != kStringType)) {
      json.fail_expecting("null, the only " + source_name(type) + " that JSON can give");
    }
    type = natural_type(json);
  }

  Value value{std::string(type)};
  if (type == kStringType) {
    value.text = read_string(json);
  } else if (type.starts_with('[')) {
    for (const JsonNode& element : json.elements()) {
      value.elements.push_back(read_value(element, type.substr(1), takes_any_class));
    }
  } else {
    value.bits = read_bits(json, type);
  }
  return value;
}

}  // namespace

Value read_argument(const JsonNode& json, std::string_view type) {
  return read_value(json, type, false);
}

Value read_result(const JsonNode& json, std::string_view type) {
  return read_value(json, type, true);
}

}  // namespace deoptcheck
