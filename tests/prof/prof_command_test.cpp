#include <sys/stat.h>

#include <nlohmann/json.hpp>

#include "prof/helpers.h"

namespace deoptcheck::test {
namespace {

class ProfCommand : public testing::Test {
 protected:
  void SetUp() override {
    RecordingBuilder recording;
    recording.fields |= PERF_SAMPLE_CALLCHAIN;
    recording.name(1, "node").map(1, "//anon", 0x1000).samples(10, 2, 0x1010);
    for (int i = 0; i < 30; ++i) recording.sample(2, 0x1001, {PERF_CONTEXT_USER, 0x1001, 0x1014});
    sandbox_.write("perf.data", recording.as_file());
    write_log("JS:*hot");
  }

  void write_log(const std::string& hottest) {
    // push %rbp; ret
    sandbox_.write(
        "a.log.ll",
        V8LogBuilder().create(hottest, 0x1000, "\x55\xC3").create("JS:^main", 0x1010).bytes);
  }

  CommandOutput prof(std::vector<std::string> flags, const char* log = "a.log") {
    flags.insert(flags.begin(),
                 {"prof", "--trace", sandbox_ / "perf.data", "--log", sandbox_ / log});
    return run_deoptcheck(flags);
  }

  Sandbox sandbox_;
};

TEST_F(ProfCommand, QuietPrintsTheTwoTablesOfLlProf) {
  for (const char* log : {"a.log", "a.log.ll"}) {
    EXPECT_EQ(prof({"-q"}, log).text,
              "Ticks per symbol:\n"
              "        30  75.0% JS:*hot [js]\n"
              "        10  25.0% JS:^main [js]\n"
              "\n"
              "Ticks per library:\n"
              "        40 100.0% //anon\n");
  }
}

TEST_F(ProfCommand, NoOutputReplacesAnInputOrAnotherOutput) {
  const std::string symbols = sandbox_.write("symbols", "0 T start\n");
  for (const char* flag : {"--json", "--folded", "--pprof", "--hprof", "--html"}) {
    for (const char* input : {"perf.data", "a.log.ll", "symbols"}) {
      EXPECT_THAT(prof({"--kallsyms", symbols, flag, sandbox_ / input}).text,
                  HasSubstr("is also an input"));
    }
  }
  EXPECT_THAT(prof({"--json", sandbox_ / "x", "--html", sandbox_ / "./x"}).text,
              HasSubstr("named by both"));
  EXPECT_THAT(run_deoptcheck({"prof", "record", "--json", symbols, "--", "cat", symbols}).text,
              HasSubstr("is also an input"));
}

TEST_F(ProfCommand, APipeThatWasNotNamedIsRefused) {
  ASSERT_EQ(::mkfifo((sandbox_ / "v8.log.ll").c_str(), 0600), 0);
  EXPECT_THAT(run_deoptcheck({"prof", "--trace", sandbox_ / "perf.data"}).text,
              HasSubstr("v8.log.ll: is a pipe"));
}

TEST_F(ProfCommand, TheFullReportSplitsTimeByTier) {
  const std::string text = prof({}).text;
  EXPECT_THAT(text, HasSubstr("Ticks per tier:\n        10  25.0% baseline\n"
                              "        30  75.0% optimized\n\nStats:\n"
                              "        42 total trace events\n        40 total ticks\n"));
  EXPECT_THAT(text, HasSubstr("30  75.0% ticks in optimized code"));
}

TEST_F(ProfCommand, WritesJsonAndEveryExport) {
  ASSERT_TRUE(
      prof({"--json", sandbox_ / "json", "--folded", sandbox_ / "folded", "--pprof",
            sandbox_ / "pprof.gz", "--hprof", sandbox_ / "hprof", "--html", sandbox_ / "html"})
          .status.ok());
  const auto json = nlohmann::json::parse(sandbox_.read("json"));
  EXPECT_EQ(json["samples"], 40);
  EXPECT_EQ(json["symbols"][0].dump(),
            R"({"name":"JS:*hot","origin":"js","ticks":30,"tier":"optimized"})");
  EXPECT_EQ(sandbox_.read("folded"), "node;JS:^main 10\nnode;JS:^main;JS:*hot 30\n");
  EXPECT_THAT(run_tool({"zcat", sandbox_ / "pprof.gz"}), HasSubstr("JS:*hot"));
  EXPECT_THAT(sandbox_.read("hprof"), HasSubstr("CPU SAMPLES BEGIN (total = 40)"));
  EXPECT_THAT(sandbox_.read("html"), HasSubstr("JS:*hot"));
}

TEST_F(ProfCommand, DotPrintsTheCallGraph) {
  write_log("a\"b\\");
  EXPECT_EQ(prof({"--dot"}).text, R"(digraph G {
n0 [shape=box,label="JS:^main\n10 of 40 ticks"];
n1 [shape=box,label="a\"b\\\n30 of 30 ticks"];
n0 -> n1 [label="30"];
}
)");
}

TEST_F(ProfCommand, AMissingObjdumpFallsBackToTheDefault) {
  const CommandOutput output = prof({"--objdump", "/no/objdump", "--disasm-top", "1"});
  EXPECT_TRUE(output.status.ok());
  EXPECT_THAT(output.text, HasSubstr("Cannot find /no/objdump, falling back to default objdump"));
#ifdef __x86_64__
  EXPECT_THAT(output.text, HasSubstr("   30 | 100.00% 1: ret"));
  EXPECT_THAT(output.text, Not(HasSubstr("nop")));
#endif
}

TEST_F(ProfCommand, NamesStayTextInTheTerminalAndInJson) {
  write_log("\x1B[2J\xFF\nx");
  const CommandOutput output = prof({"--json", sandbox_ / "json"});
  EXPECT_THAT(output.text, Not(testing::AnyOf(HasSubstr("\x1B"), HasSubstr("\nx"))));
  EXPECT_EQ(nlohmann::json::parse(sandbox_.read("json"))["symbols"][0]["name"], "\x1B[2J\uFFFD\nx");
}

TEST_F(ProfCommand, BadInputExitsWithTwoAndWritesNothing) {
  const auto expect_refusal = [&](std::vector<std::string> flags, const char* log,
                                  const char* why) {
    flags.insert(flags.end(), {"--json", sandbox_ / "json"});
    const CommandOutput output = prof(flags, log);
    EXPECT_EQ(output.status.code, 2) << why;
    EXPECT_THAT(output.text, HasSubstr(why));
    EXPECT_FALSE(fs::exists(sandbox_ / "json"));
  };
  expect_refusal({}, "b.log", "b.log.ll: cannot read: No such file");
  expect_refusal({}, "perf.data", "not a V8 code log (node --ll-prof): it is a perf recording");
  expect_refusal({"--host-root", "/no/root"}, "a.log", "/no/root: --host-root is not a directory");
  expect_refusal({"--disasm-top", "-1"}, "a.log", "--disasm-top");
  expect_refusal({"--html", "/no/dir/page.html"}, "a.log", "/no/dir/page.html");
  sandbox_.write("perf.data", "");
  expect_refusal({}, "a.log", "perf.data: the file is empty");
}

}  // namespace
}  // namespace deoptcheck::test
