// --target adb, through a real adb and adbd. The "devices" are this machine, in a root of their
// own.

#include "testing/fixtures.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

using Words = std::vector<std::string>;

class RealAdb : public Gate {
 protected:
  void SetUp() override {
    const std::string adbd = fixture_home("fetch-adbd");
    if (adbd.empty() || !find_on_path("adb") || !find_on_path("mksh") || !find_on_path("toybox")) {
      GTEST_SKIP() << "adb, adbd, mksh or toybox is missing: scripts/test-android gets them";
    }
    if (!run_command({{"unshare", "--net", "--mount", "true"}}).status.ok()) {
      GTEST_SKIP() << "adbd may only run in namespaces of its own, which takes root";
    }
    environment.insert(environment.end(), {"ADBD_HOME=" + adbd, "WITHOUT_VSOCK=" WITHOUT_VSOCK});
  }

  // There is a device for each list of writable directories.
  GateOutput with_devices(Words devices, const Words& wrapper, const Words& arguments) const {
    devices.insert(devices.begin(),
                   {source_dir() / "tests/fixtures/adb/with-devices", sandbox / "devices"});
    devices.emplace_back("--");
    devices.insert(devices.end(), wrapper.begin(), wrapper.end());
    devices.push_back(program());
    devices.insert(devices.end(), arguments.begin(), arguments.end());
    devices.insert(devices.begin(), outermost.begin(), outermost.end());
    const CommandOutput output = run_command({.argv = devices, .set_environment = environment});
    return {output.status.code, output.text, saved_report()};
  }

  GateOutput run_on(const Words& devices, Words flags = {}, const Words& wrapper = {}) const {
    flags.insert(flags.end(), {"--target", "adb", "--tier", "optimized", "--trigger", "inside"});
    return with_devices(devices, wrapper, command_for(flags));
  }

  // Words before those that start the devices.
  Words outermost;

  void add_check(const std::string& name, const std::string& body) {
    add_case(name, "static int f() throws Exception { " + body + " Deopt.here(); return 1; }",
             R"("checks": [{"method": "f", "returns": 1}])");
  }

  void add_mock_command(const std::string& name, const std::string& body) {
    fs::permissions(sandbox.write("devices/1/bin/" + name, "#!/bin/sh\n" + body + '\n'),
                    fs::perms::owner_all);
  }
};

TEST_F(RealAdb, ArtRunsFromDataLocalTmpAndLeavesNothing) {
  const std::string art = art_under_test();
  if (art.empty()) GTEST_SKIP() << "there is no ART: scripts/test-android builds one";
  add_case("sum", kSum, kSumCheck);
  const GateOutput output = run_on({"/data/local/tmp"}, {"--vm", art});
  ASSERT_EQ(output.status, 0) << output.text;
  EXPECT_THAT(output.results("sum").at(0)["deopts"].at(0)["evidence"], HasSubstr("art-log"));
  EXPECT_TRUE(fs::is_empty(sandbox / "devices/1/data/local/tmp"));
}

TEST_F(RealAdb, RunTestRunsOnTheDeviceByDefault) {
  const std::string art = art_under_test();
  if (art.empty()) GTEST_SKIP() << "there is no ART: scripts/test-android builds one";
  const fs::path fixtures = source_dir() / "tests/run_test/fixtures";
  fs::copy(fixtures / "natives", sandbox / "wrong", fs::copy_options::recursive);
  sandbox.write("wrong/expected-stderr.txt", "");
  const GateOutput output =
      with_devices({"/data/local/tmp"}, {},
                   {"run-test", "--vm", art, "--always-clean", fixtures / "natives",
                    fixtures / "every-folder", sandbox / "wrong"});
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.text, HasSubstr("wrong: FAILED!"));
  EXPECT_THAT(output.text, HasSubstr("2 succeeded, 1 failed"));
  EXPECT_TRUE(fs::is_empty(sandbox / "devices/1/data/local/tmp"));
}

TEST_F(RealAdb, AwkwardTextReachesTheDevice) {
  const std::string name = R"(it's "a" $HOME `id`; b)";
  add_case(name,
           "static String f(String s) { Deopt.here(); return s + System.getProperty(\"p\"); }",
           R"("checks": [{"method": "f", "args": ["'$0\" "], "returns": "'$0\" a 'b' $c"}])");
  const GateOutput output = run_on({"/data/local/tmp"}, {"--vm-option=-Dp=a 'b' $c"});
  ASSERT_EQ(output.status, 0) << output.text;
  EXPECT_EQ(output.verdicts(name), "pass");
  EXPECT_TRUE(fs::is_empty(sandbox / "devices/1/data/local/tmp"));
}

