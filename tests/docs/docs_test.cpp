// Runs the sh and console blocks of the README and the manual. A block that cannot run here has
// "<!-- not run: REASON -->" on the line above it, and only its deoptcheck commands are parsed.

#include <regex>

#include "support/text.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

// Every command on these pages needs a device, ART's own tests, a cluster or ten minutes.
const std::vector<std::string> kPagesNotRun = {"devices", "fuzzing", "run-test"};

struct Block {
  std::string place;
  bool runs = true;
  std::string script;
  std::vector<std::string> shown;  // the output in a console block
};

std::vector<Block> blocks_of(const fs::path& page) {
  const std::string text = read_file(source_dir() / page, kMiB);
  const std::vector<std::string_view> lines = split(text, '\n');
  const bool page_runs = std::ranges::count(kPagesNotRun, page.stem().string()) == 0;
  std::vector<Block> blocks;
  for (size_t at = 1; at < lines.size(); ++at) {
    const bool is_console = lines[at] == "```console";
    if (!is_console && lines[at] != "```sh") continue;
    Block& block = blocks.emplace_back();
    block.place = page.string() + ':' + std::to_string(at + 1);
    block.runs = page_runs && !lines[at - 1].starts_with("<!-- not run: ");
    while (lines.at(++at) != "```") {
      if (is_console && !lines[at].starts_with("$ ")) {
        block.shown.emplace_back(lines[at]);
      } else {
        block.script.append(lines[at].substr(is_console ? 2 : 0)) += '\n';
      }
    }
  }
  return blocks;
}

std::vector<fs::path> pages_with_commands() {
  std::vector<fs::path> pages = {"README.md"};
  for (const fs::directory_entry& entry : fs::directory_iterator(source_dir() / "docs")) {
    const fs::path page = "docs" / entry.path().filename();
    if (page.extension() == ".md" && !blocks_of(page).empty()) pages.push_back(page);
  }
  std::ranges::sort(pages);
  return pages;
}

std::vector<std::string> first_groups(const std::string& text, const char* pattern) {
  const std::regex wanted(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), wanted, 1), {}};
}

void expect_to_parse(const Block& block) {
  const CommandOutput syntax = run_command({.argv = {"bash", "-n", "-c", block.script}});
  EXPECT_TRUE(syntax.status.ok()) << syntax.text;
  const std::string joined = std::regex_replace(block.script, std::regex("\\\\\n"), " ");
  for (const std::string& path :
       first_groups(joined, R"((?:^|[\s(])((?:scripts|bench|tests/fixtures|examples)/[\w./-]+))")) {
    EXPECT_TRUE(fs::exists(source_dir() / path)) << path;
  }
  // Up to an operator, a comment, or the quote that ends an enclosing word.
  for (const std::string& words :
       first_groups(joined, R"((?:^|[\s'(])deoptcheck ((?:'[^'\n]*'|[^\n'|;&<>#)])+))")) {
    const CommandOutput parsed =
        run_command({.argv = {"bash", "-f", "-c", R"("$0" --parse-only )" + words, program()},
                     .set_environment = {"JAVA_HOME=" + default_jdk().string()}});
    EXPECT_TRUE(parsed.status.ok()) << "deoptcheck " << words << '\n' << parsed.text;
  }
}

// A line that ends with " ..." is the start of the real one.
void expect_shown(const Block& block, const std::string& output) {
  const char* vm_id = R"((hotspot-[\d.]+))";
  const std::vector<std::string> vms = first_groups(block.shown.front(), vm_id);
  if (!vms.empty() && output.find(vms.front()) == std::string::npos) {
    ASSERT_THAT(output, HasSubstr("hotspot-"));
    GTEST_SKIP() << block.place << " ran, but shows the output of another VM, " << vms.front();
  }
  for (const std::string& line : block.shown) {
    EXPECT_THAT(output,
                HasSubstr(line.ends_with(" ...") ? line.substr(0, line.size() - 3) : line + '\n'));
  }
}

class Docs : public testing::TestWithParam<fs::path> {
 protected:
  CommandOutput run(const std::string& script) const {
    return run_command({.argv = {source_dir() / "tests/docs/in-workspace", box_.path(),
                                 program().parent_path().parent_path(), script},
                        .set_environment = {"JAVA_HOME=" + default_jdk().string()}});
  }

 private:
  Sandbox box_;
};

TEST_P(Docs, CommandsWork) {
  for (const Block& block : blocks_of(GetParam())) {
    SCOPED_TRACE(block.place);
    expect_to_parse(block);
    if (!block.runs) continue;
    const CommandOutput output = run(block.script);
    if (block.shown.empty()) {
      EXPECT_TRUE(output.status.ok()) << output.text;
    } else {
      expect_shown(block, output.text);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, Docs, testing::ValuesIn(pages_with_commands()));

}  // namespace
}  // namespace deoptcheck::test
