#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace deoptcheck {

// A Java value, outside the VM.
struct Value {
  // The descriptor of its run-time type, with a box as its primitive. Empty for null and void.
  std::string type;
  int64_t bits = 0;  // an integer's value, or the bits of a float or double
  std::u16string text = {};
  std::vector<Value> elements = {};

  bool operator==(const Value&) const = default;
};

constexpr std::string_view kStringType = "Ljava/lang/String;";

// JSON in one fixed form, so that two values are equal exactly if their texts are. Floating point
// keeps every bit, except that all NaNs are alike.
std::string canonical_text(const Value& value);

struct Signature {
  std::vector<std::string> parameters;
  std::string result;
};

// Of a well-formed method descriptor.
Signature parse_signature(std::string_view descriptor);

// "I" for "Ljava/lang/Integer;"; any type that is not a box, unchanged.
std::string_view unboxed_type(std::string_view type);
// "java/lang/Integer" for 'I'.
std::string_view box_class(char primitive);

// As Java source writes it: "int[]" for "[I".
std::string source_name(std::string_view type);

}  // namespace deoptcheck
