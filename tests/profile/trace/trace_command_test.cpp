#include <nlohmann/json.hpp>

#include "sample_trace.h"
#include "testing/testing.h"

namespace deoptcheck::profile::sample {
namespace {

using test::HasSubstr;
using test::Not;
using test::run_deoptcheck;

class TraceCommand : public ::testing::Test {
 protected:
  CommandOutput show(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"trace", "show", path_});
    return run_deoptcheck(options);
  }

  CommandOutput convert(const std::string& format, const std::string& output) const {
    return run_deoptcheck({"trace", "convert", path_, "--to", format, "-o", output});
  }

  CommandOutput shell(const std::string& script) const {
    return run_command({{"sh", "-c", script, test::program(), path_}});
  }

  CommandOutput compare_with_dmtracedump(const std::string& bytes) const {
    return run_command({{test::source_dir() / "tests/profile/trace/agrees-with-dmtracedump",
                         test::program(), sandbox_.write("other.trace", bytes)}});
  }

  test::Sandbox sandbox_;
  Trace trace_{
      {enter(kA, 0), enter(kB, 10), leave(kB, 40), enter(kB, 40), unwind(kB, 85), leave(kA, 100)},
      "deopt=150\tp.T.a()V\t7\tosr\n"};
  std::string path_ = sandbox_.write("t.trace", trace_.encode());
};

TEST_F(TraceCommand, ShowsAFlatProfile) {
  EXPECT_EQ(show().text, path_ + R"(: version 3, 6 records, 1 thread, 2 methods
total: 100 microseconds of cpu time
deoptimized at wall time 150: p.T.a()V at bci 7, from osr

 inclusive      %   exclusive      %       calls  method
        75  75.00          75  75.00           2  p.T.b(I)J
       100 100.00          25  25.00           1  p.T.a()V
)");
  EXPECT_THAT(show({"--sort", "Inclusive", "--limit", "1"}).text,
              ::testing::EndsWith("p.T.a()V\n... and 1 more\n"));
}

TEST_F(TraceCommand, ShowsACallTree) {
  EXPECT_THAT(show({"--tree", "--clock", "wall"}).text, ::testing::EndsWith(R"(
      1000 100.00           0   0.00              thread 1 "main"
      1000 100.00         250  25.00           1   p.T.a()V
       750  75.00         750  75.00           2    p.T.b(I)J
)"));
  EXPECT_THAT(show({"--tree", "--depth", "1"}).text, ::testing::EndsWith("1   p.T.a()V\n"));
}

TEST_F(TraceCommand, ShowsJson) {
  const nlohmann::json flat = nlohmann::json::parse(show({"--json"}).text);
  EXPECT_EQ(flat.at("methods").at(0), R"({"method": "p.T.b(I)J", "class": "p.T", "name": "b",
      "descriptor": "(I)J", "file": "T.java", "inclusive": 75000, "exclusive": 75000, "calls": 2,
      "recursiveCalls": 0, "unwinds": 1})"_json);
  EXPECT_EQ(flat.at("deopts"),
            R"([{"wallTime": 150000, "method": "p.T.a()V", "bci": 7, "from": "osr"}])"_json);
  EXPECT_EQ(flat.at("keys").at("clock"), "dual");
  const nlohmann::json node = nlohmann::json::parse(show({"--json", "--tree"}).text)["tree"][2];
  EXPECT_EQ(node.at("depth"), 2);
  EXPECT_EQ(node.at("method"), "p.T.b(I)J");
}

TEST_F(TraceCommand, AWarningGoesToStderrAndTheStatusStaysZero) {
  fs::resize_file(path_, fs::file_size(path_) - 1);
  const CommandOutput output = shell(R"("$0" trace show "$1" 2>&1 >/dev/null)");
  EXPECT_TRUE(output.status.ok());
  EXPECT_THAT(output.text, HasSubstr("truncated: it has 5 of its 6 records"));
}

