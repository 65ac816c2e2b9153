#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

class GateCommands : public ::testing::Test {
 protected:
  // Runs a line of bash in the sandbox, with the program on PATH and $CASE a case with two checks.
  std::string shell(const std::string& line, int status) const {
    const CommandOutput output = run_command(
        {.argv = {"bash", "-c", R"(cd "$BOX" && PATH=$BIN:$PATH && )" + line},
         .set_environment = {
             "BOX=" + box_.path().string(), "BIN=" + program().parent_path().string(),
             "JAVA_HOME=" + default_jdk().string(), "XDG_CACHE_HOME=" + (box_ / "cache").string(),
             "CASE=" + (source_dir() / "tests/reports/planted").string()}});
    EXPECT_EQ(output.status.code, status) << line << '\n' << output.text;
    return output.text;
  }

  nlohmann::json saved(const char* name) const {
    nlohmann::json json = nlohmann::json::parse(box_.read(name));
    json["summary"].erase("seconds");
    for (nlohmann::json& result : json["results"]) result.erase("seconds");
    return json;
  }

  Sandbox box_;
};

TEST_F(GateCommands, AChangeIsComparedReproducedListedAndRunAgain) {
  shell(R"(deoptcheck run "$CASE" --json base.json)", 0);
  EXPECT_THAT(
      shell(R"(deoptcheck run "$CASE" --vm-option=-Dfault=1 --repeat 2 --json new.json)", 1),
      HasSubstr("steady, red 2 of 2 times: planted  faulty(1)  baseline, inside"));
  const std::string changes = shell("deoptcheck compare base.json new.json --markdown c.md", 1);
  EXPECT_THAT(changes, HasSubstr("== new failures (2)\nplanted  faulty(1)  interpreter, inside"));
  EXPECT_THAT(box_.read("c.md"), HasSubstr("### new failures (2)"));
  const size_t command = changes.find("deoptcheck run ");
  EXPECT_THAT(shell(changes.substr(command, changes.find('\n', command) - command), 1),
              HasSubstr("expected  2\n  actual    3"));
  EXPECT_THAT(shell("deoptcheck compare new.json base.json", 0), HasSubstr("== fixed (2)"));

  // The saved options are used again, or this would be green.
  EXPECT_THAT(shell("deoptcheck run --rerun-failed new.json", 1), HasSubstr("RED: 4 fail;"));
  EXPECT_THAT(shell("deoptcheck run --rerun-failed new.json --vm-option=-Dfault=0", 0),
              HasSubstr("GREEN: 4 pass;"));
  EXPECT_THAT(shell("deoptcheck run --rerun-failed new.json --json new.json", 2),
              HasSubstr("is also an input"));
  EXPECT_THAT(
      shell("sed s/faulty/gone/g new.json >old.json; deoptcheck run --rerun-failed old.json", 2),
      HasSubstr("the plan no longer has it"));

  box_.write("known.json",
             R"json({"knownFailures": [{"case": "planted", "check": "faulty(1)", "reason": "open"},
                                   {"case": "planted", "reason": "closed"}]})json");
  const std::string known = shell(
      R"(deoptcheck run "$CASE" --vm-option=-Dfault=1 --known-failures known.json --json k.json)",
      0);
  EXPECT_THAT(known, HasSubstr("GREEN: 2 pass, 2 fail (2 known)"));
  EXPECT_THAT(known, ::testing::ContainsRegex("now passes on .*known.json:2:[0-9]+: closed"));
  shell("deoptcheck report k.json", 0);
  EXPECT_THAT(shell("deoptcheck report new.json --html r.html --junit r.xml", 1),
              HasSubstr("FAIL planted"));
  EXPECT_THAT(box_.read("r.html"), HasSubstr("return n + 1 + FAULT;"));
}

