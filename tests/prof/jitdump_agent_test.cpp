#include <set>

#include "prof/helpers.h"

namespace deoptcheck::test {
namespace {

std::string agent_flag(const std::string& directory) {
  return "-agentpath:" + layout().shim().string() + "=jitdump=" + directory;
}

std::set<std::string> names_dumped(const fs::path& jdk, const std::string& class_path,
                                   const char* tier_flag) {
  const Sandbox sandbox;
  const fs::path directory = sandbox / "a, b";
  fs::create_directory(directory);
  run_tool({jdk / "bin/java", agent_flag(directory), "-Xbatch", tier_flag,
            "-XX:CompileCommand=dontinline,Spin::*", "-cp", class_path, "Spin", "200"});
  const CodeLog log = profile::code::read_jitdump(InputFile(*fs::directory_iterator(directory)));
  std::set<std::string> names;
  for (const auto& change : log.changes) names.emplace(change.name);
  return names;
}

TEST(JitdumpAgent, NamesEachMethodsTierAndTheInterpreterAndStubs) {
  using testing::Contains;
  using testing::StartsWith;
  const Sandbox sandbox;
  const std::string class_path = compile_spin(sandbox);
  for (const fs::path& jdk : all_jdks()) {
    SCOPED_TRACE(jdk);
    const auto baseline = names_dumped(jdk, class_path, "-XX:TieredStopAtLevel=1");
    EXPECT_THAT(baseline, testing::IsSupersetOf({"Interpreter", "Stub:DeoptimizationBlob",
                                                 "C1:Spin.hot(long, java.lang.String[][])",
                                                 "C1-OSR:Spin.warm(long)"}));
    EXPECT_THAT(baseline, Not(Contains(StartsWith("C2"))));

    const auto optimized = names_dumped(jdk, class_path, "-XX:-TieredCompilation");
    EXPECT_THAT(optimized, testing::IsSupersetOf({"C2:Spin.warm(long)", "C2-OSR:Spin.warm(long)"}));
    EXPECT_THAT(optimized, Not(Contains(StartsWith("C1"))));
  }
}

TEST(JitdumpAgent, AMissingDirectoryStopsTheVmWithAMessage) {
  const CommandOutput output =
      run_command({{default_jdk() / "bin/java", agent_flag("/no/dir"), "-version"}});
  EXPECT_FALSE(output.status.ok());
  EXPECT_THAT(output.text, testing::ContainsRegex("/no/dir/jit-[0-9]+.dump: cannot write"));
}

TEST(JitdumpAgent, BringsNoLibraryOfTheReadersIntoTheVm) {
  const std::string needs = run_tool({"readelf", "--dynamic", layout().shim()});
  EXPECT_THAT(needs, HasSubstr("libc.so"));
  EXPECT_THAT(needs, Not(testing::ContainsRegex("lib(elf|dw|zstd|lzma)")));
}

}  // namespace
}  // namespace deoptcheck::test
