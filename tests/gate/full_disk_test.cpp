#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

// A real file system that runs out of room, at sandbox/disk.
class FullDisk : public Gate {
 protected:
  void SetUp() override {
    constexpr int kNotAllowed = 77;
    fs::create_directory(disk);
    const CommandOutput trial = run_command({.argv = {script, disk, "0", "true"}});
    if (trial.status.code == kNotAllowed) {
      GTEST_SKIP() << "a tmpfs in a private mount namespace is not allowed here: " << trial.text;
    }
    add_case("sum", kSum, kSumCheck);
  }

  GateOutput run_with_room(int kib, std::vector<std::string> flags = {}) const {
    flags.insert(flags.end(), {"--tier", "baseline", "--trigger", "inside"});
    std::vector<std::string> words = command_for(flags);
    words.insert(words.begin(), {script, disk, std::to_string(kib), program()});
    const CommandOutput output = run_command({.argv = words, .set_environment = environment});
    return {output.status.code, output.text, saved_report()};
  }

  const fs::path script = source_dir() / "tests/gate/on-small-disk";
  const fs::path disk = sandbox / "disk";
  const std::string java_home = "JAVA_HOME=" + default_jdk().string();
};

TEST_F(FullDisk, ATempDirectoryOnItIsPassedOver) {
  environment = {"TMPDIR=" + disk.string(), "XDG_CACHE_HOME=" + (sandbox / "cache").string(),
                 java_home};
  const GateOutput gate = run_with_room(0);
  EXPECT_EQ(gate.status, 0) << gate.text;
  EXPECT_THAT(gate.text, Not(HasSubstr("left: ")));
}

TEST_F(FullDisk, ACacheOnItIsDoneWithout) {
  environment = {"TMPDIR=" + (sandbox / "tmp").string(), "XDG_CACHE_HOME=" + disk.string(),
                 java_home};
  // With no room at all, and with room for a part of an entry.
  for (const int kib : {0, 8}) {
    const GateOutput gate = run_with_room(kib);
    EXPECT_EQ(gate.status, 0) << gate.text;
    EXPECT_THAT(gate.text, Not(HasSubstr(".part")));
    EXPECT_THAT(gate.text, Not(HasSubstr(".sum")));
  }
}

TEST_F(FullDisk, AReportThatDoesNotFitIsAnErrorAndLeavesTheOthersWhole) {
  const GateOutput gate =
      run_with_room(4, {"--html", disk / "r.html", "--markdown", disk / "r.md"});
  EXPECT_EQ(gate.status, 2);
  EXPECT_THAT(gate.text, HasSubstr("r.html: cannot write: No space left"));
  EXPECT_EQ(gate.text.substr(gate.text.find("left: ")), "left: r.md\n");
  EXPECT_EQ(gate.verdicts("sum"), "pass");
}

}  // namespace
}  // namespace deoptcheck::test