TEST_F(RealAdb, DeviceWithNoTempDirectoryIsAnError) {
  add_case("sum", kSum, kSumCheck);
  const GateOutput output = run_on({"/sdcard"});
  EXPECT_EQ(output.status, 2);
  EXPECT_THAT(output.text, HasSubstr("device 127.0.0.1:6001: no usable temp directory"));
  EXPECT_THAT(output.text, HasSubstr("/data/local/tmp: not writable"));
  EXPECT_THAT(output.text, HasSubstr("/sdcard: cannot hold programs"));
}

TEST_F(RealAdb, AFullDeviceIsAnError) {
  add_case("sum", kSum, kSumCheck);
  const fs::path storage = sandbox / "devices/1/data/local/tmp";
  fs::create_directories(storage);
  // The first is full at once, and the second when the worker is pushed.
  for (const char* size : {"size=64k", "size=512k"}) {
    outermost = {"unshare",
                 "--mount",
                 "sh",
                 "-c",
                 R"(mount -t tmpfs -o "$0" small "$1" && shift && exec "$@")",
                 size,
                 storage};
    const GateOutput output = run_on({"/data/local/tmp"});
    EXPECT_EQ(output.status, 2) << output.text;
    EXPECT_THAT(output.text, HasSubstr("device 127.0.0.1:6001"));
    EXPECT_THAT(output.text, ::testing::ContainsRegex("full|No space"));
  }
}

TEST_F(RealAdb, AnOfflineDeviceIsAnError) {
  add_case("sum", kSum, kSumCheck);
  const char* unplug = R"(read -r pid <"$0"; kill -KILL "$pid"
      until adb devices | grep -q offline; do sleep 0.1; done; exec "$@")";
  const GateOutput output =
      run_on({"/data/local/tmp"}, {}, {"sh", "-c", unplug, sandbox / "devices/1/pid"});
  EXPECT_EQ(output.status, 2);
  EXPECT_THAT(output.text, HasSubstr("device 127.0.0.1:6001: offline"));
}

// Debian's adbd asks for no authorization, so this adb is a mock.
TEST_F(Gate, AnUnauthorizedDeviceOfAMockAdbIsAnError) {
  const fs::path adb =
      sandbox.write("bin/adb", "#!/bin/sh\nprintf 'List\\nphone\\tunauthorized\\n'\n");
  fs::permissions(adb, fs::perms::owner_all);
  environment.push_back("PATH=" + adb.parent_path().string() + ":/usr/bin:/bin");
  add_case("sum", kSum, kSumCheck);
  const GateOutput output = run({"--target", "adb"});
  EXPECT_EQ(output.status, 2);
  EXPECT_THAT(output.text, HasSubstr("device phone: unauthorized"));
}

TEST_F(RealAdb, PulledCableIsAnErrorAndFinishedResultsStay) {
  add_case("a", kSum, kSumCheck);
  add_check("b",
            R"(new java.io.File("/data/local/tmp/running").createNewFile(); Thread.sleep(50000);)");
  add_case("c", kSum, kSumCheck);
  const GateOutput output = run_on({"/data/local/tmp"}, {"--jobs", "1"},
                                   {source_dir() / "tests/adb/pull-cable", sandbox / "devices/1"});
  ASSERT_EQ(output.status, 2) << output.text;
  EXPECT_EQ(output.verdicts("a"), "pass");
  for (const char* name : {"b", "c"}) {
    EXPECT_EQ(output.verdicts(name), "error");
    EXPECT_THAT(output.results(name).at(0)["message"], HasSubstr("device 127.0.0.1:6001"));
  }
}

