#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

class FullHeap : public Gate {
 protected:
  // Main ends with that statement, and with no room left for the smallest object.
  void add_glutton(const std::string& name, const std::string& end) {
    sandbox.write("cases/" + name + "/src/Main.java", R"(public class Main {
      static Object[] chain;
      static void fill(int bytes) {
        try { while (true) chain = new Object[] {chain, new byte[bytes]}; } catch (OutOfMemoryError full) {}
      }
      public static void main(String[] args) {
        Error prepared = new Error("prepared");
        for (int bytes = 1 << 18; bytes > 0; bytes >>= 6) fill(bytes);
        )" + end + "}}");
  }
};

TEST_F(FullHeap, AProgramMayLeaveItSo) {
  add_glutton("returns", "");
  add_glutton("throws", "throw prepared;");
  for (const char* collector : {"-XX:+UseG1GC", "-XX:+UseSerialGC"}) {
    const GateOutput gate = run({"--tier", "interpreter,baseline", "--trigger", "around",
                                 "--vm-option", "-Xmx16m", "--vm-option", collector});
    EXPECT_EQ(gate.verdicts("returns"), "pass") << gate.text;
    EXPECT_THAT(gate.text,
                HasSubstr("in the interpreter too: unexpected java.lang.Error: prepared"));
  }
}

}  // namespace
}  // namespace deoptcheck::test
