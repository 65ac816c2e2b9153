#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace deoptcheck {

// A JSON value that knows where it stands in its file, so that errors can say so. Every accessor
// throws an InputError of the form "FILE:LINE:COLUMN: cause".
class JsonNode {
 public:
  enum class Kind { kNull, kBoolean, kNumber, kString, kArray, kObject };

  static constexpr size_t kMaxBytes = 16 * kMiB;
  static constexpr size_t kMaxDepth = 300;
  static constexpr size_t kMaxValuesInEntry = 100'000;

  // Comments and a byte order mark are allowed.
  static JsonNode parse(std::string_view text, const std::string& file);
  static JsonNode read(const fs::path& file);
  // For an object that holds a long list under `key`. Hands `take` each entry of the list and keeps
  // none. An entry, or all that is outside the list, may have kMaxValuesInEntry values.
  static JsonNode parse_list(std::string_view text, const std::string& file, std::string_view key,
                             const std::function<void(const JsonNode&)>& take);

  Kind kind() const { return kind_; }
  // A string's content, or a number or boolean as it was written.
  const std::string& text() const { return text_; }

  const std::string& string() const;
  int64_t integer(int64_t min, int64_t max) const;
  const std::vector<JsonNode>& elements() const;
  std::vector<std::string> strings() const;

  // Requires an object with no other keys than these, and none twice. Letter case is ignored.
  void allow_keys(std::initializer_list<std::string_view> known) const;
  const JsonNode* find(std::string_view key) const;
  const JsonNode& at(std::string_view key) const;

  // Of an object: keys and values in turn.
  const std::vector<JsonNode>& children() const { return children_; }
  // Where it starts and ends in the decoded text.
  std::pair<size_t, size_t> extent() const { return extent_; }

  std::string place() const;
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  friend class JsonTreeBuilder;

  void require(Kind kind, std::string_view wanted) const;

  Kind kind_ = Kind::kNull;
  std::string text_;
  std::vector<JsonNode> children_;
  std::shared_ptr<const std::string> file_;
  std::pair<uint32_t, uint32_t> extent_;
  uint32_t line_ = 0;
  uint32_t column_ = 0;
};

}  // namespace deoptcheck
