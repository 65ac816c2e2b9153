#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

class FullHeap : public Gate {
 protected:
  // In that body of main, fill() leaves no room for the smallest object.
  void add_glutton(const std::string& name, const std::string& main) {
    sandbox.write("cases/" + name + "/src/Main.java", R"(public class Main {
      static Object[] chain;
      static void fill() {
        for (int bytes = 1 << 18; bytes > 0; bytes >>= 6) {
          try { while (true) chain = new Object[] {chain, new byte[bytes]}; } catch (OutOfMemoryError full) {}
        }
      }
      public static void main(String[] args) {
        Error prepared = new Error("prepared");
        )" + main + "}}");
  }
};

TEST_F(FullHeap, AProgramMayLeaveItSo) {
  add_glutton("returns", "fill();");
  add_glutton("throws", "fill(); throw prepared;");
  for (const char* collector : {"-XX:+UseG1GC", "-XX:+UseSerialGC"}) {
    const GateOutput gate = run({"--tier", "interpreter,baseline", "--trigger", "around",
                                 "--vm-option", "-Xmx16m", "--vm-option", collector});
    EXPECT_EQ(gate.verdicts("returns"), "pass") << gate.text;
    EXPECT_THAT(gate.text,
                HasSubstr("in the interpreter too: unexpected java.lang.Error: prepared"));
  }
}

TEST_F(FullHeap, HowMuchFitsIsNotTheVmsFault) {
  add_glutton("keeps", "");
  sandbox.write("cases/keeps/case.json", R"({"class": "Main", "checks": [{"method": "fill"}]})");
  const GateOutput gate =
      run({"--tier", "interpreter", "--trigger", "around", "--vm-option", "-Xmx16m"});
  EXPECT_EQ(gate.verdicts("keeps"), "pass") << gate.text;
  EXPECT_THAT(gate.text, HasSubstr("static field Main.chain"));
}

// The handler runs after the reserve has been given up, and so takes that too.
TEST_F(FullHeap, TheVmIsNotBlamedIfNoRoomIsLeftToWaitForTheProgram) {
  add_glutton("handler", R"(chain = new Object[] {Thread.currentThread()};
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> fill());
    throw prepared;)");
  const GateOutput gate = run({"--tier", "interpreter", "--trigger", "around", "--vm-option",
                               "-Xmx16m", "--vm-option", "-XX:+UseSerialGC"});
  EXPECT_EQ(gate.verdicts("handler"), "error") << gate.text;
  EXPECT_THAT(gate.text, HasSubstr("no room for a thread to wait with"));
}

}  // namespace
}  // namespace deoptcheck::test
