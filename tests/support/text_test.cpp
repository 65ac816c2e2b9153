#include "support/text.h"

#include <array>
#include <nlohmann/json.hpp>

#include "support/numbers.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

std::string random_bytes(Random& random) {
  std::string bytes;
  for (uint64_t n = random.below(12); n > 0; --n) bytes += static_cast<char>(1 + random.below(255));
  return bytes;
}

TEST(Text, AnyBytesBecomeUtf8ThatSurvivesUtf16) {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const std::string text = valid_utf8(random_bytes(random));
    EXPECT_NO_THROW(nlohmann::json(text).dump());
    EXPECT_EQ(utf16_to_utf8(utf8_to_utf16(text)), text);
  }
}

TEST(Text, AstralCharactersArePairsAndHalfAPairIsRefused) {
  EXPECT_EQ(utf8_to_utf16("é\U0001F600"), u"é\U0001F600");
  EXPECT_FALSE(utf16_to_utf8(std::u16string(1, 0xD83D)));
}

TEST(Text, AFileIsUtf8WithOrWithoutAMark) {
  Random random(4);
  for (int i = 0; i < 1000; ++i) {
    const std::string text = valid_utf8(random_bytes(random));
    EXPECT_EQ(decode_text(text, "f"), text);
    EXPECT_EQ(decode_text("\xEF\xBB\xBF" + text, "f"), text);
  }
}

TEST(Text, AnotherEncodingIsRefusedWithItsLine) {
  for (const auto& [bytes, message] :
       {std::pair{"a\r\nb\ncaf\xE9\n", "f.txt:3: the byte 0xE9 is not UTF-8"},
        {"\xFF\xFEx", "f.txt:1: the byte 0xFF"},
        {"\xEF\xBB\xBF\n\xC3", "f.txt:2: the byte 0xC3"},
        {"\xED\xA0\x80", "f.txt:1: the byte 0xED"},
        {"\xC0\x80", "f.txt:1: the byte 0xC0"}}) {
    const std::string text = bytes;
    EXPECT_THAT(error_of([&] { decode_text(text, "f.txt"); }), HasSubstr(message));
  }
}

TEST(Text, WideTextWithoutAMarkIsRefusedThoughItsBytesAreUtf8) {
  Random random(5);
  for (int round = 0; round < 200; ++round) {
    const size_t width = random.below(2) == 0 ? 2 : 4;
    const size_t place = random.below(2) == 0 ? 0 : width - 1;
    std::string bytes;
    for (auto left = 2 + random.below(20); left > 0; --left) {
      bytes.append(width, '\0');
      bytes[bytes.size() - width + place] = std::string_view("ab \r\n")[random.below(5)];
    }
    EXPECT_THAT(
        error_of([&] { decode_text(bytes, "f.txt"); }),
        HasSubstr("f.txt:1: zeros pad each letter, as in UTF-" + std::to_string(8 * width)));
  }
}

TEST(Text, AZeroIsALetterLikeAnyOther) {
  for (std::string text : {"a0b0c\n", "a0b0\n", "000\n", "ab0\ncd0\n", "0\n"}) {
    std::ranges::replace(text, '0', '\0');
    EXPECT_EQ(decode_text(text, "f"), text);
  }
}

// Prints words of random bytes with the shell, and gives the command.
std::string expect_words_to_survive(const char* shell, std::string (*quote)(std::string_view)) {
  Random random(2);
  std::vector<std::string> words = {"",     "=ls", "~",          "a\n",
                                    "\x7f", "\t1", "é'\u009b!x", "\u202e\\n"};
  while (words.size() < 300) words.push_back(random_bytes(random));
  std::string script = "printf '%s\\0'";
  std::string expected;
  for (const std::string& word : words) {
    script += " " + quote(word);
    expected += word + '\0';
  }
  EXPECT_EQ(run_command({.argv = {shell, "-c", script}}).text, expected) << shell;
  return script;
}

TEST(Text, AnyShellReadsAScriptsWordBackUnchanged) { expect_words_to_survive("sh", script_quote); }

TEST(Text, AShownWordIsPrintableAndReadsBackUnchanged) {
  for (const char* shell : {"bash", "zsh"}) {
    const std::string command = expect_words_to_survive(shell, shell_quote);
    EXPECT_EQ(printable_line(command), command);
  }
  EXPECT_EQ(shell_quote("größe 1"), "'größe 1'");
}

TEST(Text, ControlCharactersAndMarkupStayText) {
  EXPECT_EQ(printable("a\x1b[2J\r\n"), "a\\u001b[2J\\u000d\n");
  EXPECT_EQ(printable("é\u202e\xff"), "é\\u202e\ufffd");
  EXPECT_EQ(printable_line("a\r\nb"), "a\\u000d b");
  EXPECT_EQ(xml_escape("<a b=\"&\">\x01"), "&lt;a b=&#34;&amp;&#34;&gt;\\u0001");
}

TEST(Text, AJsonStringReadsBackUnchangedAlsoFromAScriptOrATerminal) {
  Random random(3);
  for (int i = 0; i < 5000; ++i) {
    const std::string bytes = random_bytes(random) + "</script>\u009b";
    const std::string json = json_string(bytes);
    EXPECT_THAT(json_for_script(json), Not(HasSubstr("<")));
    for (const std::string& form : {json, json_for_script(json), printable(json)}) {
      EXPECT_EQ(nlohmann::json::parse(form), valid_utf8(bytes));
    }
  }
}

TEST(Text, ANumberIsParsedOnlyIfItIsAllOfTheTextAndFits) {
  EXPECT_EQ(parse_whole<int>("-010"), -10);
  EXPECT_EQ(parse_whole<uint8_t>("fF", 16), 255);
  EXPECT_EQ(parse_whole<double>("0.5"), 0.5);
  for (const char* text : {"", " 1", "1 ", "1x", "-1", "256"})
    EXPECT_FALSE(parse_whole<uint8_t>(text));
}

TEST(Text, NearestFindsTheLikelyWord) {
  constexpr std::array<std::string_view, 3> kKeys = {"args", "returns", "throws"};
  EXPECT_EQ(nearest("Retrun", kKeys), "returns");
}

}  // namespace
}  // namespace deoptcheck::test
