#include "prof/helpers.h"
#include "profile/export/folded_writer.h"

namespace deoptcheck::test {
namespace {

constexpr const char* kMarker = "/tmp/__v8_gc__";

// The GC moves "mover" from 0x1000 to 0x2000, and "heir" takes its place.
CodeLog log_with_a_move() {
  return parsed(
      V8LogBuilder().create("mover", 0x1000).gc().move(0x1000, 0x2000).create("heir", 0x1000));
}

RecordingBuilder samples_around(const std::string& marker) {
  RecordingBuilder recording;
  // One CPU's buffer is written first, and another, which saw the marker, after it.
  recording.samples(4, 30, 0x2004).samples(8, 30, 0x1004);
  recording.samples(1, 10, 0x1004).samples(2, 10, 0x2004).map(20, marker);
  return recording;
}

const Ticks kAroundTheMove = {{"mover", 1 + 4}, {"[unknown]", 2}, {"heir", 8}};

TEST(Attribution, MovedCodeGetsItsTicksOnBothSidesOfTheMarker) {
  const TickProfile profile =
      attribute(samples_around(kMarker), {.code_logs = {log_with_a_move()}});
  EXPECT_EQ(ticks_by_name(profile), kAroundTheMove);
  EXPECT_EQ(profile.unaccounted, 2U);
  EXPECT_THAT(profile.warnings, IsEmpty());
}

TEST(Attribution, TheMarkerMatchesWithOrWithoutTheHostRoot) {
  for (const char* marker : {"/data/gc", "/root/data/gc"}) {
    const AttributionOptions options{
        .host_root = "/root", .gc_marker = marker, .code_logs = {log_with_a_move()}};
    EXPECT_EQ(ticks_by_name(attribute(samples_around("/data/gc"), options)), kAroundTheMove);
  }
}

TEST(Attribution, WarnsWhenTheMarkersDoNotMatchTheGcs) {
  EXPECT_THAT(attribute(samples_around("/data/gc"), {.code_logs = {log_with_a_move()}}).warnings,
              ElementsAre(HasSubstr("1 GCs, but the recording maps /tmp/__v8_gc__ 0 times")));
}

TEST(Attribution, DeletedCodeAndSnapshotNamesOfOldV8) {
  const auto log = V8LogBuilder().position(0x1000, 7).create("", 0x1000).gc().remove(0x1000);
  const InputFile names("snapshot.log", "code-creation,x\nsnapshot-code-name,7,\"Stub:A, B\"\r\n");
  const TickProfile profile =
      attribute(RecordingBuilder().samples(2, 1, 0x1000).map(2, kMarker).sample(3, 0x1000),
                {.code_logs = {profile::code::read_v8_log(InputFile("ll", log.bytes), names)}});
  EXPECT_EQ(ticks_by_name(profile), (Ticks{{"Stub:A, B", 2}, {"[unknown]", 1}}));
  EXPECT_EQ(profile.symbols[0].origin, "js-snapshot");
}

JitdumpBuilder replaced_code() {
  return JitdumpBuilder().load(10, "old", 0x1000).load(20, "new", 0x1008).move(30, 0x1008, 0x2000);
}

TEST(Attribution, AJitdumpIsReplayedByTime) {
  RecordingBuilder recording;
  recording.samples(1, 15, 0x1009).samples(2, 25, 0x1009).samples(4, 35, 0x2001);
  recording.samples(8, 25, 0x1001).samples(16, 35, 0x1009);
  EXPECT_EQ(ticks_by_name(attribute(recording, {.code_logs = {parsed(replaced_code())}})),
            (Ticks{{"old", 1}, {"new", 2 + 4}, {"[unknown]", 8 + 16}}));
}

TEST(Attribution, CodeThatIsAnnouncedAMomentLateStillGetsItsTicks) {
  const auto dump = JitdumpBuilder().load(5'000'000'000, "late", 0x1000);
  const auto recording = RecordingBuilder().sample(1, 0x1000).samples(2, 4'999'000'000, 0x1000);
  EXPECT_EQ(ticks_by_name(attribute(recording, {.code_logs = {parsed(dump)}})),
            (Ticks{{"late", 2}, {"[unknown]", 1}}));
}

TEST(Attribution, AJitdumpOnAnotherClockIsUsedWithAWarning) {
  RecordingBuilder recording;
  recording.monotonic = false;
  const TickProfile profile =
      attribute(recording.sample(1, 0x2000), {.code_logs = {parsed(replaced_code())}});
  EXPECT_EQ(ticks_by_name(profile), (Ticks{{"new", 1}}));
  EXPECT_THAT(profile.warnings, testing::Contains(HasSubstr("-k mono")));
}

TEST(Attribution, EachProcessHasItsOwnLogFoundBesideTheRecordingOrUnderTheRoot) {
  const Sandbox sandbox;
  sandbox.write("jit-100.dump", JitdumpBuilder(100).load(1, "first", 0x1000).bytes);
  sandbox.write("root/app/jit-200.dump", JitdumpBuilder(200).load(1, "second", 0x1000).bytes);
  sandbox.write("root/tmp/perf-300.map", "1000 10 third\n");
  RecordingBuilder recording;
  recording.map(1, "/gone/jit-100.dump").sample(2, 0x1000);
  recording.pid = 200;
  recording.map(1, "/app/jit-200.dump").samples(2, 2, 0x1000);
  recording.pid = 300;
  recording.samples(3, 2, 0x1000);
  recording.pid = 400;
  recording.map(1, "/gone/jit-400.dump").samples(4, 2, 0x1000);
  const TickProfile profile =
      attribute(recording, {.host_root = sandbox / "root", .log_directory = sandbox.path()});
  EXPECT_EQ(ticks_by_name(profile),
            (Ticks{{"first", 1}, {"second", 2}, {"third", 3}, {"[unknown]", 4}}));
  EXPECT_THAT(profile.warnings, ElementsAre(HasSubstr("jit-400.dump: this jitdump is missing")));
}

TEST(Attribution, ANamedJitdumpOfAnotherPidNeedsTheProcessToMapIt) {
  const InputFile file("copies/jit-1.dump", JitdumpBuilder(1).load(1, "f", 0x1000).bytes);
  const AttributionOptions options{.code_logs = {profile::code::read_jitdump(file)}};
  RecordingBuilder recording;
  EXPECT_THAT(attribute(recording.sample(2, 0x1000), options).warnings,
              ElementsAre(HasSubstr("for process 1, which is not in the recording")));
  EXPECT_EQ(ticks_by_name(attribute(recording.map(1, "/app/jit-1.dump"), options)),
            (Ticks{{"f", 1}}));
}

TEST(Attribution, InAPerfMapTheLastLineWinsAndTheDoubtIsReported) {
  const InputFile map("map", "1000 10 old\n1000 10 new\n2000 10 new\n");
  const TickProfile profile = attribute(RecordingBuilder().samples(3, 1, 0x1000).sample(1, 0x2000),
                                        {.code_logs = {profile::code::read_perf_map(map)}});
  EXPECT_EQ(ticks_by_name(profile), (Ticks{{"new", 4}}));
  EXPECT_EQ(profile.symbols.size(), 2U);
  EXPECT_THAT(profile.warnings, ElementsAre(HasSubstr("3 ticks are at addresses that held")));
}

TEST(Attribution, AChildInheritsMappingsUntilItExecs) {
  RecordingBuilder recording;
  recording.map(1, "[shared]", 0x1000).fork(2, 200).map(3, "[later]", 0x1000).sample(4, 0x1000);
  recording.pid = recording.tid = 200;
  recording.samples(2, 4, 0x1000).name(5, "other", true).samples(4, 6, 0x1000);
  EXPECT_EQ(ticks_by_name(attribute(recording)),
            (Ticks{{"[later]", 1}, {"[shared]", 2}, {"[unknown]", 4}}));
  EXPECT_EQ(ticks_by_name(attribute(recording, {.pids = {300, 100}})), (Ticks{{"[later]", 1}}));
}

TEST(Attribution, KernelSymbolsAreNamedOnRequestWhereverTheKernelWasLoaded) {
  RecordingBuilder recording;
  recording.mode = PERF_RECORD_MISC_KERNEL;
  recording.map(0, "[kernel.kallsyms]_text", 0xF5000, 0x1000, 0xF5000).sample(1, 0xF5110);
  recording.features[4] = pack(8U) + padded("6.1");
  EXPECT_EQ(ticks_by_name(attribute(recording)), (Ticks{{"[kernel]", 1}}));

  AttributionOptions options{
      .name_kernel_symbols = true,
      .kallsyms = InputFile("kallsyms", "f1000 T _text\nf1000 T start\nf1100 t schedule\n"),
      .kallsyms_release = "6.1"};
  EXPECT_EQ(ticks_by_name(attribute(recording, options)), (Ticks{{"schedule", 1}}));
  options.kallsyms_release = "5.4";
  EXPECT_EQ(ticks_by_name(attribute(recording, options)), (Ticks{{"[kernel]", 1}}));
}

TEST(Attribution, SeveralEventsAreAddedWithAWarningOrPickedByName) {
  RecordingBuilder recording;
  recording.fields |= PERF_SAMPLE_ID;
  recording.counters = 2;
  recording.map(0, "[x]", 0).sample(1, 1).counter = 1;
  recording.samples(2, 1, 1);
  EXPECT_THAT(attribute(recording).warnings, ElementsAre(HasSubstr("cpu-clock, cycles are added")));
  EXPECT_EQ(attribute(recording, {.event = "cycles"}).samples, 2U);
  EXPECT_THAT(error_of([&] { attribute(recording, {.event = "faults"}); }),
              HasSubstr("it has cpu-clock, cycles"));
}

TEST(Attribution, TruncatedFilesAreUsedOnlyOnRequest) {
  const std::string whole = RecordingBuilder().samples(3, 1, 1).as_file();
  const InputFile cut("cut", whole.substr(0, whole.size() - 1));
  EXPECT_THAT(error_of([&] { attribute_ticks(cut, AttributionOptions{}); }),
              HasSubstr("--allow-truncated"));
  const TickProfile profile = attribute_ticks(cut, AttributionOptions{.allow_truncated = true});
  EXPECT_EQ(profile.samples, 2U);
  EXPECT_THAT(profile.warnings, testing::Contains(HasSubstr("cut: truncated")));

  const CodeLog log = parsed(V8LogBuilder().append("C"));
  EXPECT_THAT(error_of([&] { attribute(RecordingBuilder().sample(1, 1), {.code_logs = {log}}); }),
              HasSubstr("v8.log.ll: truncated"));
}

TEST(Attribution, StacksNameTheCallerEvenIfTheCallIsItsLastInstruction) {
  RecordingBuilder recording;
  recording.fields |= PERF_SAMPLE_CALLCHAIN;
  recording.sample(2, 0x1011, {PERF_CONTEXT_USER, 0x1011, 0x1010}).name(3, "worker");
  const auto dump = JitdumpBuilder().load(1, "caller", 0x1000).load(1, "callee", 0x1010);
  const TickProfile profile =
      attribute(recording, {.code_logs = {parsed(dump)}, .keep_stacks = true});
  std::string folded;
  write_folded(profile.stacks.value(), [&](std::string_view part) { folded += part; });
  EXPECT_EQ(folded, "worker;caller;callee 1\n");
}

TEST(Tiers, GeneratedCodeIsKnownByItsName) {
  for (const auto& [name, tier] :
       std::map<std::string, Tier>{{"JS:*f a.js:1:2", Tier::kOptimized},
                                   {"LazyCompile:*f", Tier::kOptimized},
                                   {"JS:^Deopt", Tier::kBaseline},
                                   {"JS:~f", Tier::kInterpreter},
                                   {"BytecodeHandler:Add", Tier::kInterpreter},
                                   {"Builtin:DeoptimizationEntry_Eager", Tier::kDeoptimizer},
                                   {"Builtin:LoadIC", Tier::kStubs},
                                   {"C1:deoptcheck.Deopt.here()", Tier::kBaseline},
                                   {"C2-OSR:A.b(int)", Tier::kOptimized},
                                   {"int my.Interpreter.run(int)", Tier::kCompiled},
                                   {"Interpreter", Tier::kInterpreter},
                                   {"Stub:UncommonTrapBlob", Tier::kDeoptimizer},
                                   {"StubRoutines (2)", Tier::kStubs}}) {
    EXPECT_EQ(name_of(profile::code::tier_of_generated_code(name)), name_of(tier)) << name;
  }
}

TEST(Tiers, NativeCodeIsKnownByItsNameAndFile) {
  using profile::code::tier_of_native_code;
  EXPECT_EQ(tier_of_native_code("Deoptimization::unpack_frames()", "/j/libjvm.so"),
            Tier::kDeoptimizer);
  EXPECT_EQ(tier_of_native_code("log(Deoptimization::Reason)", "/j/libjvm.so"), Tier::kRuntime);
  EXPECT_EQ(tier_of_native_code("Deoptimization::unpack_frames()", "/libc.so"), Tier::kNative);
  EXPECT_EQ(tier_of_native_code("v8::internal::(anonymous namespace)::Scavenge(int)", "/node"),
            Tier::kGc);
  EXPECT_EQ(tier_of_native_code("ExecuteNterpImpl", "/apex/libart.so"), Tier::kInterpreter);
  EXPECT_EQ(tier_of_native_code("java.lang.String.length", "/boot.oat"), Tier::kAheadOfTime);
}

TEST(Tiers, NativeCodeOnAGcThreadCountsAsGc) {
  RecordingBuilder recording;
  recording.map(1, "[vdso]", 0x1000).sample(2, 0x1000).tid = 101;
  const TickProfile profile = attribute(recording.name(1, "GC Thread#0").samples(2, 2, 0x1000));
  EXPECT_EQ(profile.ticks_in(Tier::kNative), 1U);
  EXPECT_EQ(profile.ticks_in(Tier::kGc), 2U);
}

}  // namespace
}  // namespace deoptcheck::test
