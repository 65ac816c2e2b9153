#include "prof/helpers.h"

namespace deoptcheck::test {
namespace {

// The library was at /system/lib64 on the device, and is under a directory of the host.
class DeviceRecording : public testing::Test {
 protected:
  static constexpr const char* kLibrary = "/system/lib64/libdevice.so";
  static constexpr uint64_t kCode = 0x7F00'0000;

  void SetUp() override {
    sandbox_.write(std::string("root") + kLibrary, "");
    run_tool({cross("as"), prof_fixture("device_library.s"), "-o", sandbox_ / "library.o"});
    // .text is at the file offset 0x10000.
    run_tool({cross("ld"), "-shared", "--build-id=0xabcdef01", "-Ttext=0x50000",
              sandbox_ / "library.o", "-o", library_});
    recording_.map(1, kLibrary, kCode, 0x1000, 0x10000);
    recording_.samples(4, 2, kCode + 4).samples(2, 2, kCode + 16).sample(2, kCode + 24);
  }

  static std::string cross(const char* tool) { return std::string("aarch64-linux-gnu-") + tool; }

  TickProfile under_root() { return attribute(recording_, {.host_root = sandbox_ / "root"}); }

  std::string report(std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"prof", "--host-root", sandbox_ / "root/", "--trace",
                                 sandbox_.write("perf.data", recording_.as_file())});
    const CommandOutput output = run_deoptcheck(flags);
    EXPECT_TRUE(output.status.ok()) << output.text;
    return output.text;
  }

  const Ticks resolved_ = {{"exported", 4}, {"device::hidden(int)", 2}, {"libdevice.so", 1}};
  const Ticks unresolved_ = {{"libdevice.so", 7}};
  Sandbox sandbox_;
  const std::string library_ = sandbox_ / (std::string("root") + kLibrary);
  RecordingBuilder recording_;
};

TEST_F(DeviceRecording, LibrariesResolveThroughTheHostRoot) {
  recording_.build_id(kLibrary, "\xAB\xCD\xEF\x01");
  const TickProfile profile = under_root();
  EXPECT_EQ(ticks_by_name(profile), resolved_);
  EXPECT_THAT(profile.warnings, IsEmpty());
  EXPECT_THAT(report({}), HasSubstr("         4  57.1% exported [" + library_ + "]\n"));
}

TEST_F(DeviceRecording, AMissingLibraryIsReportedAndKeepsItsTicks) {
  const TickProfile profile = attribute(recording_);
  EXPECT_EQ(ticks_by_name(profile), unresolved_);
  EXPECT_THAT(profile.warnings, ElementsAre(HasSubstr("libdevice.so: No such file")));
}

TEST_F(DeviceRecording, AnotherBuildIsReportedAndKeepsItsTicks) {
  recording_.build_id(kLibrary, "\x12\x34");
  const TickProfile profile = under_root();
  EXPECT_EQ(ticks_by_name(profile), unresolved_);
  EXPECT_THAT(profile.warnings, ElementsAre(HasSubstr("is abcdef01, but 1234 was recorded")));
}

TEST_F(DeviceRecording, AStrippedLibraryTakesNamesFromItsDebugFileOrItsMiniDebugInfo) {
  const std::string debug = library_ + ".debug";
  run_tool({cross("objcopy"), "--only-keep-debug", library_, debug});
  run_tool({cross("objcopy"), "--strip-all", "--add-gnu-debuglink=" + debug, library_});
  EXPECT_EQ(ticks_by_name(under_root()), resolved_);

  run_tool({"xz", debug});
  EXPECT_EQ(ticks_by_name(under_root()), (Ticks{{"exported", 4}, {"libdevice.so", 3}}));

  run_tool({cross("objcopy"), "--add-section", ".gnu_debugdata=" + debug + ".xz", library_});
  EXPECT_EQ(ticks_by_name(under_root()), resolved_);
}

