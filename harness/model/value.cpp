#include "harness/model/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "support/text.h"

namespace deoptcheck {
namespace {

struct Primitive {
  std::string_view type;
  std::string_view keyword;
  std::string_view box;
};

constexpr auto kPrimitives = std::to_array<Primitive>({{"Z", "boolean", "java/lang/Boolean"},
                                                       {"B", "byte", "java/lang/Byte"},
                                                       {"C", "char", "java/lang/Character"},
                                                       {"S", "short", "java/lang/Short"},
                                                       {"I", "int", "java/lang/Integer"},
                                                       {"J", "long", "java/lang/Long"},
                                                       {"F", "float", "java/lang/Float"},
                                                       {"D", "double", "java/lang/Double"},
                                                       {"V", "void", "java/lang/Void"}});

const Primitive& primitive_for(char type) {
  return *std::ranges::find(kPrimitives, std::string_view(&type, 1), &Primitive::type);
}

template <typename Float>
std::string floating_text(Float number) {
  if (std::isnan(number)) return R"("NaN")";
  if (std::isinf(number)) return number > 0 ? R"("Infinity")" : R"("-Infinity")";
  const std::string shortest = fmt::format("{}", number);
  return shortest.find_first_of(".e") == std::string::npos ? shortest + ".0" : shortest;
}

// JSON readers disagree about unpaired surrogates, so such a string is spelled out in units.
std::string string_text(std::u16string_view units) {
  if (const auto text = utf16_to_utf8(units)) return json_string(*text);
  const std::vector<int> numbers(units.begin(), units.end());
  return fmt::format(R"({{"utf16":[{}]}})", fmt::join(numbers, ","));
}

}  // namespace

std::string canonical_text(const Value& value) {
  switch (value.type.empty() ? 'V' : value.type.front()) {
    case 'V':
      return "null";
    case 'Z':
      return value.bits != 0 ? "true" : "false";
    case 'C': {
      const auto text = utf16_to_utf8(std::u16string(1, static_cast<char16_t>(value.bits)));
      return text ? json_string(*text) : std::to_string(value.bits);
    }
    case 'F':
      return floating_text(std::bit_cast<float>(static_cast<uint32_t>(value.bits)));
    case 'D':
      return floating_text(std::bit_cast<double>(value.bits));
    case 'L':
      return string_text(value.text);
    case '[': {
      std::string text = "[";
      for (const Value& element : value.elements) {
        if (text.size() > 1) text += ',';
        text += canonical_text(element);
      }
      return text + ']';
    }
    default:
      return std::to_string(value.bits);
  }
}

Signature parse_signature(std::string_view descriptor) {
  Signature signature;
  size_t start = 1;
  while (descriptor.at(start) != ')') {
    size_t end = descriptor.find_first_not_of('[', start);
    if (descriptor.at(end) == 'L') end = descriptor.find(';', end);
    signature.parameters.emplace_back(descriptor.substr(start, end + 1 - start));
    start = end + 1;
  }
  signature.result = descriptor.substr(start + 1);
  return signature;
}

std::string_view unboxed_type(std::string_view type) {
  if (!type.starts_with('L')) return type;
  const auto* found =
      std::ranges::find(kPrimitives, type.substr(1, type.size() - 2), &Primitive::box);
  return found != kPrimitives.end() ? found->type : type;
}

std::string_view box_class(char primitive) { return primitive_for(primitive).box; }

std::string source_name(std::string_view type) {
  if (type.starts_with('[')) return source_name(type.substr(1)) + "[]";
  if (!type.starts_with('L')) return std::string(primitive_for(type.front()).keyword);
  std::string name(type.substr(1, type.size() - 2));
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace deoptcheck