// Users keep such files, so those in format-1/ are never edited. A new format gets a new folder.
// The baseline, its shards and reports, and the campaign are as commit 9a237e2 wrote them.
TEST_F(GateCommands, FilesOfFormatOneStillOpenWhole) {
  fs::copy(source_dir() / "tests/reports/format-1", box_.path(), fs::copy_options::recursive);
  for (const std::string name : {"results.json", "baseline.json"}) {
    shell("deoptcheck report " + name + " --json again.json", 0);
    // Fields may have been added since, and none lost or changed.
    for (const nlohmann::json& change :
         nlohmann::json::diff(saved(name.c_str()), saved("again.json"))) {
      EXPECT_EQ(change["op"], "add") << name << change;
    }
  }
  shell("deoptcheck merge shard-1.json shard-0.json --json merged.json", 0);
  EXPECT_THAT(shell("deoptcheck compare baseline.json merged.json", 0),
              HasSubstr("6 runs compared"));
  EXPECT_THAT(
      shell("deoptcheck run stored --known-failures known-failures.json --json new.json", 0),
      HasSubstr("1 fail (1 known)"));
  EXPECT_THAT(shell("deoptcheck compare baseline.json new.json", 0), HasSubstr("6 runs compared"));

  // They are known as earlier reports, too.
  shell("deoptcheck run --vm missing --json baseline.json --junit junit.xml --markdown summary.md",
        2);
  shell("deoptcheck report baseline.json", 2);
  EXPECT_THAT(box_.read("junit.xml"), HasSubstr("incomplete"));
  EXPECT_THAT(box_.read("summary.md"), HasSubstr("INCOMPLETE"));
}

TEST_F(GateCommands, CompareShowsAChangeInASideEffect) {
  box_.write("c/src/Loud.java", R"(public class Loud { static int f() {
      System.out.println(System.getProperty("word")); return 1; } })");
  box_.write("c/case.json", R"({"class": "Loud", "checks": [{"method": "f", "returns": 1}]})");
  const auto compared_with_base = [&](const std::string& word) {
    return shell("deoptcheck run c --tier interpreter --trigger around --vm-option=-Dword=" + word +
                     " --json new.json && cp -n new.json base.json; "
                     "deoptcheck compare base.json new.json",
                 0);
  };
  compared_with_base("same");
  EXPECT_THAT(compared_with_base("same"), Not(HasSubstr("changed answers")));
  EXPECT_THAT(compared_with_base("other"), HasSubstr("== changed answers (1)\nc  f()"));
}

TEST_F(GateCommands, ShardsFromFlagsAndVariablesMergeIntoTheWholeGate) {
  shell(R"(deoptcheck run "$CASE" --json whole.json)", 0);
  shell(
      R"(GTEST_TOTAL_SHARDS=9 GTEST_SHARD_INDEX=8 deoptcheck run "$CASE" --shard 0/3 --json 0.json)",
      0);
  shell(R"(GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=1 deoptcheck run "$CASE" --json 1.json)", 0);
  shell(
      R"(TEST_TOTAL_SHARDS=3 TEST_SHARD_INDEX=2 TEST_SHARD_STATUS_FILE=seen deoptcheck run "$CASE" --json 2.json)",
      0);
  EXPECT_TRUE(fs::exists(box_ / "seen"));
  shell("deoptcheck merge 2.json 0.json 1.json --json merged.json", 0);
  EXPECT_EQ(saved("merged.json"), saved("whole.json"));
  EXPECT_THAT(shell("deoptcheck merge 0.json 1.json", 2), HasSubstr("shard 2/3 is missing"));
  EXPECT_THAT(shell("GTEST_TOTAL_SHARDS=3 deoptcheck run", 2), HasSubstr("GTEST_SHARD_INDEX"));
}

TEST_F(GateCommands, ListShowsTheShardThatRunWouldMake) {
  const std::string shard = shell(R"(deoptcheck list "$CASE" --shard 1/4)", 0);
  EXPECT_EQ(split(trim(shard), '\n').size(), 1U);
  // Bazel's variables come first.
  EXPECT_EQ(shell("GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0 TEST_TOTAL_SHARDS=4 TEST_SHARD_INDEX=1 "
                  R"(deoptcheck list "$CASE")",
                  0),
            "deoptcheck: shard 1/4, as the environment asks\n" + shard);
  EXPECT_THAT(shell("TEST_TOTAL_SHARDS=2 TEST_SHARD_INDEX=2 deoptcheck list", 2),
              HasSubstr(R"(TEST_SHARD_INDEX is "2")"));
}

