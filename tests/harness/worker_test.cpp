#include "harness/model/messages.h"
#include "harness/vms/hotspot/worker/log_parser.h"
#include "harness/worker/trial/trace_shape.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

using profile::TraceAction;

constexpr std::string_view kHotSpotLog = R"(a case printed &lt;deoptimized compiler='c2'&gt;
<nmethod compile_id='8' compiler='C1' level='1' method='p/A old (J)J' bytes='9'/>
<deoptimized thread='1' compile_id='8'/>
<deoptimized thread='1' compile_id='99'/>
text<deoptimized thread='1' reason='constraint' compile_id='4' compile_kind='osr' compiler='c2'>
<jvms bci='1' method='p.A &lt;init&gt; ()V' bytes='5'/>
<jvms bci='30' method='p.A gr\u00f6sse (Lp/A;)[J' bytes='67'/>
</deoptimized>
<uncommon_trap bci='3' reason='planned_by_the_compiler' action='none'/>
<uncommon_trap thread='1' reason='null_check' action='none' compile_id='5' compiler='c2' level='4'>
<jvms bci='2' method='A f ()I'/>
</uncommon_trap>
)";

TEST(HotSpotLog, GivesTheSameRecordsHoweverItIsCut) {
  const std::vector<DeoptRecord> expected = {
      {Tier::kBaseline, "", {{"p.A.old(J)J", -1}}, false, false, "8"},
      {Tier::kOsr, "", {{"p.A.<init>()V", 1}, {"p.A.grösse(Lp/A;)[J", 30}}, false, false, "4"},
      {Tier::kOptimized, "null_check", {{"A.f()I", 2}}, false, false, "5"}};
  Random random(7);
  for (int i = 0; i < 200; ++i) {
    LogParser parser;
    std::vector<DeoptRecord> records;
    for (std::string_view rest = kHotSpotLog; !rest.empty();) {
      const std::string_view piece = rest.substr(0, 1 + random.below(200));
      std::ranges::move(parser.feed(piece), std::back_inserter(records));
      rest.remove_prefix(piece.size());
    }
    ASSERT_EQ(records, expected);
  }
}

TEST(TraceShape, TellsEarlierFramesFromCallsAndFindsMismatches) {
  std::vector<MethodInfo> methods(2);
  methods[1].name = "inner";
  const auto shape = [&](std::vector<profile::TraceRecord> records) {
    return shape_of(records, 1, [&](uint32_t index) { return MethodRole{&methods[index]}; });
  };
  const TraceShape good = shape({{1, TraceAction::kEntry, 1, 0, 0},
                                 {2, TraceAction::kExit, 0, 0, 0},
                                 {1, TraceAction::kUnwind, 1, 0, 0},
                                 {1, TraceAction::kExit, 0, 0, 0}});
  EXPECT_EQ(good.earlier_frames.at(methods.data()), 2);
  EXPECT_EQ(good.earlier_exits.size(), 1);
  EXPECT_EQ(good.mismatch, "");
  EXPECT_THAT(shape({{1, TraceAction::kEntry, 1, 0, 0}, {1, TraceAction::kExit, 0, 0, 0}}).mismatch,
              HasSubstr("where .inner was running"));
  EXPECT_EQ(shape({{1, TraceAction::kEntry, 1, 0, 0}}).left_open.size(), 1);
}

TEST(TraceShape, TheProbeNamesWhatIsMissing) {
  using enum TraceAction;
  EXPECT_EQ(probe_problem({kEntry, kEntry, kUnwind, kExit}), "");
  EXPECT_THAT(probe_problem({}), HasSubstr("Not tracing."));
  EXPECT_THAT(probe_problem({kEntry, kEntry, kUnwind}), HasSubstr("no method exit"));
  EXPECT_THAT(probe_problem({kEntry, kEntry, kExit, kExit}), HasSubstr("no unwind"));
  EXPECT_THAT(probe_problem({kUnwind, kExit}), HasSubstr("entry events"));
}

TEST(Messages, CarryAnyBytesAndWaitUntilTheyAreWhole) {
  Random random(8);
  for (int i = 0; i < 50; ++i) {
    Observation sent;
    std::string& output = sent.outcomes.emplace_back().outcome[Channel::kStdout];
    for (uint64_t n = random.below(300); n > 0; --n) output += static_cast<char>(random.next());
    const std::string bytes = encode(FromWorker(sent)) + encode(FromWorker(Heartbeat{}));
    std::string received = bytes.substr(0, random.below(output.size() + 1));
    ASSERT_FALSE(take_message<FromWorker>(received));
    received = bytes;
    ASSERT_EQ(std::get<Observation>(*take_message<FromWorker>(received))
                  .outcomes[0]
                  .outcome[Channel::kStdout],
              output);
    ASSERT_TRUE(std::holds_alternative<Heartbeat>(*take_message<FromWorker>(received)));
    ASSERT_EQ(received, "");
  }
}

}  // namespace
}  // namespace deoptcheck::test
