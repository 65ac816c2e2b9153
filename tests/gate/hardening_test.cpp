#include <fcntl.h>

#include <csignal>
#include <thread>

#include "harness/host/formats/discovery.h"
#include "support/text.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

template <typename Condition>
bool eventually(Condition holds) {
  for (int tries = 0; tries < 2400 && !holds(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return holds();
}

// A zombie counts as gone: only its parent could remove it.
bool is_gone(pid_t pid) {
  try {
    return read_file(fmt::format("/proc/{}/stat", pid), kMiB).find(") Z ") != std::string::npos;
  } catch (const InputError&) {
    return true;
  }
}

class Hardening : public Gate {
 protected:
  static inline const std::vector<std::string> kQuick = {"--tier", "baseline", "--trigger",
                                                         "around"};

  // The gate runs a good case, and then one that makes a temp file, tells its pid and waits.
  std::unique_ptr<ChildProcess> start_waiting_gate() {
    add_case("a-good", kSum, kSumCheck);
    add_case("b-waits", R"(static int f(String told) throws Exception {
        java.io.File.createTempFile("left", null);
        java.nio.file.Path pid = java.nio.file.Paths.get("/proc/self").toRealPath();
        java.nio.file.Files.createSymbolicLink(java.nio.file.Paths.get(told), pid.getFileName());
        Thread.sleep(600000); return 1; })",
             R"("checks": [{"method": "f", "returns": 1, "args": [")" + (sandbox / "pid").string() +
                 "\"]}]");
    add_case("c-good", kSum, kSumCheck);
    std::vector<std::string> words = command_for(kQuick);
    words.insert(words.begin(), program());
    words.insert(words.end(), {"--jobs", "1", "--junit", sandbox / "report.xml"});
    const Fd nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    auto gate = std::make_unique<ChildProcess>(Command{
        .argv = words, .descriptors = {{1, nowhere.get()}}, .set_environment = environment});
    EXPECT_TRUE(eventually([&] { return fs::is_symlink(sandbox / "pid"); }));
    worker = std::stoi(fs::read_symlink(sandbox / "pid"));
    return gate;
  }

  pid_t worker = 0;
};

TEST_F(Hardening, CtrlCLeavesNothingBehindAndMarksTheReportsIncomplete) {
  const auto gate = start_waiting_gate();
  gate->send_signal(SIGINT);
  EXPECT_EQ(gate->wait().code, 2);
  EXPECT_TRUE(is_gone(worker));
  EXPECT_TRUE(fs::is_empty(sandbox / "tmp"));
  EXPECT_EQ(saved_report()["complete"], false);
  EXPECT_EQ(saved_report()["summary"]["pass"], 1);
  EXPECT_THAT(sandbox.read("report.xml"), HasSubstr("incomplete"));
}

TEST_F(Hardening, AKilledRunnerLeavesNothingBehind) {
  start_waiting_gate()->kill();
  EXPECT_TRUE(eventually([&] { return is_gone(worker) && fs::is_empty(sandbox / "tmp"); }));
}

TEST_F(Hardening, AKilledWorkerCostsOneRun) {
  const auto gate = start_waiting_gate();
  ::kill(worker, SIGKILL);
  EXPECT_EQ(gate->wait().code, 2);
  const nlohmann::json report = saved_report();
  EXPECT_EQ(report["results"][1]["reason"], "killed");
  EXPECT_THAT(report["results"][1]["message"], HasSubstr("signal 9"));
  EXPECT_EQ(report["summary"]["pass"], 2);
}

TEST_F(Hardening, TheCacheIsUsedRepairedAndShared) {
  add_case("sum", kSum, kSumCheck);
  std::jthread other([&] {
    EXPECT_TRUE(run_deoptcheck({"list", sandbox / "cases"}, environment).status.ok());
  });
  ASSERT_EQ(run(kQuick).status, 0);
  other.join();
  const fs::path jar = files_below(sandbox / "cache", {".jar"}).at(0);
  const auto built = fs::last_write_time(jar);
  ASSERT_EQ(run(kQuick).status, 0);
  EXPECT_EQ(fs::last_write_time(jar), built);

  fs::resize_file(jar, 100);
  EXPECT_EQ(run(kQuick).status, 0);
  add_case("sum", "static int sum(int n) { return 0; }", kSumCheck);
  EXPECT_EQ(run(kQuick).status, 1);
}