TEST_F(GateCommands, AKnownFailureInAnotherLetterCaseCoversNothingAndIsPointedOut) {
  box_.write("known.json", R"json({"knownFailures": [{"case": "PLANT*", "reason": "r"},
{"case": "planted", "check": "Faulty(1)", "reason": "r"},
{"case": "planted", "check": "sound(1)", "reason": "r"},
{"case": "elsewhere", "reason": "r"}]})json");
  const std::string warnings = shell(
      R"(deoptcheck run "$CASE" --vm-option=-Dfault=1 --known-failures known.json >/dev/null)", 1);
  EXPECT_THAT(split(trim(warnings), '\n'),
              testing::ElementsAre(HasSubstr("known.json:1:20: this known failure covers no run"),
                                   HasSubstr("letter case keeps it from planted  faulty(1)")));
}

TEST_F(GateCommands, ARunThatFailsOnlyOnceIsFlakyAndRed) {
  box_.write("once/src/Once.java", R"(public class Once { static int f() throws Exception {
      if (System.getProperty("java.vm.info").contains("interpreted")) return 1;
      return new java.io.File(System.getProperty("mark")).createNewFile() ? 0 : 1; } })");
  box_.write("once/case.json", R"({"class": "Once", "checks": [{"method": "f", "returns": 1}]})");
  EXPECT_THAT(shell("deoptcheck run once --tier interpreter --trigger around --repeat 3 --jobs 1 "
                    R"(--vm-option=-Dmark="$BOX/mark")",
                    1),
              HasSubstr("flaky, red 1 of 3 times: once  f()  interpreter, around"));
}

TEST_F(GateCommands, BisectSkipsAVmThatDoesNotStartAndBlamesOneThatFails) {
  shell(R"(deoptcheck run "$CASE" --vm-option=-XX:+NoSuchFlag)", 2);
  shell(R"(deoptcheck run "$CASE" --bisect --vm-option=-XX:+NoSuchFlag)", 125);
  shell(R"(deoptcheck run "$CASE" --bisect --vm not-built)", 125);
  shell(R"(deoptcheck run "$CASE" --vm $UNSET --bisect)", 125);
  shell(R"(deoptcheck run "$CASE" --bisect --fail-fast --vm-option=-Dfault=1)", 1);
}

TEST_F(GateCommands, ANewCasePassesAndUpdateFillsItIn) {
  shell("deoptcheck new 'my cases/first'", 0);
  EXPECT_THAT(shell("deoptcheck new 'my cases/first'", 2), HasSubstr("is already there"));
  shell("deoptcheck run 'my cases' --tier optimized --trigger inside", 0);
  box_.write("my cases/hello/src/Main.java",
             read_file(source_dir() / "tests/reports/Main.java", kMiB));
  shell("sed -i s/55/56/ my*/first/case.json", 0);
  const std::string update =
      "deoptcheck run 'my cases' --tier interpreter --trigger around --update";
  EXPECT_THAT(shell(update, 0), HasSubstr("sum(10) gives 55, not 56"));
  EXPECT_THAT(box_.read("my cases/first/case.json"),
              HasSubstr(R"("args": [100], "returns": 5050 })"));
  EXPECT_EQ(box_.read("my cases/hello/expected-stdout.txt"), "hello\n");
  EXPECT_THAT(shell(update, 0), Not(HasSubstr("updated")));
  EXPECT_THAT(shell("deoptcheck run --update", 2), HasSubstr("needs the PATH"));
}

TEST_F(GateCommands, UpdateKeepsAnExpectationThatTheInterpreterCannotGive) {
  box_.write("c/expected-stdout.txt", "kept\n");
  for (const std::string body : {"System.out.println(System.nanoTime());", "throw new Error();"}) {
    box_.write("c/src/Main.java",
               "public class Main { public static void main(String[] args) { " + body + " } }");
    EXPECT_THAT(shell("deoptcheck run --update c", 2), HasSubstr("--update: c: "));
    EXPECT_EQ(box_.read("c/expected-stdout.txt"), "kept\n");
  }
}

