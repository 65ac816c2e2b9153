#include "harness/host/formats/json_tree.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

// The parser does not say where it is, but the iterator that it reads through knows.
struct WatchedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  size_t* consumed;

  reference operator*() const { return *at; }
  WatchedIterator& operator++() {
    ++at;
    ++*consumed;
    return *this;
  }
  bool operator==(const WatchedIterator& other) const { return at == other.at; }
};

std::string text_for_parser(std::string_view text, const std::string& file) {
  std::string decoded = decode_text(text, file);
  // The parser skips one mark more by itself.
  while (decoded.starts_with("\xEF\xBB\xBF")) decoded.replace(0, 3, "   ");
  return decoded;
}

}  // namespace

class JsonTreeBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  using Kind = JsonNode::Kind;

  JsonTreeBuilder(std::string_view text, const std::string& file)
      : text_(text), file_(std::make_shared<std::string>(file)), open_(1) {}

  JsonTreeBuilder& streaming(std::string_view key, std::function<void(const JsonNode&)> take) {
    list_key_ = lowercase(key);
    take_ = std::move(take);
    return *this;
  }

  JsonNode build() {
    // The parser would take a NUL for the end of the file.
    if (const size_t nul = text_.find('\0'); nul != std::string_view::npos) {
      node_at(nul).fail("a NUL byte: save the file as UTF-8");
    }
    nlohmann::json::sax_parse(WatchedIterator{text_.data(), &consumed_},
                              WatchedIterator{text_.data() + text_.size(), &consumed_}, this,
                              nlohmann::json::input_format_t::json, true, true);
    return std::move(open_.front().children_.front());
  }

  bool null() override { return add(Kind::kNull, "null"); }
  bool boolean(bool value) override { return add(Kind::kBoolean, value ? "true" : "false"); }
  bool number_integer(number_integer_t /*value*/) override { return add_number(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return add_number(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return add_number();
  }
  bool string(string_t& value) override { return add(Kind::kString, value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& value) override { return add(Kind::kString, value); }
  bool start_object(size_t /*size*/) override { return open(Kind::kObject); }
  bool start_array(size_t /*size*/) override { return open(Kind::kArray); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    std::string_view cause = error.what();
    const size_t start = cause.find(" - ");
    cause.remove_prefix(start != std::string_view::npos ? start + 3 : cause.find("] ") + 2);
    node_at(std::min(position - 1, text_.size())).fail("bad JSON: " + abbreviate(cause, 200));
  }

 private:
  size_t next_token() const {
    for (size_t at = token_end_;; ++at) {
      at = text_.find_first_not_of(" \t\r\n,:", at);
      if (text_[at] != '/') return at;
      at = text_[at + 1] == '/' ? text_.find_first_of("\r\n", at) : text_.find("*/", at + 2) + 1;
    }
  }

  JsonNode node_at(size_t offset) {
    for (; counted_ < offset; ++counted_) {
      if (text_[counted_] == '\n') {
        ++line_;
        column_ = 1;
      } else if ((text_[counted_] & 0xC0) != 0x80) {
        ++column_;
      }
    }
    JsonNode node;
    node.file_ = file_;
    node.line_ = line_;
    node.column_ = column_;
    return node;
  }

  JsonNode token(Kind kind, std::string_view text) {
    JsonNode node = node_at(next_token());
    node.kind_ = kind;
    node.text_ = text;
    node.extent_ = {next_token(), consumed_};
    token_end_ = consumed_;
    if (take_ && ++values_held_ > JsonNode::kMaxValuesInEntry) {
      node.fail(
          fmt::format("over the limit of {} values in one entry", JsonNode::kMaxValuesInEntry));
    }
    return node;
  }

  bool is_in_list() const {
    return take_ && open_.size() == 3 && open_[2].kind_ == Kind::kArray &&
           open_[1].kind_ == Kind::kObject &&
           lowercase(open_[1].children_.back().text_) == list_key_;
  }

  bool keep(JsonNode node) {
    if (is_in_list()) {
      take_(node);
      values_held_ = values_before_list_;
    } else {
      open_.back().children_.push_back(std::move(node));
    }
    return true;
  }

  bool add(Kind kind, std::string_view text) { return keep(token(kind, text)); }

  // Kept as written, since only the Java type can say how to round it. The parser has read past it.
  bool add_number() {
    const size_t start = next_token();
    const size_t end = std::min(text_.find_first_not_of("+-.0123456789eE", start), text_.size());
    JsonNode number = token(Kind::kNumber, text_.substr(start, end - start));
    token_end_ = number.extent_.second = end;
    return keep(std::move(number));
  }

  bool open(Kind kind) {
    open_.push_back(token(kind, ""));
    if (open_.size() > JsonNode::kMaxDepth + 1) {
      open_.back().fail(fmt::format("nested deeper than {} levels", JsonNode::kMaxDepth));
    }
    if (is_in_list()) values_before_list_ = values_held_;
    return true;
  }

  bool close() {
    token_end_ = open_.back().extent_.second = consumed_;
    JsonNode finished = std::move(open_.back());
    open_.pop_back();
    return keep(std::move(finished));
  }

  std::string_view text_;
  std::shared_ptr<const std::string> file_;
  std::vector<JsonNode> open_;
  std::string list_key_;
  std::function<void(const JsonNode&)> take_;
  size_t values_held_ = 0;
  size_t values_before_list_ = 0;
  size_t consumed_ = 0;
  size_t token_end_ = 0;
  size_t counted_ = 0;
  uint32_t line_ = 1;
  uint32_t column_ = 1;
};

JsonNode JsonNode::parse(std::string_view text, const std::string& file) {
  return JsonTreeBuilder(text_for_parser(text, file), file).build();
}

JsonNode JsonNode::parse_list(std::string_view text, const std::string& file, std::string_view key,
                              const std::function<void(const JsonNode&)>& take) {
  return JsonTreeBuilder(text_for_parser(text, file), file).streaming(key, take).build();
}

JsonNode JsonNode::read(const fs::path& file) {
  return parse(read_file(file, kMaxBytes), file.string());
}

const std::string& JsonNode::string() const {
  require(Kind::kString, "a string");
  return text_;
}

int64_t JsonNode::integer(int64_t min, int64_t max) const {
  const std::optional<int64_t> value = parse_whole<int64_t>(text_);
  if (kind_ != Kind::kNumber || !value || *value < min || *value > max) {
    fail_expecting(fmt::format("a whole number from {} to {}", min, max));
  }
  return *value;
}

const std::vector<JsonNode>& JsonNode::elements() const {
  require(Kind::kArray, "an array");
  return children_;
}

std::vector<std::string> JsonNode::strings() const {
  std::vector<std::string> all;
  for (const JsonNode& element : elements()) all.push_back(element.string());
  return all;
}

void JsonNode::allow_keys(std::initializer_list<std::string_view> known) const {
  require(Kind::kObject, "an object");
  std::set<std::string> seen;
  for (size_t i = 0; i < children_.size(); i += 2) {
    const JsonNode& key = children_[i];
    const std::string shown = abbreviate(key.text_, 60);
    const auto* const exact = std::ranges::find(known, key.text_);
    const std::string_view closest =
        exact != known.end() ? *exact : nearest(shown, {known.begin(), known.size()});
    if (lowercase(closest) != lowercase(key.text_)) {
      key.fail(fmt::format(R"(unknown key "{}"; did you mean "{}"?)", shown, closest));
    }
    if (!seen.emplace(closest).second) key.fail(fmt::format(R"("{}" is given twice)", closest));
  }
}

const JsonNode* JsonNode::find(std::string_view key) const {
  require(Kind::kObject, "an object");
  for (size_t i = 0; i < children_.size(); i += 2) {
    if (lowercase(children_[i].text_) == lowercase(key)) return &children_[i + 1];
  }
  return nullptr;
}

const JsonNode& JsonNode::at(std::string_view key) const {
  const JsonNode* value = find(key);
  if (value == nullptr) fail(fmt::format(R"("{}" is missing)", key));
  return *value;
}

std::string JsonNode::place() const {
  return fmt::format("{}:{}:{}", file_ ? *file_ : "", line_, column_);
}

void JsonNode::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", place(), cause));
}

void JsonNode::fail_expecting(std::string_view wanted) const {
  std::string found = abbreviate(text_, 60);
  if (kind_ == Kind::kString) found = '"' + found + '"';
  if (kind_ == Kind::kArray) found = "an array";
  if (kind_ == Kind::kObject) found = "an object";
  fail(fmt::format("expected {}, found {}", wanted, found));
}

void JsonNode::require(Kind kind, std::string_view wanted) const {
  if (kind_ != kind) fail_expecting(wanted);
}

}  // namespace deoptcheck