TEST_F(RealAdb, RunsSpreadOverDevicesAndACrashBringsItsLog) {
  // Each waits for the other, so they need two workers at once.
  const std::string meeting = "/dev/shm/" + sandbox.path().filename().string();
  for (const auto& [own, other] : {std::pair{"a", "b"}, {"b", "a"}}) {
    add_check(own, fmt::format(R"(new java.io.File("/sdcard/used").createNewFile();
        new java.io.File("{0}{1}").createNewFile();
        while (!new java.io.File("{0}{2}").exists()) Thread.sleep(10);)",
                               meeting, own, other));
  }
  add_check("crash", R"(java.lang.reflect.Field u = Class.forName("sun.misc.Unsafe")
      .getDeclaredField("theUnsafe"); u.setAccessible(true);
      u.getType().getMethod("putAddress", long.class, long.class).invoke(u.get(null), 8L, 0L);)");
  const GateOutput output =
      run_on({"/sdcard,/data/local/tmp", "/sdcard,/data/local/tmp"}, {"--jobs", "2"});
  for (const char* name : {"a", "b"}) fs::remove(meeting + name);
  ASSERT_EQ(output.verdicts("crash"), "crash") << output.text;
  EXPECT_THAT(read_file(output.results("crash")[0]["artifacts"].at(0).get<std::string>(), kMiB),
              HasSubstr("SIGSEGV"));
  EXPECT_TRUE(fs::exists(sandbox / "devices/1/sdcard/used"));
  EXPECT_TRUE(fs::exists(sandbox / "devices/2/sdcard/used"));
}

TEST_F(RealAdb, ACrashOrAHangThatOnlyAMockLogcatHasSeenBringsItsStack) {
  add_mock_command("logcat", R"(for pid in $(cat /data/local/tmp/*/*/.pid); do
      kill -0 "$pid" 2>/dev/null && continue
      echo "01-02 03:04:05.678 1$pid 1$pid F DEBUG   : pid: $pid, tid: $pid, name: main"
      echo "01-02 03:04:05.678 1$pid 1$pid F DEBUG   :       #00 pc 1234 libart.so"
    done)");
  add_check("aborts", R"(String own = new java.io.File("/proc/self").getCanonicalFile().getName();
      new ProcessBuilder("kill", "-ABRT", own).start(); Thread.sleep(50000);)");
  add_check("hangs",
            "if (!System.getProperty(\"java.vm.info\").startsWith(\"interpreted\")) "
            "Thread.sleep(50000);");
  const GateOutput output = run_on({"/data/local/tmp"}, {"--timeout", "4"});
  for (const auto& [name, verdict] : {std::pair{"aborts", "crash"}, {"hangs", "timeout"}}) {
    ASSERT_EQ(output.verdicts(name), verdict) << output.text;
    EXPECT_THAT(read_file(output.results(name)[0]["artifacts"].at(0).get<std::string>(), kMiB),
                HasSubstr("#00 pc 1234 libart.so"));
  }
}

TEST_F(RealAdb, WhereAMockGetpropAnswersOnlyDataHoldsLibraries) {
  add_mock_command("getprop", "echo x86_64");
  const GateOutput output =
      with_devices({"/sdcard,/data/local/tmp"}, {}, {"doctor", "--target", "adb"});
  EXPECT_THAT(output.text, HasSubstr("/tmp: not below /data"));
  EXPECT_THAT(output.text, HasSubstr("/data/local/tmp: usable"));
}

TEST_F(RealAdb, TheCommandsOfARunPyRunOnTheDevice) {
  const std::string art = art_under_test();
  if (art.empty()) GTEST_SKIP() << "there is no ART: scripts/test-android builds one";
  add_program("t", R"(System.out.println("one");)");
  sandbox.write("cases/t/info.txt", "");
  sandbox.write("cases/t/expected-stdout.txt", "mksh\none\n");
  sandbox.write("cases/t/expected-stderr.txt", "");
  sandbox.write("cases/t/run.py", R"(def run(ctx, args):
    ctx.default_run(args)
    ctx.run(f'sed -i "s/one/${{KSH_VERSION:+mksh}}/" {args.stdout_file}')
    ctx.default_run(args))");
  const GateOutput output =
      with_devices({"/data/local/tmp"}, {}, {"run-test", "--vm", art, sandbox / "cases/t"});
  EXPECT_EQ(output.status, 0) << output.text;
}

TEST_F(RealAdb, DoctorExaminesADeviceAndNamesAMissingOne) {
  const GateOutput found = with_devices({"/data/local/tmp"}, {}, {"doctor", "--target", "adb"});
  EXPECT_EQ(found.status, 0) << found.text;
  EXPECT_THAT(found.text, HasSubstr("Device 127.0.0.1:6001"));
  EXPECT_THAT(found.text, HasSubstr("deoptimizes, with proof"));
  const GateOutput missing = with_devices({}, {}, {"doctor", "--target", "adb:gone"});
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.text, HasSubstr("device gone: not connected"));
}

}  // namespace
}  // namespace deoptcheck::test
