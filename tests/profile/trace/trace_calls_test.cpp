#include "profile/trace/trace_calls.h"

#include <nlohmann/json.hpp>

#include "profile/export/folded_writer.h"
#include "profile/trace/chrome_writer.h"
#include "profile/trace/trace_views.h"
#include "sample_trace.h"
#include "testing/testing.h"

namespace deoptcheck::profile::sample {
namespace {

using test::HasSubstr;
using ::testing::ElementsAre;

class Calls : public ::testing::Test {
 protected:
  const TraceCalls& open(const std::string& bytes, std::optional<TraceClock> clock = {},
                         std::vector<std::string> threads = {}) {
    input_.emplace(sandbox_.write("t.trace", bytes));
    return calls_.emplace(*input_, clock, ThreadFilter(std::move(threads)));
  }

  const TraceCalls& open(std::vector<TraceEvent> events) {
    return open(Trace{std::move(events)}.encode());
  }

  // Inclusive and exclusive microseconds, calls, recursive calls and unwinds.
  std::string totals(std::string_view name) const {
    for (const auto& [frame, sum] : calls_->flat_profile().methods) {
      if (frame.name != name) continue;
      return fmt::format("{} {} {} {} {}", sum.inclusive / 1000, sum.exclusive / 1000, sum.calls,
                         sum.recursive_calls, sum.unwinds);
    }
    return "none";
  }

  std::string folded() const {
    std::string text;
    write_folded(call_tree(*calls_), [&](std::string_view piece) { text += piece; });
    return text;
  }

  std::vector<std::string> chrome_events() const {
    std::string text;
    write_chrome_trace(*calls_, [&](std::string_view piece) { text += piece; });
    const nlohmann::json document = nlohmann::json::parse(text);
    std::vector<std::string> events;
    for (const nlohmann::json& event : document.at("traceEvents")) {
      if (event["ph"] == "M") continue;
      events.push_back(fmt::format("{} {}+{} {} {}", event.value("ph", ""), event.value("ts", -1),
                                   event.value("dur", 0), event.value("name", ""),
                                   event["args"].dump()));
    }
    return events;
  }