TEST_F(GateCommands, AMisspeltNameBesideAGoodOneIsRefused) {
  for (const std::string command : {R"(deoptcheck run "$CASE" )", R"(deoptcheck list "$CASE" )"}) {
    EXPECT_THAT(shell(command + "--filter planted --filter palnted", 2),
                HasSubstr(R"(--filter: "palnted" matches no case)"));
    EXPECT_THAT(shell(command + "--check 'sound(1)' --check 'sound(2)'", 2),
                HasSubstr(R"x(no case has a check named "sound(2)")x"));
    shell(command +
              "--filter planted --filter 'p*' --check 'sound(1)' --check 'faulty(1)' --shard 0/4",
          0);
  }
  shell(R"(deoptcheck run "$CASE" --vm-option=-Dfault=1 --json red.json)", 1);
  const std::string rerun = "deoptcheck run --rerun-failed red.json ";
  shell(rerun + "--check 'sound(1)' --check 'faulty(1)'", 1);
  EXPECT_THAT(shell(rerun + "--filter planted --filter palnted", 2), HasSubstr("matches no case"));
  EXPECT_THAT(shell(rerun + "--check 'sound(1)' --check 'fualty(1)'", 2),
              HasSubstr("no check named"));
}

TEST_F(GateCommands, WhatIsAskedForAndGetsNoRunIsRefusedOrNamed) {
  shell(R"(mkdir all && for name in good other skipped; do cp -r "$CASE" all/$name; done)"
        R"( && sed -i s/inside/around/ all/other/case.json)"
        R"( && sed -i '1a "requires": {"vm": "art"},' all/skipped/case.json)",
        0);
  const std::string list = "deoptcheck list all --trigger inside ";
  EXPECT_THAT(shell(list + "--check 'sound(1)' --check 'fualty(1)'", 2), HasSubstr("fualty(1)"));
  EXPECT_THAT(shell(list + "--filter good --filter other", 2),
              HasSubstr(R"("other" matches no case that has a run)"));
  const std::string notes = shell(list + "--tier baseline,osr", 0);
  EXPECT_THAT(notes, HasSubstr("no run for 1 of the cases: other"));
  EXPECT_THAT(notes, HasSubstr("no run has the tier osr"));
}

TEST_F(GateCommands, AFailureThatIsNowSkippedKeepsTheRerunFromBeingGreen) {
  shell(R"(mkdir all && cp -r "$CASE" all/a && cp -r "$CASE" all/b)", 0);
  shell("deoptcheck run all --vm-option=-Dfault=1 --json red.json", 1);
  const std::string rerun = "deoptcheck run --rerun-failed red.json --vm-option=-Dfault=0 ";
  EXPECT_THAT(shell(rerun + "--vm-option=-Xint", 2),
              HasSubstr("failed before, and is now skipped"));
  shell(R"(sed -i '1a "requires": {"vm": "art"},' all/b/case.json)", 0);
  EXPECT_THAT(shell(rerun + "--filter '*'", 2), HasSubstr("is now skipped: the case requires art"));
  shell(rerun + "--filter a", 0);
}

TEST_F(GateCommands, AnEmptyValueIsRefused) {
  for (const std::string words :
       {"run --vm ''", "run --vm= --jobs=1", "run --artifacts --fail-fast",
        "list --filter --tier=osr", "run ''", "run --json ' '", "run --known-failures ''",
        "list --shard ''", "list --compile-with ''", "doctor --target ''", "fuzz --out ''",
        "fuzz --out out --features ''", "merge a.json ''", "compare a b --markdown ''"}) {
    EXPECT_THAT(shell("deoptcheck " + words, 2), HasSubstr("the value is empty")) << words;
  }
}

