#include <fmt/format.h>

#include <regex>
#include <set>

#include "profile/export/folded_writer.h"
#include "profile/hprof/hprof_reader.h"
#include "profile/hprof/hprof_writer.h"
#include "support/random.h"
#include "support/text.h"
#include "testing/testing.h"

namespace deoptcheck::profile {
namespace {

using test::HasSubstr;
using ::testing::ElementsAre;

class Hprof : public ::testing::Test {
 protected:
  static std::string text_of(const StackProfile& profile,
                             Warnings (*write)(const StackProfile&, const Sink&) = write_hprof) {
    std::string text;
    write(profile, [&](std::string_view piece) { text += piece; });
    return text;
  }

  // In any order, and with every part of each frame.
  static std::multiset<std::string> stacks_of(const StackProfile& profile) {
    std::multiset<std::string> stacks;
    for (StackProfile::NodeId id = 0; id < profile.nodes().size(); ++id) {
      const StackProfile::Node& node = profile.nodes()[id];
      if (node.self == 0) continue;
      const ProfileThread& thread = profile.threads()[node.thread];
      std::string text =
          fmt::format("{} {} {} {}", node.self, thread.id, thread.name, thread.ended);
      for (const StackProfile::FrameId frame_id : profile.innermost_first(id)) {
        const Frame& frame = profile.frames()[frame_id];
        text += fmt::format("|{} {} {} {}", frame.class_name, frame.name, frame.file, frame.line);
      }
      stacks.insert(text);
    }
    return stacks;
  }

  static StackProfile small_profile() {
    StackProfile profile({.start_unix_nanos = 3 * 86'400'000'000'000});
    const auto main = profile.add_thread({200001, "main", "main", true});
    const auto outer = profile.add_frame({"Hot", "main", "", "Hot.java", 10});
    const auto native = profile.add_frame({"a.B", "c", "()V", "B.java", Frame::kNativeLine});
    profile.add_stack(main, std::array{outer}, 1);
    profile.add_stack(main, std::array{outer, native}, 797);
    profile.add_stack(main, {}, 2);
    return profile;
  }

  HprofText read(std::string_view text) const {
    InputFile input(sandbox_.write("p.txt", text));
    return read_hprof(input);
  }

  std::string refusal(std::string_view text) const {
    return test::error_of([&] { read(text); });
  }

  void SetUp() override { setenv("TZ", "UTC", 1); }