  test::Sandbox sandbox_;
  std::optional<InputFile> input_;
  std::optional<TraceCalls> calls_;
};

TEST_F(Calls, RecursionCountsOnceInInclusiveTime) {
  open({enter(kA, 0), enter(kB, 1), enter(kA, 3), unwind(kA, 7), leave(kB, 15), leave(kA, 31)});
  EXPECT_EQ(totals("a"), "31 21 2 1 1");
  EXPECT_EQ(totals("b"), "14 10 1 0 0");
}

TEST_F(Calls, TheSameMethodOnTwoThreadsIsNotRecursion) {
  open({enter(kA, 0, 1), enter(kA, 0, 2), leave(kA, 5, 1), leave(kA, 7, 2)});
  EXPECT_EQ(totals("a"), "12 12 2 0 0");
}

TEST_F(Calls, FramesLiveAtTheStartHoldTheCallsBeforeTheirExits) {
  open({enter(kC, 2), leave(kC, 5), leave(kB, 9), enter(kC, 10), leave(kC, 11), leave(kA, 20)});
  EXPECT_EQ(totals("b"), "9 4 1 0 0");
  EXPECT_EQ(totals("a"), "20 9 1 0 0");
  EXPECT_EQ(calls_->flat_profile().outside_methods(), 3000);
  EXPECT_EQ(folded(),
            "main;p.T.a 10000\nmain;p.T.a;p.T.b 6000\nmain;p.T.a;p.T.b;p.U.<init> 3000\n"
            "main;p.T.a;p.U.<init> 1000\n");
}

TEST_F(Calls, ARecursionThatWasLiveAtTheStartCountsOnce) {
  open({enter(kA, 0), leave(kA, 2), leave(kA, 5), leave(kA, 9)});
  EXPECT_EQ(totals("a"), "9 9 3 2 0");
}

TEST_F(Calls, AWrongExitEndsTheCallsAboveItOrIsDropped) {
  open({enter(kA, 0), enter(kB, 1), leave(kC, 2), leave(kA, 4), enter(kB, 5), leave(kB, 6)});
  EXPECT_EQ(totals("a"), "4 1 1 0 0");
  EXPECT_EQ(totals("b"), "4 4 2 0 0");
  EXPECT_EQ(totals("<init>"), "none");
  EXPECT_THAT(calls_->info().warnings, ElementsAre(HasSubstr("innermost open call: 2")));
}

TEST_F(Calls, TimeGoesOnAfterItsClockBeginsAgain) {
  open({enter(kA, 0), leave(kA, 50), enter(kB, 0), leave(kB, 7)});
  EXPECT_EQ(totals("b"), "7 7 1 0 0");
  EXPECT_EQ(calls_->flat_profile().total, 57'000);
}

TEST_F(Calls, TheClockCanBeChosenIfTheTraceHasIt) {
  const Trace trace{{enter(kA, 1), leave(kA, 3)}};
  open(trace.encode(), TraceClock::kWall);
  EXPECT_EQ(totals("a"), "20 20 1 0 0");
  EXPECT_THAT(test::error_of([&] { open(trace.encode(Layout::k2), TraceClock::kWall); }),
              HasSubstr("without the wall clock"));
  EXPECT_EQ(open(Trace{trace.events, "clock=wall\n"}.encode(Layout::kStreaming2)).clock(),
            TraceClock::kWall);
}

TEST_F(Calls, ThreadsAreChosenByIdNameOrGlob) {
  const std::string bytes = Trace{
      {enter(kA, 0, 1), leave(kA, 1, 1), enter(kA, 0, 2), leave(kA, 2, 2), enter(kA, 0, 3),
       leave(kA, 4, 3)}}.encode();
  EXPECT_EQ(open(bytes, {}, {"3", "main"}).flat_profile().total, 5000);
  open(bytes, {}, {"pool*"});
  EXPECT_EQ(folded(), "pool 1;p.T.a 2000\npool 2;p.T.a 4000\n");
  EXPECT_THAT(test::error_of([&] { open(bytes, {}, {"mian"}); }), HasSubstr("it has 1 \"main\""));
}

// The two passes share no sums. Dropping records makes exits unentered and mismatched.
TEST_F(Calls, TheTreeAndTheFlatProfileAgreeEvenWhenRecordsAreLost) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<TraceEvent> events = random_calls(random, 300);
    if (seed % 2 == 1) std::erase_if(events, [&](auto&) { return random.below(10) == 0; });
    const FlatProfile& flat = open(events).flat_profile();
    const FlatProfile from_tree = flatten(call_tree(*calls_));
    EXPECT_EQ(from_tree.total, flat.total);
    ASSERT_EQ(from_tree.methods.size(), flat.methods.size());
    for (const auto& [frame, sum] : from_tree.methods) {
      const MethodTotals& wanted =
          std::ranges::find(flat.methods, frame, &FlatProfile::Method::frame)->totals;
      EXPECT_EQ(std::tie(sum.inclusive, sum.calls, sum.recursive_calls),
                std::tie(wanted.inclusive, wanted.calls, wanted.recursive_calls));
      EXPECT_TRUE(seed % 2 == 1 || sum.exclusive == wanted.exclusive);
    }
  }
}

TEST_F(Calls, ALimitedTimelineKeepsTheCallerOfEveryCall) {
  Random random(5);
  StackProfile tree = call_tree(open(random_calls(random, 2000)));
  const Timeline whole = longest_calls(*calls_, tree, 5000);
  const Timeline part = longest_calls(*calls_, tree, 100);
  ASSERT_EQ(part.slices.size(), 100);
  EXPECT_EQ(part.omitted_slices, whole.slices.size() - 100);
  const uint64_t shortest = std::ranges::min(part.slices, {}, &Timeline::Slice::duration).duration;
  EXPECT_LT(std::ranges::count_if(whole.slices, [&](auto& s) { return s.duration > shortest; }),
            100);
  for (const Timeline::Slice& slice : part.slices) {
    EXPECT_TRUE(slice.depth == 0 || std::ranges::any_of(part.slices, [&](const auto& outer) {
                  return outer.thread == slice.thread && outer.depth + 1 == slice.depth &&
                         outer.start <= slice.start &&
                         outer.start + outer.duration >= slice.start + slice.duration;
                }));
  }
}

TEST_F(Calls, ChromeEventsAreInWallTimeWithMarkers) {
  open(Trace{{enter(kC, 1), unwind(kC, 2), leave(kA, 3), enter(kB, 4)},
             "elapsed-time-usec=99\ndeopt=15\tp.T.a()V\t12\toptimized\n"}
           .encode());
  EXPECT_THAT(
      chrome_events(),
      ElementsAre(R"(X 10+10 p.U.<init> {"descriptor":"()V","exit":"exception"})",
                  R"(X 0+30 p.T.a {"descriptor":"()V"})",
                  R"(X 40+59 p.T.b {"descriptor":"(I)J","exit":"not recorded"})",
                  R"(i 15+0 deopt p.T.a()V {"bci":12,"method":"p.T.a()V","tier":"optimized"})"));
}

TEST_F(Calls, ChromeEventsThatStartTogetherComeCallerFirst) {
  open({enter(kA, 1), enter(kB, 1), enter(kC, 1), leave(kC, 2), leave(kB, 2), enter(kC, 2),
        leave(kC, 2), leave(kA, 2)});
  EXPECT_THAT(chrome_events(), ElementsAre(HasSubstr("20+0 p.U"), HasSubstr("10+10 p.T.a"),
                                           HasSubstr("10+10 p.T.b"), HasSubstr("10+10 p.U")));
}

TEST_F(Calls, AfterAnOverflowOpenCallsDoNotLastToTheStop) {
  open(Trace{{enter(kA, 4)}, "elapsed-time-usec=99\ndata-file-overflow=true\n"}.encode());
  EXPECT_THAT(chrome_events(), ElementsAre(HasSubstr("X 40+0 ")));
}

}  // namespace
}  // namespace deoptcheck::profile::sample
