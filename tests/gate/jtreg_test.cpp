#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

class Jtreg : public Gate {
 protected:
  Jtreg() { sandbox.write("cases/TEST.ROOT", ""); }

  void add_test(const std::string& name, const std::string& tags, const std::string& body) {
    sandbox.write("cases/" + name + ".java",
                  fmt::format("/* @test\n{}\n*/\npublic class {} {{ public static void "
                              "main(String[] args) throws Exception {{\n{}\n}}}}\n",
                              tags, name, body));
  }

  // Of its runs in turn, as in "pass, skipped listed".
  std::string rulings(const std::string& name) const {
    std::vector<std::string> all;
    for (const nlohmann::json& result : gate.results(name))
      all.push_back(result["verdict"].get<std::string>() +
                    (result.contains("reason") ? ' ' + result["reason"].get<std::string>() : ""));
    return fmt::format("{}", fmt::join(all, ", "));
  }

  GateOutput gate;
};

TEST_F(Jtreg, EachMainActionHasItsFlagsItsArgumentsAndAProof) {
  sandbox.write("cases/lib/tools/Same.java",
                "package tools; public class Same { public static void as(Object a, Object b) { if "
                "(!a.equals(b)) throw new Error(a + \" \" + b); } }");
  add_test("Flags",
           "@library /lib\n@build tools.Same\n@run main/othervm -Dk=1 Flags 1\n@run main/othervm "
           "-Dk=2 -Xcomp -XX:CompileCommand=compileonly,Flags::* Flags 2",
           R"(tools.Same.as(System.getProperty("k"), args[0]);)");
  for (const fs::path& jdk : all_jdks()) {
    gate = run({"--vm", jdk});
    EXPECT_EQ(rulings("Flags"), "pass, pass") << gate.text;
    for (const nlohmann::json& result : gate.results("Flags"))
      EXPECT_FALSE(result["deopts"].empty());
  }
}

TEST_F(Jtreg, WhatCannotRunIsSkippedByName) {
  sandbox.write("cases/ProblemList.txt", "Listed.java 8000001 generic-all\n");
  add_test("Listed", "", "throw new Error();");
  add_test("Elsewhere", R"(@requires os.family == "windows")", "throw new Error();");
  add_test("Driven", "@run driver Driven\n@run main/bootclasspath/othervm Driven", "");
  gate = run();
  EXPECT_EQ(gate.status, 0) << gate.text;
  EXPECT_EQ(rulings("Listed"), "skipped listed");
  EXPECT_EQ(rulings("Elsewhere"), "skipped requirement");
  EXPECT_EQ(rulings("Driven"), "skipped unsupported, pass");
  EXPECT_THAT(gate.text, HasSubstr("deoptcheck stress -- jtreg"));
}

TEST_F(Jtreg, AnInstallerIsASetUpStepWhicheverActionStartsIt) {
  sandbox.write("cases/lib/FileInstaller.java", R"(public class FileInstaller {
    public static void main(String[] args) throws Exception { new java.io.File(args[0]).mkdir(); } })");
  add_test(
      "Served",
      "@library /lib\n@run driver FileInstaller a\n@run main/othervm FileInstaller b\n@run main "
      "Served",
      R"(if (!new java.io.File("a").exists() || !new java.io.File("b").exists()) throw new Error();)");
  gate = run();
  EXPECT_EQ(rulings("Served"), "pass") << gate.text;
}

TEST_F(Jtreg, ASetUpStepThatHangsIsAnError) {
  sandbox.write("cases/lib/FileInstaller.java", R"(public class FileInstaller {
    public static void main(String[] args) throws Exception { Thread.sleep(500_000); } })");
  add_test("Waits", "@library /lib\n@run driver/timeout=1 FileInstaller\n@run main Waits", "");
  gate = run();
  EXPECT_EQ(rulings("Waits"), "error set-up");
  EXPECT_THAT(gate.text, HasSubstr("the earlier action FileInstaller took more than 4 s"));
}

TEST_F(Jtreg, TheDigestOfTheCasesFollowsTheirTextAndNotTheirRuns) {
  const auto digest_under = [this](const std::vector<std::string>& flags) {
    return run(flags).report.at("casesDigest");
  };
  add_test("Same", "@requires os.family == \"windows\"", "");
  const nlohmann::json once = digest_under({});
  EXPECT_EQ(digest_under({"--repeat", "2"}), once);
  add_test("Same", "@requires os.family == \"windows\"", "return;");
  EXPECT_NE(digest_under({}), once);
}

TEST_F(Jtreg, ACrashWithoutStressShowsItsCause) {
  add_test("Dies",
           "@run main/othervm -Xmx16m -XX:+CrashOnOutOfMemoryError -XX:-CreateCoredumpOnCrash Dies",
           "System.out.println(new long[1 << 24].length);");
  gate = run();
  EXPECT_EQ(rulings("Dies"), "error fails-already");
  EXPECT_THAT(gate.text, HasSubstr("fatal error: OutOfMemory"));
}

TEST_F(Jtreg, AModeThatLeavesNoCompilerIsNoMissingProof) {
  add_test("High",
           "@run main/othervm -XX:CompilationMode=high-only High\n"
           "@run main/othervm -XX:CompilationMode=high-only -XX:TieredStopAtLevel=3 High",
           "");
  gate = run();
  EXPECT_EQ(rulings("High"), "pass, skipped ruled-out") << gate.text;
}

TEST_F(Jtreg, ATestsOwnFaultIsNotTheVms) {
  add_test("Broken", "", R"(throw new IllegalStateException("by itself");)");
  add_test("Exits", "", "System.exit(0);");
  add_test("BadFlag", "@run main/othervm -XX:+NoSuchFlag BadFlag", "");
  add_test(
      "Touchy", "",
      R"(try { Class.forName("java.lang.DeoptcheckHooks"); } catch (ClassNotFoundException e) { return; } throw new Error();)");
  add_test("Typo", "@library /nowhere", "");
  gate = run();
  EXPECT_EQ(gate.status, 2) << gate.text;
  for (const char* name : {"Broken", "Exits", "BadFlag"})
    EXPECT_EQ(rulings(name), "error fails-already") << name;
  EXPECT_EQ(rulings("Touchy"), "skipped cannot-bear-stress");
  EXPECT_THAT(gate.text, HasSubstr("by itself"));
  EXPECT_THAT(gate.text, HasSubstr("Typo.java:1: there is no @library /nowhere"));
}

TEST_F(Jtreg, ATestMayBringItsOwnWhiteBoxAndUseModules) {
  sandbox.write("cases/lib/jdk/test/whitebox/WhiteBox.java", R"(package jdk.test.whitebox;
    public class WhiteBox {
      static native void registerNatives();
      static { registerNatives(); }
      public native int getHeapOopSize();
    })");
  add_test("Boxed",
           "@library /lib\n@modules java.base/jdk.internal.misc\n@build "
           "jdk.test.whitebox.WhiteBox\n@run main/bootclasspath/othervm "
           "-XX:+UnlockDiagnosticVMOptions -XX:+WhiteBoxAPI Boxed",
           "if (new jdk.test.whitebox.WhiteBox().getHeapOopSize() > "
           "jdk.internal.misc.Unsafe.ADDRESS_SIZE) throw new Error();");
  gate = run();
  EXPECT_EQ(rulings("Boxed"), "pass") << gate.text;
}

}  // namespace
}  // namespace deoptcheck::test