  test::Sandbox sandbox_;
};

TEST_F(Hprof, WritesAndroidsReportColumnForColumn) {
  EXPECT_EQ(text_of(small_profile()),
            "THREAD START (obj=1, id = 200001, name=\"main\", group=\"main\")\n"
            "THREAD END (id = 200001)\n"
            "TRACE 300001: (thread=200001)\n\ta.B.c(Native Method)\n\tHot.main(Hot.java:10)\n"
            "TRACE 300002: (thread=200001)\n\t<unknown>.<no-frames>(Unknown Source)\n"
            "TRACE 300003: (thread=200001)\n\tHot.main(Hot.java:10)\n"
            "CPU SAMPLES BEGIN (total = 800) Sun Jan 04 00:00:00 1970\n"
            "rank   self  accum   count trace method\n"
            "   1 99.63% 99.63%     797  300001 a.B.c\n"
            "   2  0.25% 99.87%       2  300002 <unknown>.<no-frames>\n"
            "   3  0.13% 100.00%       1  300003 Hot.main\n"
            "CPU SAMPLES END\n");
}

TEST_F(Hprof, WritesTheJdkAgentsReport) {
  const std::string text = text_of(small_profile(), write_jdk_hprof);
  EXPECT_THAT(text, ::testing::StartsWith("JAVA PROFILE 1.0.1, created Sun Jan 04"));
  EXPECT_THAT(text, HasSubstr("TRACE 300001:\n\ta.B.c(B.java:Native method)\n"));
  EXPECT_THAT(text, HasSubstr("%     797 300001 a.B.c\n"));
  EXPECT_EQ(read(text).profile.total_weight(), 800);
}

TEST_F(Hprof, NoSamplesGiveNoRows) {
  EXPECT_THAT(text_of(StackProfile()),
              ::testing::EndsWith("(total = 0) Thu Jan 01 00:00:00 1970\n"
                                  "rank   self  accum   count trace method\n"
                                  "CPU SAMPLES END\n"));
}

TEST_F(Hprof, RowsMatchJavasFormatter) {
  const fs::path bin = test::default_jdk() / "bin";
  const fs::path source = test::source_dir() / "tests/profile/hprof/FormatRows.java";
  ASSERT_TRUE(run_command({{bin / "javac", "-d", sandbox_.path(), source}}).status.ok());
  Command java{{bin / "java", "-cp", sandbox_.path(), "FormatRows"}};
  std::string ours;
  Random random(1);
  for (uint64_t rank = 1; rank <= 3000; ++rank) {
    // A total of 20,000 puts every second share on a half.
    const uint64_t total = rank % 2 == 0 ? 20'000 : 1 + random.below(1 << random.below(30));
    const uint64_t count = random.below(total + 1);
    for (const uint64_t value : {rank, count, total}) java.argv.push_back(std::to_string(value));
    const double share = static_cast<double>(count) / static_cast<double>(total);
    ours += hprof_row(rank, share, 1 - share, count, rank * 7, "a.B.c") + '\n';
  }
  const std::string theirs = run_command(java).text;
  EXPECT_THAT(split(ours, '\n'), ::testing::ElementsAreArray(split(theirs, '\n')));
}

TEST_F(Hprof, ReadsBackWhatItWrites) {
  const std::vector<Frame> frames = {{"a.B", "<init>", "", "B.java", 3},
                                     {"a.B", "<init>", "", "B.java", 4},
                                     {"a.B$1", "run", "", "B.java"},
                                     {"K", "does (it) work", "", "a (copy).kt", 1},
                                     {"", "operator()(int)"},
                                     {"N", "n", "", "", Frame::kNativeLine}};
  for (uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    StackProfile profile({.start_unix_nanos = 1'700'000'000'000'000'000});
    const std::array roots = {profile.add_thread({1, "a \"b\", id = 5", "g", true}),
                              profile.add_thread({2, "\", group=\"", ""})};
    for (int i = 0; i < 20; ++i) {
      std::vector<StackProfile::FrameId> stack(random.below(5));
      for (auto& id : stack) id = profile.add_frame(frames[random.below(frames.size())]);
      profile.add_stack(roots[random.below(2)], stack, random.below(10'000'000));
    }
    const HprofText again = read(text_of(profile));
    EXPECT_EQ(stacks_of(again.profile), stacks_of(profile));
    EXPECT_EQ(again.profile.info().start_unix_nanos, profile.info().start_unix_nanos);
  }
}

TEST_F(Hprof, LocaleLineEndsAndBlanksChangeNothing) {
  const std::string text = text_of(small_profile());
  const auto replaced = [&](const char* from, const char* to) {
    return std::regex_replace(text, std::regex(from), to);
  };
  for (const std::string& variant :
       {replaced("\\.(..%)", ",$1"), replaced("Sun Jan", "So Jan"), replaced("\n", " \r\n"),
        replaced("\t", "    "), "\xEF\xBB\xBF" + text, text.substr(0, text.size() - 1)}) {
    const HprofText again = read(variant);
    EXPECT_EQ(stacks_of(again.profile), stacks_of(read(text).profile)) << variant;
    EXPECT_THAT(again.warnings, ElementsAre());
  }
}

TEST_F(Hprof, PassesOverTheJdkPreambleAndKeepsItsCutOffSamples) {
  const HprofText text = read(
      "JAVA PROFILE 1.0.1, created\n\nTRACE   is prose here\nCPU SAMPLES BEGIN too\n--------\n"
      "TRACE 1:\n\t<empty>\nTRACE 2:\n\ta.B.c(B.java:Unknown line)\n"
      "SITES BEGIN\n    1 9.00% 9.00% 5 6 7 8 2 int[]\nSITES END\n"
      "CPU SAMPLES BEGIN (total = 1)\n   1 100.00% 100.00% 1 2 a.B.c\nCPU SAMPLES END\n"
      "CPU SAMPLES BEGIN (total = 9)\n   1 55.56% 55.56% 5 2 a.B.c\n"
      "   2 33.33% 88.89% 3 1 <empty trace>\nCPU SAMPLES END\n");
  EXPECT_EQ(text_of(text.profile, write_folded),
            "any thread 3\nany thread;a.B.c 5\nany thread;<unknown>.<not-listed> 1\n");
  EXPECT_THAT(text.warnings, ElementsAre("it has 2 reports; this is the last"));
}

TEST_F(Hprof, ATableCutAnywhereKeepsItsTotalAndWarns) {
  const std::string text = text_of(small_profile());
  for (size_t size = text.find("rank"); size < text.size() - 1; ++size) {
    const HprofText cut = read(text.substr(0, size));
    EXPECT_EQ(cut.profile.total_weight(), 800);
    EXPECT_THAT(cut.warnings, ElementsAre(HasSubstr("truncated")));
  }
}

TEST_F(Hprof, DamageIsRefusedWithItsLine) {
  const std::string table = "TRACE 1:\nCPU SAMPLES BEGIN (total = 2)\n";
  EXPECT_THAT(refusal(table + " 1 1% 1% 1 7 a.b\n"), HasSubstr("line 3: there is no TRACE 7"));
  EXPECT_THAT(refusal(table + " 1 1% 1% 3 1 a.b\n"), HasSubstr("line 3: the counts pass"));
  EXPECT_THAT(refusal(table + " 1 1% 1% x 1 a.b\n"), HasSubstr("line 3: expected a row"));
  EXPECT_THAT(refusal("TRACE 1:\n\tnonsense\n"), HasSubstr("p.txt: line 2: expected a frame"));
  EXPECT_THAT(refusal("TRACE 1:\n"), HasSubstr("no CPU SAMPLES"));
  EXPECT_THAT(refusal("CPU TIME (ms) BEGIN (total = 1)\n"), HasSubstr("cpu=samples"));
}

}  // namespace
}  // namespace deoptcheck::profile
