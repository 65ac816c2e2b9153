#include "harness/host/formats/jtreg/description.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace deoptcheck::jtreg {
namespace {

struct Word {
  std::string_view text;
  int line;
};
using Comment = std::vector<Word>;

constexpr std::string_view kBlanks = " \t\r\f";
constexpr auto kTags = std::to_array<std::string_view>(
    {"@test", "@run", "@build", "@compile", "@clean", "@ignore", "@library", "@modules",
     "@requires", "@enablepreview", "@bug", "@summary", "@author", "@comment", "@key"});

void add_words(std::string_view text, std::string_view margin, int line, Comment& comment) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(margin)));
  for (size_t start = 0;
       (start = text.find_first_not_of(kBlanks, start)) != std::string_view::npos;) {
    const std::string_view word = text.substr(start, text.find_first_of(kBlanks, start) - start);
    comment.push_back({word, line});
    start += word.size();
  }
}

// Where the comment, string or character that starts there ends.
size_t end_of_token(std::string_view source, size_t at) {
  const auto past = [&](std::string_view end, size_t from) {
    return std::min(source.find(end, from), source.size() - std::min(source.size(), end.size())) +
           end.size();
  };
  const std::string_view rest = source.substr(at);
  if (rest.starts_with("/*")) return std::max(at + 2, past("*/", at + 2));
  if (rest.starts_with("//")) return past("\n", at);
  if (rest.front() == '/') return at + 1;
  const std::string_view quote = rest.substr(0, rest.starts_with(R"(""")") ? 3 : 1);
  for (at += quote.size(); at < source.size() && !source.substr(at).starts_with(quote); ++at) {
    if (source[at] == '\n' && quote.size() == 1) return at;
    if (source[at] == '\\') ++at;
  }
  return at + quote.size();
}

std::vector<Comment> comments_of_java(std::string_view source) {
  std::vector<Comment> all;
  int line = 1;
  for (size_t at = 0, counted = 0;
       (at = source.find_first_of("/\"'", at)) != std::string_view::npos;) {
    const size_t end = end_of_token(source, at);
    std::string_view text = source.substr(at, end - at);
    if (text.starts_with("/*") && text.find('@') != std::string_view::npos) {
      line += static_cast<int>(std::count(&source[std::exchange(counted, at)], &source[at], '\n'));
      text.remove_prefix(2);
      if (text.ends_with("*/"))
        text = text.substr(0, text.find_last_not_of('*', text.size() - 2) + 1);
      Comment& comment = all.emplace_back();
      for (int number = line; const std::string_view part : split(text, '\n'))
        add_words(part, "*", number++, comment);
    }
    at = end;
  }
  return all;
}

std::vector<Comment> comments_of_shell(std::string_view source) {
  std::vector<Comment> all(1);
  for (int line = 1; const std::string_view text : split(source, '\n')) {
    if (trim(text).starts_with('#')) {
      add_words(text, "#", line, all.back());
    } else if (!all.back().empty()) {
      all.emplace_back();
    }
    ++line;
  }
  return all;
}

// The name of a tag may be followed by options, as in @compile/fail.
std::string name_of_tag(std::string_view word) { return lowercase(word.substr(0, word.find('/'))); }

// Each from its @test on. Other spellings, such as JUnit's @Test, are those of annotations.
std::vector<Comment> test_comments(std::string_view source, const fs::path& file) {
  if (source.find("@test") == std::string_view::npos) return {};
  std::vector<Comment> all =
      file.extension() == ".sh" ? comments_of_shell(source) : comments_of_java(source);
  for (Comment& comment : all) {
    const auto tag =
        std::ranges::find_if(comment, [](const Word& word) { return word.text.starts_with('@'); });
    comment.erase(comment.begin(),
                  tag != comment.end() && tag->text == "@test" ? tag : comment.end());
  }
  std::erase_if(all, [](const Comment& comment) { return comment.empty(); });
  return all;
}

class DescriptionReader {
 public:
  explicit DescriptionReader(const fs::path& file) : file_(file) {}

  Description read(const Comment& comment) {
    read_ = {"", comment.front().line};
    const auto is_tag = [](const Word& word) {
      return word.text.size() > 1 && word.text.starts_with('@');
    };
    for (auto tag = comment.begin(); tag != comment.end();) {
      const auto next = std::find_if(tag + 1, comment.end(), is_tag);
      std::vector<std::string> words;
      std::transform(tag + 1, next, std::back_inserter(words),
                     [](const Word& word) { return std::string(word.text); });
      take_tag(*tag, std::move(words));
      tag = next;
    }
    if (read_.actions.empty()) {
      const bool is_shell = file_.extension() == ".sh";
      read_.actions.push_back({is_shell ? "shell" : "main",
                               {},
                               {is_shell ? file_.filename() : file_.stem()},
                               read_.line});
    }
    return std::move(read_);
  }

 private:
  [[noreturn]] void refuse(const Word& tag, std::string_view cause) const {
    throw InputError(
        fmt::format("{}:{}: {} {}", file_.string(), tag.line, abbreviate(tag.text, 80), cause));
  }

  void take_tag(const Word& tag, std::vector<std::string> words) {
    const std::string name = name_of_tag(tag.text);
    if (std::ranges::count(kTags, name) == 0)
      refuse(tag, fmt::format("is no tag of jtreg's; the nearest is {}", nearest(name, kTags)));
    if (name == "@test") {
      if (!words.empty() && words.front().starts_with("id=")) read_.id = words.front().substr(3);
    } else if (name == "@enablepreview") {
      read_.enables_preview = words.empty() || lowercase(words.front()) != "false";
    } else if (name == "@ignore") {
      add_action(tag, "ignore", std::move(words));
    } else if (name == "@bug" || name == "@summary" || name == "@author" || name == "@comment" ||
               name == "@key") {
      return;
    } else if (words.empty()) {
      refuse(tag, "has no value");
    } else if (name == "@library") {
      read_.libraries.insert(read_.libraries.end(), words.begin(), words.end());
    } else if (name == "@modules") {
      if (!read_.modules) read_.modules.emplace();
      read_.modules->insert(read_.modules->end(), words.begin(), words.end());
    } else if (name == "@requires") {
      read_.requirements.push_back(fmt::format("{}", fmt::join(words, " ")));
    } else if (name == "@run") {
      const std::string head = words.front();
      add_action(tag, head, {words.begin() + 1, words.end()});
    } else {
      add_action(tag, tag.text.substr(1), std::move(words));
    }
  }

  void add_action(const Word& tag, std::string_view head, std::vector<std::string> words) {
    const std::vector<std::string_view> parts = split(head, '/');
    Action& action = read_.actions.emplace_back(
        Action{lowercase(parts.front()), {}, std::move(words), tag.line});
    for (const std::string_view option : std::span(parts).subspan(1)) {
      const std::string_view key = option.substr(0, option.find('='));
      action.options[lowercase(key)] = option.substr(std::min(key.size() + 1, option.size()));
    }
  }

  const fs::path& file_;
  Description read_;
};

}  // namespace

bool has_description(std::string_view source, const fs::path& file) {
  return !test_comments(without_byte_order_mark(source), file).empty();
}

std::vector<Description> read_descriptions(std::string_view source, const fs::path& file) {
  std::vector<Description> all;
  for (const Comment& comment : test_comments(without_byte_order_mark(source), file))
    all.push_back(DescriptionReader(file).read(comment));
  if (all.size() == 1) all.front().id.clear();
  for (size_t i = 0; all.size() > 1 && i < all.size(); ++i) {
    if (all[i].id.empty()) all[i].id = fmt::format("id{}", i);
  }
  return all;
}

}  // namespace deoptcheck::jtreg