TEST_F(Hardening, WorksWithoutACacheOrItsTempDirectoryAndWithAwkwardPaths) {
  add_case("größe $HOME 'x'", kSum, kSumCheck);
  environment = {"XDG_CACHE_HOME=/proc/none", "TMPDIR=/proc/none", "LC_ALL=C"};
  const GateOutput gate = run(kQuick);
  EXPECT_EQ(gate.verdicts("größe $HOME 'x'"), "pass") << gate.text;
}

TEST_F(Hardening, AFullDiskIsAnErrorAndNoGreen) {
  add_case("sum", kSum, kSumCheck);
  const GateOutput gate = run({"--tier", "interpreter", "--junit", "/dev/full"});
  EXPECT_EQ(gate.status, 2);
  EXPECT_THAT(gate.text, HasSubstr("No space left"));
  EXPECT_EQ(gate.verdicts("sum"), "pass");
}

TEST_F(Hardening, UnrulyCasesHarmNoOther) {
  const char* check = R"("checks": [{"method": "f", "returns": 1}], "vmOptions": ["-Xmx32m"])";
  add_case("a-prints", R"(static int f() throws Exception { byte[] bytes = new byte[1 << 20];
      for (int i = 0; i < 400; i++) { System.out.write(bytes); System.err.write(bytes); } return 1; })",
           check);
  add_case("b-forks",
           fmt::format(R"(static int f() throws Exception {{
      Process child = new ProcessBuilder("sh", "-c", "echo $$ >{}; exec sleep 600").start();
      while (new java.io.File("{}").length() == 0) Thread.sleep(1);
      return 1; }})",
                       (sandbox / "child").string(), (sandbox / "child").string()),
           check);
  add_case(
      "c-leaks",
      "static int f() { new Thread(() -> { while (true) Thread.yield(); }).start(); return 1; }",
      check);
  add_case("d-fills", R"(static int f() { java.util.List<long[]> all = new java.util.ArrayList<>();
      while (true) all.add(new long[1000]); })",
           check);
  add_case("e-good", "static int f() { return Thread.activeCount(); }", check);
  const GateOutput gate = run({"--tier", "interpreter", "--jobs", "1"});
  EXPECT_EQ(gate.report["summary"]["pass"], 4) << gate.text;
  EXPECT_THAT(gate.results("d-fills").at(0)["message"], HasSubstr("OutOfMemoryError"));
  EXPECT_TRUE(eventually([&] { return is_gone(std::stoi(sandbox.read("child"))); }));
}

TEST_F(Hardening, TheShimAndWorkerPassTheVmsJniChecks) {
  const fs::path log = sandbox / "vm.log";
  const GateOutput gate =
      run({"--filter", "controllers", "--filter", "calls/*native*", "--filter",
           "programs/word-count", "--filter", "loops/long-counter", "--tier", "optimized",
           "--vm-option=-Xcheck:jni", "--vm-option=-XX:LogFile=" + log.string()});
  EXPECT_EQ(gate.status, 0) << gate.text;
  const std::string printed = sandbox.read("vm.log");
  const std::vector<std::string_view> lines = split(printed, '\n');
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    // The JDK's own natives make too many local references, and event callbacks inherit the count.
    const std::string_view top = trim(lines[i + 1]);
    const bool is_white_box = top.starts_with("at deoptcheck.Java.");
    const bool is_ours = !top.starts_with("at ") ||
                         (top.starts_with("at deoptcheck.") && !is_white_box) ||
                         top.starts_with("at dalvik.");
    if (!is_ours && lines[i].starts_with("WARNING: JNI local refs")) continue;
    ASSERT_THAT(std::string(lines[i]), Not(HasSubstr("WARNING"))) << lines[i + 1];
  }
  EXPECT_THAT(printed, HasSubstr("-Xcheck:jni"));
}

}  // namespace
}  // namespace deoptcheck::test
