#include <fmt/format.h>

#include <csignal>
#include <map>
#include <regex>
#include <set>

#include "profile/trace/trace_reader.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

using profile::TraceAction;
using Words = std::vector<std::string>;

// A trace, as read by the project's reader, with what is wrong in its order.
struct ReadTrace {
  explicit ReadTrace(const fs::path& path) {
    std::vector<profile::TraceEvent> events;
    profile::InputFile input(path);
    info = profile::read_trace(input, [&](std::span<const profile::TraceEvent> some) {
      events.insert(events.end(), some.begin(), some.end());
    });
    for (const profile::TraceEvent& event : events) add(event);
  }

  void add(const profile::TraceEvent& event) {
    if (!info.methods.contains(event.method)) problems.insert("a method is not listed");
    if (!info.threads.contains(event.thread)) problems.insert("a thread is not listed");
    if (std::exchange(times[event.thread], event.wall_nanos) > event.wall_nanos) {
      problems.insert("time runs backwards");
    }
    const std::string name = info.method(event.method).label();
    if (event.action == TraceAction::kEntry) ++entries[name];
    if (event.action == TraceAction::kUnwind) ++unwinds[name];
    // The VM leaves out events of some of its own methods.
    if (!name.starts_with("Work.")) return;
    Words& stack = stacks[event.thread];
    if (event.action == TraceAction::kEntry) {
      stack.push_back(name);
      deepest = std::max(deepest, stack.size());
    } else if (!stack.empty()) {
      if (stack.back() != name) problems.insert("an exit does not match its entry");
      stack.pop_back();
    }
  }

  std::string key(const char* name) const { return std::string(info.key(name).value_or("")); }

  profile::TraceInfo info;
  std::map<std::string, int> entries;
  std::map<std::string, int> unwinds;
  std::map<uint32_t, Words> stacks;
  std::map<uint32_t, uint64_t> times;
  size_t deepest = 0;
  std::set<std::string> problems;
};

ReadTrace expect_sound(const fs::path& path, int fibs, int failures = 1) {
  SCOPED_TRACE(path);
  ReadTrace trace(path);
  EXPECT_THAT(trace.problems, testing::IsEmpty());
  EXPECT_THAT(trace.info.warnings, testing::IsEmpty());
  EXPECT_EQ(trace.entries["Work.fib"], fibs);
  EXPECT_EQ(trace.unwinds["Work.fail"], failures);
  return trace;
}

std::string class_path() { return layout().runtime_jar().string() + ":" JNI_PROGRAMS_JAR; }

fs::path only_file_in(const fs::path& directory) {
  const std::vector<fs::path> files(fs::directory_iterator(directory), {});
  EXPECT_EQ(files.size(), 1U);
  return files.at(0);
}

class VMDebug : public testing::TestWithParam<fs::path> {
 protected:
  // Runs the checks in the sandbox with a plain java command, and gives all that it printed.
  std::string check(const Words& names, const Words& options = {}) {
    Words argv = {"sh",
                  "-c",
                  R"(cd "$0" && exec "$@" >output 2>&1)",
                  box.path(),
                  GetParam() / "bin/java",
                  "-XX:+UseSerialGC",
                  "-Xmn64m",
                  "-agentpath:" + layout().shim().string(),
                  "-cp",
                  class_path()};
    argv.insert(argv.end(), options.begin(), options.end());
    argv.emplace_back("Check");
    argv.insert(argv.end(), names.begin(), names.end());
    EXPECT_TRUE(run_command({.argv = argv}).status.ok());
    std::string output = box.read("output");
    EXPECT_EQ(output.find("FAILED"), std::string::npos) << output.substr(0, 4000);
    EXPECT_NE(output.find("passed " + names.back()), std::string::npos);
    return output;
  }

  Sandbox box;
};

TEST_P(VMDebug, TracesToEveryDestination) {
  check({"Tracing.byName", "Tracing.byDescriptor", "Tracing.toDdms", "Tracing.sampling",
         "Tracing.countingAllocations", "Tracing.badArguments", "Tracing.neverStopped"});
  for (const char* name :
       {"named.trace", "card/bare.trace", "card/dmtrace.trace", "fd.trace", "at-exit.trace"}) {
    EXPECT_EQ(expect_sound(box / name, 177).info.version, 3);
  }
  expect_sound(only_file_in(box / "ddms"), 177);
  EXPECT_EQ(expect_sound(box / "wall.trace", 177).key("clock"), "wall");
  EXPECT_EQ(expect_sound(box / "cpu.trace", 177).key("clock"), "thread-cpu");
  EXPECT_TRUE(expect_sound(box / "stream.trace", 1973).info.streaming);

  ReadTrace full(box / "full.trace");
  EXPECT_TRUE(full.info.overflowed());
  EXPECT_EQ(full.info.records, (1024U - 32) / 14);
  EXPECT_EQ(full.entries["Work.fibAndFail"], 1);

  EXPECT_EQ(expect_sound(box / "sampled.trace", 0, 0).deepest, 1500U);

  const ReadTrace allocs(box / "allocs.trace");
  EXPECT_NEAR(std::stoi(allocs.key("alloc-count")), 1100, 100);
  EXPECT_NEAR(std::stoi(allocs.key("alloc-size")), 72000, 8000);
  EXPECT_EQ(allocs.key("gc-count"), "1");
}

