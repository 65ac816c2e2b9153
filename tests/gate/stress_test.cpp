#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

constexpr const char* kHotProgram = R"(package shop;
  public class Main {
    static int weigh(int n) { int[] box = {n}; return box[0] % 3 == 0 ? box[0] : 1; }
    public static void main(String[] args) throws Exception {
      long sum = 0;
      for (int from = 0; from < 3_000_000; from += 100_000) {
        for (int i = from; i < from + 100_000; i++) sum += weigh(i);
        Thread.sleep(5);  // or the loop could be over while the harness's thread waits for a core
      }
      System.out.println("sum " + sum + " after " + (char) System.in.read());
      System.err.print("noise");
      System.exit(args.length);
    }
  })";

class Stress : public Gate {
 protected:
  Stress() {
    const CommandOutput built =
        run_command({{default_jdk() / "bin/javac", "-J-XX:TieredStopAtLevel=1", "--release", "8",
                      "-d", sandbox.path(), sandbox.write("Main.java", kHotProgram)}});
    EXPECT_TRUE(built.status.ok()) << built.text;
  }

  // The script runs in the sandbox. It has `stress` for the command with a report, and `app` for
  // the words of the program.
  GateOutput shell(const std::string& script) const {
    const std::string start =
        R"(cd "$1"; app="$JAVA_HOME/bin/java -cp . shop.Main"; stress() { "$0" stress --json report.json "$@"; }; )";
    const CommandOutput output =
        run_command({.argv = {"bash", "-c", start + script, program(), sandbox.path()},
                     .set_environment = environment});
    return {output.status.code, output.text, saved_report()};
  }
};

TEST_F(Stress, ProvesTrapsAndTogglesAndLeavesTheStreamsToTheCommand) {
  for (const fs::path& jdk : all_jdks()) {
    environment.back() = "JAVA_HOME=" + jdk.string();
    const GateOutput gate = shell("echo x | stress --min-proven 100 -- $app >out 2>err");
    ASSERT_EQ(gate.status, 0) << sandbox.read("err");
    EXPECT_EQ(sandbox.read("out"), "sum 1500000500000 after x\n");
    EXPECT_TRUE(sandbox.read("err").starts_with("noise[1/1]")) << sandbox.read("err");
    EXPECT_EQ(gate.report["summary"]["methodsProven"], 2);
    EXPECT_GT(gate.report["summary"]["trapsTaken"], 0) << jdk;
  }
}

TEST_F(Stress, HooksAClassThatTheVmHasAlreadyLoaded) {
  sandbox.write("Count.java",
                "class Count { public static void main(String[] a) { var m = new "
                "java.util.HashMap<>(); for (int i = 0; i < 2_000_000; i++) m.put(i & 63, a); } }");
  const GateOutput gate =
      shell("stress --packages java.util.HashMap -- $JAVA_HOME/bin/java Count.java");
  ASSERT_EQ(gate.status, 0) << gate.text;
  EXPECT_THAT(gate.report["results"][0]["deopts"].dump(), HasSubstr("java.util.HashMap.putVal"));
}

TEST_F(Stress, ReachesAVmWhoseEnvironmentWasCleared) {
  const GateOutput gate = shell("stress -- sh -c \"env -i $app </dev/null\"");
  EXPECT_EQ(gate.status, 0) << gate.text;
}

TEST_F(Stress, IsUnprovenWithoutAVmOrWithoutAChosenClass) {
  EXPECT_EQ(shell("stress -- true").verdicts("true"), "unproven");
  const GateOutput gate = shell("stress --packages elsewhere -- $app </dev/null");
  EXPECT_EQ(gate.status, 1);
  EXPECT_EQ(gate.verdicts("java"), "unproven");
}

TEST_F(Stress, SaysSoBeforeAControlWhichGetsTheSameInput) {
  const GateOutput gate = shell("echo x | stress -- sh -c \"$app fail >>runs\"");
  EXPECT_EQ(gate.status, 2);
  EXPECT_EQ(gate.report["results"][0]["reason"], "fails-already");
  EXPECT_THAT(gate.text, HasSubstr("will now run again without stress"));
  EXPECT_EQ(sandbox.read("runs"), "sum 1500000500000 after x\nsum 1500000500000 after x\n");
}

TEST_F(Stress, RunsOnceWithoutControls) {
  const GateOutput gate = shell("echo x | stress --no-control -- sh -c \"$app fail >>runs\"");
  EXPECT_EQ(gate.status, 2);
  EXPECT_EQ(gate.report["results"][0]["reason"], "no-control");
  EXPECT_EQ(sandbox.read("runs"), "sum 1500000500000 after x\n");
}

// As a VM does that rebuilds a frame without its lock: javac's handler unlocks again and again.
TEST_F(Stress, EndsACommandWhoseThreadCannotUnlock) {
  sandbox.write("Stuck.java",
                "class Stuck { public static void main(String[] a) { synchronized (a) {} } }");
  ASSERT_EQ(shell("$JAVA_HOME/bin/javac Stuck.java").status, 0);
  std::string bytes = sandbox.read("Stuck.class");
  const std::string dup_store_enter = "\x59\x4c\xc2";
  bytes.replace(bytes.find(dup_store_enter), dup_store_enter.size(), "\x59\x4c\x57");
  sandbox.write("Stuck.class", bytes);
  const GateOutput gate =
      shell("stress --no-control --timeout 100 -- $JAVA_HOME/bin/java -Xint -cp . Stuck");
  EXPECT_EQ(gate.status, 2);
  EXPECT_THAT(gate.text, HasSubstr("a thread could not unlock"));
}

// At nearly each look, one of them stands at the return.
TEST_F(Stress, ManyThreadsThatPassOneUnlockAreNotStuck) {
  sandbox.write("Busy.java", R"(class Busy extends Thread {
    static volatile boolean stop;
    synchronized int mix(int x) { return x * x / 3 * x / 5 * x / 7 + x; }
    public void run() { for (int x = 1; !stop; ) x = mix(x); }
    public static void main(String[] args) throws Exception {
      for (int i = 0; i < 8; i++) new Busy().start();
      Thread.sleep(14_000);
      stop = true;
    }
  })");
  const GateOutput gate = shell(
      "$JAVA_HOME/bin/javac Busy.java && stress --no-control -- nice $JAVA_HOME/bin/java -Xint "
      "Busy");
  EXPECT_EQ(gate.verdicts("nice"), "skipped") << gate.text;
}

TEST_F(Stress, RefusesACommandThatIsNotThere) {
  const GateOutput gate = shell("stress -- no-such-command");
  EXPECT_EQ(gate.status, 2);
  EXPECT_THAT(gate.text, HasSubstr("no-such-command"));
}

}  // namespace
}  // namespace deoptcheck::test
