// Replays what a real Android 14 ART wrote. Where a later ART is meant, that is rewritten as its
// source says, and the test's name has "Rewritten".

#include <fcntl.h>
#include <fmt/format.h>

#include <regex>

#include "harness/vms/art/worker/art_log.h"
#include "harness/vms/art/worker/art_recording.h"
#include "harness/worker/trial/trace_shape.h"
#include "support/random.h"
#include "support/text.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

std::string recorded(const char* name) {
  return read_file(source_dir() / "tests/art/android-14" / name, kMiB);
}

std::string proofs_in(const std::string& log) {
  ArtLogParser parser;
  for (const std::string_view line : split(log, '\n')) parser.add_line(line);
  std::string text;
  for (const auto& [thread, record] : parser.take_deopts()) {
    const Scope& scope = record.scopes.front();
    if (scope.method.starts_with("deoptcheck.")) continue;
    text += fmt::format("{} {}:{} {};", thread, scope.method.substr(0, scope.method.find('(')),
                        scope.line, name_of(record.tier));
  }
  return text;
}

TEST(ArtReplay, TheLogProvesFramesOfEachTier) {
  EXPECT_EQ(proofs_in(recorded("after-loop-osr.log")), "23536 AfterLoop.run:13 osr;");
  EXPECT_THAT(proofs_in(recorded("proxy-baseline.log")),
              HasSubstr(" ProxyCall.handle:21 baseline;"));
  EXPECT_THAT(proofs_in(recorded("exit-twice.log")), HasSubstr(" ExitTwice.outer:14 optimized;"));
}

TEST(ArtReplay, RewrittenToComeFromThreadCcTheLogProvesTheSame) {
  const std::string log = recorded("after-loop-osr.log");
  const std::string stray =
      "12-29 18:10:43.168 23535 23536 I a: thread.cc:9   at AfterLoop.run(A.java:1)\n";
  const std::string moved =
      std::regex_replace(log, std::regex("quick_deoptimization_entrypoints"), "thread");
  EXPECT_EQ(proofs_in(stray + moved), proofs_in(log));
}

TEST(ArtReplay, RewrittenInTheOlderLayoutOrWithAShortTagTheLogProvesTheSame) {
  const std::string log = recorded("after-loop-osr.log");
  const std::regex prefix(R"((\S+) ([\d:]+)\.\d+ (\d+ \d+) I deoptcheck-worker: (\S+) )");
  for (const char* layout : {"dalvikvm64 I $1 $2 $3 $4] ", "$1 $2.000 $3 I art     : $4 "}) {
    const std::string rewritten = std::regex_replace(log, prefix, layout);
    EXPECT_NE(rewritten, log);
    EXPECT_EQ(proofs_in(rewritten), proofs_in(log)) << layout;
  }
}

class ArtTraceReplay : public ::testing::Test {
 protected:
  // Through a socket, which like a shell's memfd on a phone cannot be opened again by name.
  shim::Recording read(const std::string& bytes, bool lacks_mark = false) {
    auto [ours, theirs] = make_socket_pair();
    EXPECT_TRUE(write_all(theirs.get(), bytes));
    theirs.reset();
    return read_art_recording(ours.get(), lacks_mark, methods);
  }

  TraceShape shape(const shim::Recording& recording, std::string_view own_class) {
    return shape_of(recording.records, kStarterThread, [&](uint32_t index) -> MethodRole {
      const profile::TraceMethod& method = methods.at(index);
      if (method.class_name != own_class) return {nullptr, method.class_name.ends_with(".Probes")};
      own[index].name = method.name;
      return {&own[index]};
    });
  }

  static std::string exits_of(const TraceShape& shape) {
    std::string names;
    for (const MethodInfo* method : shape.earlier_exits) names += method->name + ' ';
    return names;
  }

  // Calls `change` with the place of each record.
  template <typename Change>
  static void for_each_record(std::string& trace, Change change) {
    const size_t first = trace.find("*end\n") + 5 + profile::kTraceHeaderBytes;
    for (size_t at = first; at < trace.size(); at += profile::kTraceRecordBytes) change(at);
  }

  ArtMethods methods{nullptr};
  std::map<uint32_t, MethodInfo> own;
};

TEST_F(ArtTraceReplay, FramesThatWereRunningHaveOnlyTheirExits) {
  const shim::Recording recording = read(recorded("proxy-baseline.trace"));
  EXPECT_EQ(recording.trouble, "");
  const TraceShape found = shape(recording, "ProxyCall");
  EXPECT_EQ(exits_of(found), "handle lambda$bridge$0 run ");
  EXPECT_EQ(found.first_entry, nullptr);
  EXPECT_EQ(probe_problem(found.probe_actions), "");
  // The daemons only slept.
  EXPECT_EQ(recording.summary.threads.size(), 1);
}

TEST_F(ArtTraceReplay, AnExitThatArtReportsTwiceStays) {
  EXPECT_EQ(exits_of(shape(read(recorded("exit-twice.trace")), "ExitTwice")),
            "invoke inner inner outer ");
}

TEST_F(ArtTraceReplay, RewrittenWithAnyThreadIdsItsOwnThreadIsFound) {
  Random random(1, "thread ids");
  for (int round = 0; round < 50; ++round) {
    std::string trace = recorded("after-loop-osr.trace");
    std::vector<char> ids = {1, 2, 3, 4, 5, 6, 7, 8};
    random.shuffle(ids);
    std::map<std::string, char> renamed;
    for_each_record(trace, [&](size_t at) {
      const char id =
          renamed.try_emplace(trace.substr(at, 2), ids.at(renamed.size())).first->second;
      trace.replace(at, 2, std::string{id, 0});
    });
    const TraceShape found = shape(read(trace), "AfterLoop");
    EXPECT_EQ(exits_of(found), "run ");
    EXPECT_EQ(probe_problem(found.probe_actions), "");
  }
}

TEST_F(ArtTraceReplay, RewrittenWithoutItsThreadOnlyAFullBufferOrStackExcusesIt) {
  std::string trace =
      std::regex_replace(recorded("after-loop-osr.trace"), std::regex("markTrace"), "otherName");
  EXPECT_FALSE(read(trace).hides_starter);
  EXPECT_THAT(probe_problem(shape(read(trace), "AfterLoop").probe_actions),
              HasSubstr("Not tracing"));
  EXPECT_TRUE(read(trace, true).hides_starter);
  EXPECT_TRUE(read(trace.replace(trace.find("=false"), 6, "=true")).hides_starter);
}

TEST_F(ArtTraceReplay, ATraceThatCannotBeReadIsTroubleAndNotAnEmptyTrace) {
  const std::string trace = recorded("after-loop-osr.trace");
  for (const std::string& bytes : {std::string(), trace.substr(0, trace.size() - 3), "?" + trace}) {
    EXPECT_THAT(read(bytes).trouble, HasSubstr("ART's trace"));
  }
}

}  // namespace
}  // namespace deoptcheck::test