TEST_P(VMDebug, MisuseAndRacesLeaveSoundTraces) {
  check({"Tracing.twice", "Tracing.passingThreads", "Tracing.fullDisk", "Tracing.toggling"});
  expect_sound(box / "twice.trace", 177);
  expect_sound(box / "after-full.trace", 177);
  for (const char* name : {"threads.trace", "threads-stream.trace"}) {
    EXPECT_THAT(expect_sound(box / name, 20 * 177, 20).info.threads,
                testing::Contains(testing::Pair(testing::_, "worker-19")));
  }
  int written = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(box / "toggled")) {
    if (file.file_size() == 0) continue;  // another trace was running
    const ReadTrace trace(file.path());
    EXPECT_THAT(trace.problems, testing::IsEmpty());
    EXPECT_FALSE(trace.info.truncated);
    ++written;
  }
  EXPECT_GT(written, 0);
}

TEST_P(VMDebug, CountsHaveKnownAnswers) {
  check({"Counting.instructions", "Counting.allocations", "Counting.collections",
         "Counting.initializers", "Counting.cpuTime"});
  check({"Counting.inGate"}, {"-Ddeoptcheck.gate=true"});
}

TEST_P(VMDebug, DescribesHeapAndClasses) {
  const std::string log =
      check({"Inspecting.instances", "Inspecting.classes", "Inspecting.heapDumps",
             "Inspecting.heapFigures", "Inspecting.others"},
            {"-Dtest.agent=" ATTACHED_AGENT});
  for (const char* text : {"\nInspecting$Box initialized\n", "\nInspecting$Late\n",
                           "JNI local reference table dump:", " of java.lang.Class\n",
                           "attached with a=b", "attached with loader"}) {
    EXPECT_NE(log.find(text), std::string::npos) << text;
  }
  const CommandOutput read = run_command(
      {.argv = {default_jdk() / "bin/java", "-XX:TieredStopAtLevel=1", "-cp",
                "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar",
                source_dir() / "tests/jni/ReadHeapDump.java", box / "named.dump", box / "fd.dump",
                only_file_in(box / "ddms")}});
  EXPECT_EQ(read.text, "100 boxes, 23 cubes\n100 boxes, 23 cubes\n100 boxes, 23 cubes\n");
}

TEST_P(VMDebug, WhatHotSpotLacksIsLoggedOrIgnored) {
  std::string expected;
  for (const char* method :
       {"startEmulatorTracing", "stopEmulatorTracing", "startLowOverheadTraceForAllMethods",
        "startLowOverheadTraceForLongRunningMethods", "dumpLowOverheadTrace",
        "dumpLowOverheadTrace", "stopLowOverheadTrace", "suspendAllAndSendVmStart"}) {
    expected += fmt::format("VMDebug.{} is not implemented on this VM\n", method);
  }
  EXPECT_EQ(check({"Lacking.logged", "Lacking.answered", "Lacking.ignored"}),
            expected + "passed Lacking.logged\npassed Lacking.answered\npassed Lacking.ignored\n");
  EXPECT_EQ(only_file_in(box.path()), box / "output");
}

TEST_P(VMDebug, SeesADebugger) {
  check({"Inspecting.debugger"},
        {"-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0"});
}

INSTANTIATE_TEST_SUITE_P(Jdks, VMDebug, testing::ValuesIn(all_jdks()));

// The first group of each match, and the second if there is one.
std::set<std::string> matches_in_javap(Words arguments, const char* pattern) {
  arguments.insert(arguments.begin(), {default_jdk() / "bin/javap", "-cp", class_path()});
  const CommandOutput listing = run_command({.argv = arguments});
  EXPECT_TRUE(listing.status.ok()) << listing.text;
  const std::regex wanted(pattern);
  std::set<std::string> found;
  for (std::sregex_iterator match(listing.text.begin(), listing.text.end(), wanted), end;
       match != end; ++match) {
    found.insert(match->str(1) + match->str(2));
  }
  return found;
}