TEST_F(GateCommands, ACommandThatCannotStartLeavesNoEarlierReport) {
  shell(R"(deoptcheck run "$CASE" --json green.json --markdown green.md)", 0);
  for (const std::string words :
       {"run --vm missing", "run --vm ''", "run --vm", "run --vm=", "run --vm-option",
        "run --no-such-flag", "run --jobs 0", "run --tier c2", "run --shard 2/2", "run --update",
        "run --known-failures missing", "run --junit missing/r.xml", "fuzz --out out --vm missing",
        "fuzz --out green.md/out", "fuzz", "merge missing.json", "merge", "report missing.json"}) {
    shell("cp green.json r.json; cp green.md r.md; deoptcheck " + words +
              " --json r.json --markdown r.md",
          2);
    shell("deoptcheck compare green.json r.json", 2);
    EXPECT_THAT(box_.read("r.md"), HasSubstr("INCOMPLETE")) << words;
  }
  shell("deoptcheck compare green.json green.json --markdown r.md", 0);
  shell("deoptcheck compare green.json missing.json --markdown r.md", 2);
  EXPECT_THAT(box_.read("r.md"), HasSubstr("INCOMPLETE"));

  for (const auto& [words, status] :
       {std::pair{"run --help --json green.json", 0},
        {"--parse-only run --jobs 0 --json green.json", 2},
        {"report --json green.json", 2},
        {"run --rerun-failed green.json --json ./green.json -j 0", 2}}) {
    shell(std::string("deoptcheck ") + words, status);
    shell("deoptcheck report green.json", 0);
  }
}

TEST_F(GateCommands, AGateThatIsKilledLeavesNoEarlierReportAndOneThatIsStoppedNamesItsRun) {
  box_.write("Slow.java",
             R"(public class Slow { public static void main(String[] args) throws Exception {
      new java.io.File("started").createNewFile(); Thread.sleep(60000); } })");
  shell(R"(deoptcheck run "$CASE" --json r.json)", 0);
  const auto stopped_by = [&](const std::string& signal, int status) {
    return shell(
        "rm -f started; deoptcheck run Slow.java --jobs 1 --json r.json & "
        "while [ ! -e started ] && kill -0 $!; do sleep 0.1; done; kill -" +
            signal + " $!; wait $!",
        status);
  };
  stopped_by("KILL", 137);
  shell("deoptcheck report r.json", 2);
  EXPECT_THAT(stopped_by("TERM", 2), HasSubstr("interrupted: Slow  main"));
}

TEST_F(GateCommands, NoReportReplacesASourceAShardOrAJournal) {
  const std::string source = read_file(source_dir() / "tests/reports/Main.java", kMiB);
  box_.write("Main.java", source);
  shell(R"(deoptcheck run "$CASE" --shard 0/2 --json 0.json)", 0);
  for (const std::string command : {"run --json", "fuzz --out out --html", "report 0.json --junit",
                                    "merge 0.json --json", "compare 0.json 0.json --markdown"}) {
    EXPECT_THAT(shell("deoptcheck " + command + " Main.java", 2), HasSubstr("would be lost"));
    EXPECT_EQ(box_.read("Main.java"), source);
  }
  EXPECT_THAT(shell("deoptcheck merge --json 0.json 1.json", 2), HasSubstr("would be lost"));
  shell("deoptcheck report 0.json", 0);
  EXPECT_THAT(shell("deoptcheck fuzz --out out --programs 1 --json out/journal.jsonl", 2),
              HasSubstr("would be lost"));
}

TEST_F(GateCommands, ShardsOfAnEditedCaseOrOfOtherJvmVariablesDoNotMerge) {
  shell(R"(cp -r "$CASE" c && deoptcheck run c --shard 0/2 --json 0.json)", 0);
  const std::string merge =
      "deoptcheck run c --shard 1/2 --json 1.json && deoptcheck merge 0.json 1.json";
  EXPECT_THAT(shell("JAVA_TOOL_OPTIONS=-Dsecret=1 " + merge, 2),
              HasSubstr("(JAVA_TOOL_OPTIONS or"));
  EXPECT_THAT(box_.read("1.json"), Not(HasSubstr("secret")));
  EXPECT_THAT(shell("echo // >>c/src/Planted.java; " + merge, 2),
              HasSubstr("another version of the cases"));
}

