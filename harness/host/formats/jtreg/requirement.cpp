#include "harness/host/formats/jtreg/requirement.h"

#include <fmt/format.h>
#include <regex.h>

#include <algorithm>
#include <array>
#include <vector>

#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck::jtreg {
namespace {

constexpr int kMostNesting = 100;

// By how tightly they bind. Where one is the start of another, the longer comes first.
const std::array<std::vector<std::string_view>, 6> kOperators = {{{"||", "|"},
                                                                  {"&&", "&"},
                                                                  {"==", "!=", "~="},
                                                                  {"<=", ">=", "<", ">"},
                                                                  {"+", "-"},
                                                                  {"*", "/", "%"}}};

bool truth_of(const std::string& value) {
  if (lowercase(value) == "true" || lowercase(value) == "false") return lowercase(value) == "true";
  throw InputError(fmt::format(R"("{}" is neither true nor false)", value));
}

int64_t number_of(const std::string& value) {
  const size_t unit =
      value.empty() ? std::string::npos : std::string_view("kmg").find(lowercase(value).back());
  const bool has_unit = unit != std::string::npos;
  const auto digits =
      parse_whole<int64_t>(std::string_view(value).substr(0, value.size() - (has_unit ? 1 : 0)));
  int64_t number = 0;
  if (!digits ||
      __builtin_mul_overflow(*digits, int64_t{1} << (has_unit ? 10 * (unit + 1) : 0), &number))
    throw InputError(fmt::format(R"("{}" is no number)", value));
  return number;
}

// POSIX's patterns are Java's as far as tests use them, and need no deep stack for a long text.
bool matches_whole(const std::string& text, std::string pattern) {
  for (size_t at = 0; (at = pattern.find("\\d", at)) != std::string::npos;)
    pattern.replace(at, 2, "[0-9]");
  regex_t compiled{};
  if (::regcomp(&compiled, ("^(" + pattern + ")$").c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    throw InputError(fmt::format(R"("{}" is no pattern that is understood)", pattern));
  const bool matches = ::regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  ::regfree(&compiled);
  return matches;
}

std::string apply_operator(std::string_view sign, const std::string& left,
                           const std::string& right) {
  const auto text = [](auto value) { return fmt::format("{}", value); };
  if (sign.front() == '|' || sign.front() == '&') return text(truth_of(right));
  if (sign == "==" || sign == "!=")
    return text((lowercase(left) == lowercase(right)) == (sign == "=="));
  if (sign == "~=") return text(matches_whole(left, right));
  const __int128 first = number_of(left);
  const __int128 second = number_of(right);
  if (sign.front() == '<') return text(first < second || (sign == "<=" && first == second));
  if (sign.front() == '>') return text(first > second || (sign == ">=" && first == second));
  if (sign == "+" || sign == "-") return text(sign == "+" ? first + second : first - second);
  if (sign == "*") return text(first * second);
  if (second == 0) throw InputError("it divides by 0");
  return text(sign == "/" ? first / second : first % second);
}

// As in jtreg every value is a text. An operand that cannot change the result is only parsed.
class Evaluator {
 public:
  Evaluator(std::string_view text, const PropertyLookup& lookup) : rest_(text), lookup_(lookup) {}

  bool whole() {
    const std::string value = binary(0, true);
    if (!trim(rest_).empty()) refuse("an operator");
    return truth_of(value);
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    throw InputError(fmt::format(R"(expected {} at "{}")", wanted, abbreviate(trim(rest_), 40)));
  }

  bool take(std::string_view sign) {
    rest_ = trim(rest_);
    const bool is_there = rest_.starts_with(sign);
    if (is_there) rest_.remove_prefix(sign.size());
    return is_there;
  }

  std::string binary(size_t level, bool counts) {
    if (level == kOperators.size()) return term(counts);
    std::string left = binary(level + 1, counts);
    const std::vector<std::string_view>& signs = kOperators.at(level);
    while (true) {
      const auto sign =
          std::ranges::find_if(signs, [this](std::string_view one) { return take(one); });
      if (sign == signs.end()) return left;
      const bool is_decided = counts && level <= 1 && truth_of(left) == (level == 0);
      const std::string right = binary(level + 1, counts && !is_decided);
      if (counts && !is_decided) left = apply_operator(*sign, left, right);
    }
  }

  std::string term(bool counts) {
    if (++depth_ > kMostNesting)
      throw InputError(fmt::format("it is nested more than {} deep", kMostNesting));
    std::string value;
    if (take("!")) {
      value = term(counts);
      if (counts) value = truth_of(value) ? "false" : "true";
    } else if (take("(")) {
      value = binary(0, counts);
      if (!take(")")) refuse("a closing bracket");
    } else {
      value = take("\"") ? quoted() : word();
    }
    --depth_;
    return value;
  }

  std::string quoted() {
    std::string text;
    for (; !rest_.empty() && rest_.front() != '"'; rest_.remove_prefix(1)) {
      if (rest_.front() == '\\' && rest_.size() > 1) rest_.remove_prefix(1);
      text += rest_.front();
    }
    if (!take("\"")) refuse("a closing quote");
    return text;
  }

  std::string word() {
    const auto* end = std::ranges::find_if(rest_, [](unsigned char letter) {
      return std::isalnum(letter) == 0 && letter != '.' && letter != '_';
    });
    std::string name(rest_.begin(), end);
    if (name.empty()) refuse("a name or a value");
    rest_.remove_prefix(name.size());
    if (std::isdigit(static_cast<unsigned char>(name.front())) != 0)
      return std::to_string(number_of(name));
    if (const std::string plain = lowercase(name);
        plain == "true" || plain == "false" || plain == "null")
      return name;
    std::optional<std::string> value = lookup_(name);
    if (!value) throw InputError(name + " is no name that the suite defines");
    return *std::move(value);
  }

  std::string_view rest_;
  const PropertyLookup& lookup_;
  int depth_ = 0;
};

}  // namespace

bool is_met(std::string_view expression, const PropertyLookup& lookup) {
  return Evaluator(expression, lookup).whole();
}

}  // namespace deoptcheck::jtreg