TEST_F(DeviceRecording, ACrossObjdumpDisassemblesALibraryAndGeneratedCode) {
  // sub x0, x0, #1; ret
  sandbox_.write("v8.log.ll",
                 V8LogBuilder("arm64").create("JS:*f", 0x1000, pack(0xD1000400, 0xD65F03C0)).bytes);
  recording_.samples(3, 2, 0x1000).sample(2, 0x1006);
  const std::string text =
      report({"--disasm-all", "--objdump", find_on_path(cross("objdump")).value()});
  EXPECT_THAT(text, HasSubstr("                50000: add\tx0, x0, x1\n"
                              "    4 | 100.00% 50004: mul\tx0, x0, x0\n"));
  EXPECT_THAT(text, HasSubstr("    3 |  75.00% 0: sub\tx0, x0, #0x1\n    1 |  25.00% 4: ret\n"));
}

TEST_F(DeviceRecording, AnObjdumpThatFailsLeavesTheReportWhole) {
  const std::string text = report({"--disasm-top", "1", "--objdump", "false"});
  EXPECT_THAT(text, HasSubstr("no disassembly: false exited with status 1"));
  EXPECT_THAT(text, HasSubstr("Ticks per library:"));
}

TEST(Simpleperf, AnonymousMemoryInTheKernelHasNoSymbols) {
  RecordingBuilder recording;
  recording.features[128] = "";
  recording.mode = PERF_RECORD_MISC_KERNEL;
  recording.map(1, "//anon", 0x1000).sample(2, 0x1000);
  EXPECT_EQ(ticks_by_name(attribute(recording, {.name_kernel_symbols = true})),
            (Ticks{{"[kernel]", 1}}));
}

TEST(Simpleperf, SymbolsInTheRecordingNeedNoFilesOnTheHost) {
  const auto entry = [](const std::string& bytes) {
    return pack(static_cast<uint32_t>(bytes.size())) + bytes;
  };
  const auto packed = [&](const std::string& path, uint32_t kind, const std::string& name) {
    return entry(path + '\0' + pack(kind, uint64_t{0x20}, 1U, uint64_t{0x30}, 8U) + name + '\0' +
                 (kind == 2 ? words({0x10}) : pack(0U)));
  };
  const auto protobuf = [&](const std::string& path, char kind, const std::string& name) {
    const auto text = [](char key, const std::string& value) {
      return pack(key, static_cast<char>(value.size())) + value;
    };
    return entry(text(0x0A, path) + pack('\x10', kind) + "\x18\x20" +
                 text(0x22, "\x08\x30\x10\x08" + text(0x1A, name)) + text(0x32, "\x08\x10"));
  };
  const std::map<int, std::string> sections = {
      {128, packed("/a.so", 2, "_Z1fv") + packed("/a.vdex", 3, "A.dex") +
                packed("jit", 2, "A.jit") + packed("perf-7.map", 4, "mapped")},
      {132, protobuf("/a.so", 2, "_Z1fv") + protobuf("/a.vdex", 3, "A.dex") +
                protobuf("jit", 2, "A.jit") + protobuf("perf-7.map", 4, "mapped")}};

  for (const auto& [feature, section] : sections) {
    RecordingBuilder recording;
    recording.features[feature] = section;
    recording.features[134] = RecordingBuilder().map(0, "/a.so", 0x1000, 0x100, 0x8).records;
    recording.sample(1, 0x1018);
    recording.map(1, "/a.vdex", 0x2000, 0x100, 0x10).samples(2, 2, 0x2020);
    recording.map(2, "jit", 0x30, 8, 0, 0x4000).samples(3, 3, 0x34).pid = 7;
    const TickProfile profile = attribute(recording.samples(4, 4, 0x30));
    EXPECT_EQ(ticks_by_name(profile),
              (Ticks{{"f()", 1}, {"A.dex", 2}, {"A.jit", 3}, {"mapped", 4}}))
        << feature;
    EXPECT_THAT(profile.warnings, IsEmpty());
  }
}

}  // namespace
}  // namespace deoptcheck::test