TEST_F(TraceCommand, NamesCannotSteerATerminalOrBreakJson) {
  trace_.methods[kA] = "p.\x1b[2J\t\"\xff\t()V\tT.java";
  write_file(path_, trace_.encode());
  EXPECT_THAT(show().text, HasSubstr("p.\\u001b[2J"));
  EXPECT_EQ(nlohmann::json::parse(show({"--json"}).text)["methods"][1]["name"], "\"\uFFFD");
}

TEST_F(TraceCommand, ADeepRecursionOverflowsNoStack) {
  trace_.events.assign(100'000, enter(kA, 1));
  trace_.events.push_back(leave(kA, 2));
  write_file(path_, trace_.encode());
  EXPECT_THAT(shell(R"("$0" trace show --tree "$1" | tail -n 1)").text,
              HasSubstr("[100000] p.T.a"));
  for (const char* format : {"html", "hprof", "folded", "chrome"}) {
    EXPECT_EQ(convert(format, "/dev/null").status.describe(), ExitStatus().describe()) << format;
  }
}

TEST_F(TraceCommand, APipeDoesForTheFlatProfileOnly) {
  EXPECT_THAT(shell(R"(cat "$1" | "$0" trace show /dev/stdin)").text, HasSubstr("p.T.b"));
  EXPECT_THAT(shell(R"(cat "$1" | "$0" trace show --tree /dev/stdin)").text,
              HasSubstr("not a pipe"));
}

TEST_F(TraceCommand, MicrosecondPacketsAreShownAndConvertedInTheirUnit) {
  trace_.packets = Packets::kAndroid15Qpr;
  write_file(path_, trace_.encode(Layout::k5));
  EXPECT_THAT(show().text, HasSubstr("total: 100.000 microseconds"));
  EXPECT_EQ(convert("folded", "-").text, "main;p.T.a 25000\nmain;p.T.a;p.T.b 75000\n");
  EXPECT_THAT(shell(R"(cat "$1" | "$0" trace show /dev/stdin)").text, HasSubstr("not a pipe"));
}

TEST_F(TraceCommand, NoOutputReplacesATraceOrASource) {
  const std::string other = sandbox_.write("other.trace", trace_.encode());
  EXPECT_THAT(convert("pprof", other).text, HasSubstr("is a method trace"));
  EXPECT_THAT(convert("chrome", sandbox_.write("A.java", "class A {}")).text,
              HasSubstr("is a source file"));
  EXPECT_THAT(shell(R"("$0" trace convert "$1" --to folded -o - >>"$1")").text,
              HasSubstr("is also an input"));
  const std::string data = sandbox_.write("data", "mine");
  for (const std::string& word : {data, "@" + data, "-Dfiles=a:" + data}) {
    EXPECT_THAT(run_deoptcheck({"trace", "record", "-o", data, "--", "true", word}).text,
                HasSubstr("is also an input"));
  }
  EXPECT_EQ(sandbox_.read("t.trace"), trace_.encode());
}

TEST_F(TraceCommand, AConversionThatIsWrittenAgainStaysPrivate) {
  for (const char* format : {"html", "chrome", "folded", "pprof", "hprof", "hprof-jdk"}) {
    const fs::path output = sandbox_ / format;
    ASSERT_TRUE(convert(format, output).status.ok());
    fs::permissions(output, fs::perms(0600));
    EXPECT_TRUE(convert(format, output).status.ok()) << format;
    EXPECT_EQ(fs::status(output).permissions(), fs::perms(0600)) << format;
  }
}

TEST_F(TraceCommand, AKilledRecordingLeavesNothing) {
  make_directory(sandbox_ / "out");
  const CommandOutput killed = shell(R"(cd "${1%/*}/out"
      "$0" trace record -o t -- sh -c 'touch ../started; sleep 60' & job=$!
      until [ -e ../started ]; do sleep 0.01; done
      ls -A; kill -9 $job)");
  ASSERT_THAT(killed.text, HasSubstr(".deoptcheck-record-"));
  for (int tries = 0; tries < 3000 && !fs::is_empty(sandbox_ / "out"); ++tries) ::usleep(10000);
  EXPECT_TRUE(fs::is_empty(sandbox_ / "out"));
}

TEST_F(TraceCommand, ConvertsToHprofAndOnwards) {
  const std::string hprof = sandbox_ / "t.hprof.txt";
  ASSERT_TRUE(convert("hprof", hprof).status.ok());
  path_ = hprof;
  EXPECT_EQ(convert("folded", "-").text, "main;p.T.a 25\nmain;p.T.a;p.T.b 75\n");
  EXPECT_THAT(show().text, HasSubstr("100 100.00          25  25.00  p.T.a\n"));
  EXPECT_THAT(show({"--json"}).text, Not(HasSubstr("calls")));
}

TEST_F(TraceCommand, AFailureHasStatus2AndLeavesTheOutputAlone) {
  const std::string output = sandbox_.write("out", "old");
  EXPECT_THAT(convert("html", path_).text, HasSubstr("is also an input"));
  EXPECT_EQ(convert("svg", output).status.code, 2);
  EXPECT_EQ(convert("html", "/dev/full").status.code, 2);
  EXPECT_EQ(shell(R"("$0" trace show "$1" >/dev/full)").status.code, 2);
  EXPECT_EQ(show({"--depth", "2"}).status.code, 2);
  write_file(path_, "CPU SAMPLES BEGIN (total = 0)\nCPU SAMPLES END\n");
  EXPECT_THAT(convert("chrome", output).text, HasSubstr("has no times"));
  path_ = sandbox_.path();
  EXPECT_THAT(convert("html", "-").text, HasSubstr("Is a directory"));
  EXPECT_EQ(sandbox_.read("out"), "old");
}

TEST_F(TraceCommand, AgreesWithDmtracedumpOnEveryVersionThatItReads) {
  Random random(9);
  for (const Layout layout : {Layout::k1, Layout::k2, Layout::k3}) {
    Trace trace{random_calls(random, 2000)};
    trace.methods[12] = "p.V\tstart\t()V\tV.java";
    trace.events.insert(trace.events.begin(), leave(12, 0));
    EXPECT_EQ(compare_with_dmtracedump(trace.encode(layout)).text, "agrees on 4 methods\n");
  }
}

TEST_F(TraceCommand, AgreesWithDmtracedumpOnWhatTheWriterWrites) {
  Random random(10);
  std::vector<TraceRecord> records;
  for (const TraceEvent& event : random_calls(random, 2000)) {
    records.emplace_back() = {static_cast<uint16_t>(event.thread), event.action,
                              static_cast<uint32_t>(event.method / 4),
                              static_cast<uint32_t>(event.cpu_nanos / 1000),
                              static_cast<uint32_t>(event.wall_nanos / 1000)};
  }
  const TraceMethod a{0, "p.T", "a", "()V", "T.java"};
  const TraceMethod b{1, "p.T", "b", "(Lp/T;)V", "T.java"};
  const TraceSummary summary{.extra_keys = {}, .threads = {{1, "main"}}, .methods = {&a, &b}};
  EXPECT_EQ(compare_with_dmtracedump(encode_trace(summary, records)).text, "agrees on 2 methods\n");
}

// dmtracedump adds up the times of a recursion whose entries were not recorded.
TEST_F(TraceCommand, TheComparisonWithDmtracedumpCanFail) {
  const CommandOutput output =
      compare_with_dmtracedump(Trace{{leave(kB, 5), leave(kB, 9)}}.encode());
  EXPECT_EQ(output.status.code, 1);
  EXPECT_THAT(output.text, HasSubstr("< times p.T.b(I)J 14 4"));
}

}  // namespace
}  // namespace deoptcheck::profile::sample
