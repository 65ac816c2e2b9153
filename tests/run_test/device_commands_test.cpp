// What run-test asks of a phone, which is a mock here.

#include <fmt/format.h>

#include <set>

#include "harness/host/target/logcat.h"
#include "harness/vms/art/host/dalvikvm_launcher.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

class MockPhone : public Target {
 public:
  std::set<fs::path> files = {"/apex/com.android.art/bin/dalvikvm64",
                              "/apex/com.android.art/bin/dex2oat64",
                              "/apex/com.android.art/lib64/libart.so"};

  std::string name() const override { return "adb:mock"; }
  VmInstall find_vm(const fs::path& /*path*/, const std::string& /*variant*/) override {
    return {{}, "/apex/com.android.art", "/apex/com.android.art/lib64/libart.so"};
  }
  std::string stage(const fs::path& path) override { return path; }
  std::string shim() override { return "/data/local/tmp/ours/libdeoptcheck.so"; }
  std::unique_ptr<WorkerProcess> start_worker(const Launch& /*launch*/, int /*link*/,
                                              int /*output*/) override {
    return nullptr;
  }
  Command command_in(const std::string& /*directory*/,
                     const std::vector<std::string>& /*variables*/,
                     const std::vector<std::string>& /*words*/) override {
    return {{"echo", "aarch64"}};
  }
  bool has_file(const fs::path& path) override { return files.contains(path); }
  void require_health() override {}
  bool is_lost() const override { return false; }
};

std::string last_command_on(MockPhone& phone) {
  const auto launcher = run_test::make_dalvikvm_launcher(phone, phone.find_vm({}, ""), {});
  const run_test::VmCommands commands = launcher->commands_for(
      {"t", "/absent", {.loads_library = true, .missing_native = "Main.own"}},
      launcher->with_libraries({}), "/data/local/tmp/t");
  if (!commands.unsupported.empty()) return commands.unsupported;
  return fmt::format("{} {} ", fmt::join(commands.environment, " "),
                     fmt::join(commands.steps.back(), " "));
}

TEST(MockPhone, ArtsOwnTestLibraryIsLoadedByNameIntoTheDefaultNamespace) {
  for (const std::string folder : {"/data/nativetest64/com.android.art/lib64",
                                   "/apex/com.android.art/lib64/com.android.art/lib64"}) {
    MockPhone phone;
    EXPECT_THAT(last_command_on(phone), HasSubstr("needs the native method Main.own"));
    phone.files.insert(folder + "/libarttest.so");
    const std::string command = last_command_on(phone);
    EXPECT_THAT(command, HasSubstr("LD_LIBRARY_PATH=" + folder + ' '));
    EXPECT_THAT(command,
                ::testing::ContainsRegex("NATIVELOADER_DEFAULT_NAMESPACE_LIBS=[^ ]*libarttest.so"));
    EXPECT_THAT(command, HasSubstr(" -Djava.library.path=/data/nativetest64/art/arm64 "));
    EXPECT_THAT(command, ::testing::EndsWith(" Main arttest "));
  }
}

TEST(Logcat, OnlyTheLinesAboutTheProcessAreKeptInAnyMixture) {
  Random random(1, "logcat");
  const std::vector<std::pair<int, std::string>> own = {{41, "Fatal signal 11 (SIGSEGV)"},
                                                        {50, "*** *** ***"},
                                                        {50, "pid: 41, tid: 41, name: main"},
                                                        {50, "      #00 pc 0000 libart.so"}};
  const std::vector<std::pair<int, std::string>> others = {
      {410, "Fatal signal 6"}, {60, "pid: 410, tid: 41, name: bank"}, {60, "a secret"}};
  for (int round = 0; round < 100; ++round) {
    std::string log = "--------- beginning of crash\n";
    const auto add = [&](const std::pair<int, std::string>& line) {
      log += fmt::format("01-02 03:04:05.678 {0:5} {0:5} F DEBUG   : {1}{2}", line.first,
                         line.second, round % 2 == 0 ? "\n" : "\r\n");
    };
    std::string expected;
    for (const auto& line : own) {
      while (random.below(2) == 0) add(others[random.below(others.size())]);
      add(line);
      expected += line.second + '\n';
    }
    EXPECT_EQ(crash_in_logcat(log, "41"), expected);
    EXPECT_EQ(crash_in_logcat(log, "4"), "");
    EXPECT_EQ(crash_in_logcat(log, ""), "");
  }
}

// The NDK's toolchain file drops the flag with which CMake would set a path, as this option does.
TEST(DeviceBuild, LinksWithARunpathAndForLargePagesWhateverTheToolchainSays) {
  const Sandbox sandbox;
  const CommandOutput output =
      run_command({{"cmake", "-S", source_dir() / "device", "-B", sandbox.path(), "-G",
                    "Unix Makefiles", "-DCMAKE_SKIP_RPATH=ON"}});
  ASSERT_TRUE(output.status.ok()) << output.text;
  for (const char* target : {"deoptcheck-worker", "worker-jni", "arttest"}) {
    const std::string link = sandbox.read(fmt::format("CMakeFiles/{}.dir/link.txt", target));
    EXPECT_THAT(link, HasSubstr("link-options")) << target;
  }
  sandbox.write("main.cpp", "int main() {}");
  const CommandOutput linked = run_command(
      {{"sh", "-c", R"(cd "$0" && c++ main.cpp -Wl,@link-options && readelf -dlW a.out)",
        sandbox.path()}});
  EXPECT_THAT(linked.text, HasSubstr("Library runpath: [$ORIGIN]"));
  EXPECT_THAT(linked.text, ::testing::ContainsRegex("LOAD[^\n]* 0x4000"));
}

}  // namespace
}  // namespace deoptcheck::test