TEST(VMDebugTests, CallEveryPublicMethod) {
  Words programs = {"-v", "Work"};
  const std::string this_file = read_file(source_dir() / "tests/jni/agent_test.cpp", kMiB);
  for (const char* program : {"Counting", "Inspecting", "Lacking", "Tracing"}) {
    programs.emplace_back(program);
    for (const std::string& name : matches_in_javap({"-public", program}, R"(void (\w+)\()")) {
      EXPECT_NE(this_file.find(fmt::format(R"("{}.{}")", program, name)), std::string::npos)
          << "no test runs " << program << '.' << name;
    }
  }
  const auto called = matches_in_javap(programs, R"(dalvik/system/VMDebug\.(\w+):(\(\S+))");
  const auto declared = matches_in_javap({"-public", "-s", "dalvik.system.VMDebug"},
                                         R"((\w+)\(.*\n +descriptor: (\S+))");
  EXPECT_GT(declared.size(), 50U);
  for (const std::string& method : declared) {
    EXPECT_TRUE(called.contains(method)) << "no test calls " << method;
  }
}

class TraceRecordCommand : public testing::TestWithParam<fs::path> {
 protected:
  CommandOutput record(Words words, const Words& arguments = {}, const Words& launcher = {}) {
    words.insert(words.begin(), {"trace", "record", "-o", trace});
    words.emplace_back("--");
    words.insert(words.end(), launcher.begin(), launcher.end());
    words.insert(words.end(), {GetParam() / "bin/java", "-cp", class_path(), "Work"});
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run_deoptcheck(words);
  }

  Sandbox box;
  fs::path trace = box.write("a, 100% \"b\"/out.trace", "");
};

TEST_P(TraceRecordCommand, KeepsTheCallsThatThePatternsSelectAndTheExitStatus) {
  const CommandOutput run = record({"--include", "Work.*", "--exclude", "*.sleep*"}, {"3"});
  EXPECT_EQ(run.status.code, 3);
  EXPECT_THAT(run.text, HasSubstr("worked"));
  const ReadTrace read = expect_sound(trace, 21891);
  EXPECT_EQ(read.info.methods.size(), 4U);
  EXPECT_EQ(only_file_in(trace.parent_path()), trace);
  const CommandOutput judged = run_command(
      {.argv = {source_dir() / "tests/profile/trace/agrees-with-dmtracedump", program(), trace}});
  EXPECT_TRUE(judged.status.ok()) << judged.text;
}

TEST_P(TraceRecordCommand, FindsTheVmBehindAScript) {
  EXPECT_TRUE(record({"--streaming", "--clock", "wall"}, {}, {"env"}).status.ok());
  const ReadTrace read = expect_sound(trace, 21891);
  EXPECT_TRUE(read.info.streaming);
  EXPECT_EQ(read.info.version, 2);
}

TEST_P(TraceRecordCommand, Samples) {
  EXPECT_TRUE(record({"--interval", "500"}, {"0"}).status.ok());
  ReadTrace read(trace);
  EXPECT_THAT(read.problems, testing::IsEmpty());
  EXPECT_EQ(read.key("sampling-interval-usec"), "500");
  EXPECT_EQ(read.entries["Work.sleepDeep"], 3);
}

TEST_P(TraceRecordCommand, WarnsOfAFullBuffer) {
  EXPECT_THAT(record({"--buffer-size", "2K"}).text, HasSubstr("overflowed"));
  EXPECT_EQ(ReadTrace(trace).info.records, (2048U - 32) / 14);
}

TEST_P(TraceRecordCommand, KeepsWhatACrashedVmHadWritten) {
  const CommandOutput run =
      record({"--include", "Work.*"}, {"crash"}, {"sh", "-c", R"(ulimit -c 0; exec "$@")", "sh"});
  EXPECT_EQ(run.status.code, 128 + SIGABRT);
  EXPECT_THAT(run.text, HasSubstr("at Work.main"));
  EXPECT_THAT(run.text, HasSubstr("truncated"));
  EXPECT_EQ(ReadTrace(trace).entries["Work.fib"], 21891);
}

TEST_P(TraceRecordCommand, KeepsWhatFitOnTheDisk) {
  const CommandOutput run =
      record({"--include", "Work.*"}, {}, {"sh", "-c", R"(ulimit -f 200; exec "$@")", "sh"});
  EXPECT_THAT(run.text, HasSubstr("cannot write the trace"));
  ReadTrace read(trace);
  EXPECT_THAT(read.problems, testing::IsEmpty());
  EXPECT_TRUE(read.info.overflowed());
  EXPECT_GT(read.entries["Work.fib"], 3000);
}

TEST_P(TraceRecordCommand, RefusesWhatCannotWork) {
  const CommandOutput no_vm = run_deoptcheck({"trace", "record", "-o", trace, "--", "true"});
  EXPECT_EQ(no_vm.status.code, 2);
  EXPECT_THAT(no_vm.text, HasSubstr("no Java VM started"));
  const CommandOutput bad_option =
      run_command({.argv = {GetParam() / "bin/java",
                            fmt::format("-agentpath:{}=sample=0", layout().shim().string())}});
  EXPECT_THAT(bad_option.text, HasSubstr("sample= needs a whole number from 1"));
}

INSTANTIATE_TEST_SUITE_P(Jdks, TraceRecordCommand, testing::ValuesIn(all_jdks()));

}  // namespace
}  // namespace deoptcheck::test