TEST_F(GateCommands, UpdateWritesOnlyWhatCanBeReadBack) {
  const auto program = [](const std::string& body) {
    return "public class Main { public static void main(String[] args) { " + body + " } }";
  };
  const std::string update = "deoptcheck run --update all --tier tiered --trigger trap";
  box_.write("all/a/src/Main.java", program(R"(System.out.println("new");)"));
  box_.write("all/a/info.txt", "");
  box_.write("all/a/expected.txt", "old\n");
  box_.write("all/b/expected-stdout.txt", "old\n");
  for (
      const char* body :
      {R"(System.out.write("x".repeat(17 << 20).getBytes(java.nio.charset.StandardCharsets.ISO_8859_1), 0, 17 << 20);)",
       "System.out.write(0xE9); System.out.println();"}) {
    box_.write("all/b/src/Main.java", program(body));
    EXPECT_THAT(shell(update, 2), HasSubstr("no file was changed"));
    EXPECT_EQ(box_.read("all/a/expected.txt") + box_.read("all/b/expected-stdout.txt"),
              "old\nold\n");
  }
  shell("rm -r all/b; " + update, 0);
  EXPECT_EQ(box_.read("all/a/expected.txt"), "new\n");
  EXPECT_FALSE(fs::exists(box_ / "all/a/expected-stdout.txt"));

  const std::string description = R"({"class": "Big", "checks": [{"method": "f"}]})";
  box_.write("big/case.json", description);
  box_.write("big/src/Big.java", R"(public class Big {
      static String f() { return "x".repeat(17 << 20); } })");
  EXPECT_THAT(shell("deoptcheck run --update big --tier interpreter", 2),
              HasSubstr("no file was changed"));
  EXPECT_EQ(box_.read("big/case.json"), description);
}

TEST_F(GateCommands, AReportOnStandardOutputIsAloneThere) {
  for (const std::string command :
       {R"(run "$CASE")", "fuzz --out out --programs 1 --tier baseline"}) {
    EXPECT_THAT(
        shell("set -o pipefail; deoptcheck " + command + " --json /dev/stdout | cat >out.json", 0),
        HasSubstr("GREEN"));
    EXPECT_TRUE(nlohmann::json::accept(box_.read("out.json"))) << command;
  }
}

TEST_F(GateCommands, BashCompletesCommandsFlagsAndValues) {
  const auto offers = [&](const std::string& words) {
    return shell(
        "source <(deoptcheck completion bash); COMP_WORDS=(deoptcheck " + words +
            R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _deoptcheck deoptcheck; echo -n "${COMPREPLY[*]}")",
        0);
  };
  EXPECT_EQ(offers("mer"), "merge");
  EXPECT_EQ(offers("trace con"), "convert");
  EXPECT_EQ(offers("run --fail-fast --kno"), "--known-failures");
  EXPECT_EQ(offers("run --tier osr,b"), "osr,baseline");
  EXPECT_EQ(offers("run --trigger = sw"), "sweep");
  EXPECT_EQ(offers("trace show --clock w"), "wall");
  EXPECT_EQ(offers("run --json ''"), "");
}

TEST_F(GateCommands, ZshCompletesWhatIsTypedAtItsPrompt) {
  const std::string type_in_zsh =
      shell_quote((source_dir() / "tests/reports/type-in-zsh").string());
  box_.write("saved.json", "");
  EXPECT_EQ(shell(type_in_zsh + " mer 'trace con' 'run --kno' 'run --tier osr,b' "
                                "'run --trigger=sw' 'report sav'",
                  0),
            "merge\ntrace convert\nrun --known-failures\nrun --tier osr,baseline\n"
            "run --trigger=sweep\nreport saved.json\n");
}

TEST_F(GateCommands, TheManPageIsSoundAndHasEveryFlag) {
  EXPECT_EQ(shell("deoptcheck man-page >page && groff -man -ww -z page", 0), "");
  const std::string page = shell("groff -man -Tascii -P-cbou page", 0);
  for (const std::string command : {"run", "compare", "trace convert"}) {
    EXPECT_THAT(page, HasSubstr("deoptcheck " + command + ' '));
    const std::string flags =
        shell("deoptcheck " + command + " --help | grep -oe '--[a-z-]*' | grep -v help", 0);
    for (const std::string_view flag : split(trim(flags), '\n'))
      EXPECT_THAT(page, HasSubstr(std::string(flag)));
  }
}

}  // namespace
}  // namespace deoptcheck::test
