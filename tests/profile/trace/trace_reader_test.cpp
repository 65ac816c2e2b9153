#include "profile/trace/trace_reader.h"

#include "profile/export/gzip_writer.h"
#include "profile/trace/file_kind.h"
#include "sample_trace.h"
#include "testing/testing.h"

namespace deoptcheck::profile::sample {
namespace {

using namespace std::string_literals;
using test::HasSubstr;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> described(std::span<const TraceEvent> events, bool two_clocks = true) {
  std::vector<std::string> lines;
  for (const TraceEvent& event : events) {
    lines.push_back(fmt::format("{} {} {} {} {}", event.thread, static_cast<int>(event.action),
                                event.method, event.cpu_nanos,
                                two_clocks ? event.wall_nanos : event.cpu_nanos));
  }
  return lines;
}

class TraceReader : public ::testing::Test {
 protected:
  TraceInfo read(std::string_view bytes) {
    events_.clear();
    InputFile input(sandbox_.write("t.trace", bytes));
    identify_file(input);
    const auto keep = [&](std::span<const TraceEvent> events) {
      events_.insert(events_.end(), events.begin(), events.end());
    };
    TraceInfo info = read_trace(input, keep);
    if (info.packet_unit == PacketUnit::kNanoseconds) return info;
    events_.clear();
    input.rewind();
    return read_trace(input, keep, info.packet_unit);
  }

  std::string refusal(std::string_view bytes) {
    return test::error_of([&] { read(bytes); });
  }

  test::Sandbox sandbox_;
  std::vector<TraceEvent> events_;
};

// Long enough that records and definitions lie across the ends of the reader's window.
TEST_F(TraceReader, EveryLayoutGivesBackItsEvents) {
  Random random(1);
  const Trace trace{random_calls(random, 40'000)};
  for (const Layout layout : kLayouts) {
    SCOPED_TRACE(static_cast<int>(layout));
    const TraceInfo info = read(trace.encode(layout));
    EXPECT_TRUE(described(events_) == described(trace.events, has_two_clocks(layout)));
    EXPECT_THAT(info.warnings, IsEmpty());
    EXPECT_EQ(info.start_nanos, 7'000'000'000);
    EXPECT_EQ(info.has_clock(TraceClock::kWall), has_two_clocks(layout));
    EXPECT_EQ(info.thread(2).name, "pool 1");
    EXPECT_EQ(info.method(kB), (Frame{"p.T", "b", "(I)J", "T.java"}));
  }
}

TEST_F(TraceReader, ATraceCutAnywhereGivesItsWholeRecordsAndAWarning) {
  Random random(2);
  const Trace trace{random_calls(random, 12)};
  for (const Layout layout : kLayouts) {
    const std::string bytes = trace.encode(layout);
    const std::vector<std::string> all = described(trace.events, has_two_clocks(layout));
    const size_t header_end = bytes.find("SLOW") + 32;
    EXPECT_THAT(refusal(bytes.substr(0, header_end - 1)), HasSubstr("cut short in its binary"));
    for (size_t size = header_end; size < bytes.size(); ++size) {
      SCOPED_TRACE(fmt::format("layout {}, size {}", static_cast<int>(layout), size));
      const size_t before = size == header_end ? 0 : events_.size();
      ASSERT_THAT(read(bytes.substr(0, size)).warnings, ElementsAre(HasSubstr("truncated")));
      ASSERT_EQ(described(events_), std::vector(all.begin(), all.begin() + events_.size()));
      // Until a second record begins, nothing tells the two sizes of streaming version 2 apart.
      if (layout != Layout::kStreaming2Padded) {
        ASSERT_GE(events_.size(), before);
      }
    }
    EXPECT_GE(events_.size(), all.size() - 1);
  }
}

TEST_F(TraceReader, ReadsGzipEvenIfItIsCut) {
  Random random(3);
  const Trace trace{random_calls(random, 3000)};
  std::string packed;
  GzipWriter gzip([&](std::string_view bytes) { packed += bytes; });
  gzip.write(trace.encode());
  gzip.finish();
  EXPECT_EQ(read(packed).records, 3000);
  const TraceInfo cut = read(packed.substr(0, packed.size() / 2));
  EXPECT_TRUE(cut.truncated);
  EXPECT_GT(cut.records, 1000);
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(refusal(packed), HasSubstr("gzip data is damaged"));
}

TEST_F(TraceReader, ReadsWhatTheWriterWrites) {
  const TraceMethod method{3, "p.T", "run", "()V", "T.java"};
  const std::vector<TraceRecord> records = {{1, TraceAction::kEntry, 3, 5, 50},
                                            {1, TraceAction::kUnwind, 3, 6, 60}};
  const TraceInfo info = read(encode_trace({.overflowed = true,
                                            .elapsed_micros = 70,
                                            .extra_keys = {{"deopt", "55\tp.T.run()V\t12\tosr"}},
                                            .threads = {{1, "main"}},
                                            .methods = {&method}},
                                           records));
  EXPECT_EQ(described(events_), described(std::vector{enter(12, 5), unwind(12, 6)}));
  EXPECT_EQ(info.method(12).label(), "p.T.run");
  EXPECT_EQ(info.elapsed_nanos(), 70'000);
  EXPECT_THAT(info.warnings, ElementsAre(HasSubstr("overflowed")));
  EXPECT_THAT(info.deopts, ElementsAre(::testing::FieldsAre(55'000, "p.T.run()V", 12, "osr")));
}

TEST_F(TraceReader, TimesGoOnPastTheirWrapButAStepBackIsNoWrap) {
  constexpr uint64_t kWrap = uint64_t{1} << 32;
  const Trace trace{{enter(kA, kWrap - 5), leave(kA, kWrap + 9), enter(kA, kWrap + 7),
                     enter(kA, 100'000'000, 2), leave(kA, 0, 2), enter(kA, kWrap - 5, 3),
                     leave(kA, kWrap - 6, 3)}};
  read(trace.encode(Layout::k2));
  EXPECT_EQ(described(events_), described(trace.events, /*two_clocks=*/false));
}

TEST_F(TraceReader, KernelThreadIdsAreCutAsInTheRecords) {
  EXPECT_EQ(read(Trace{.threads = {{65536 + 9, "big"}}}.encode()).thread(9).name, "big");
}

TEST_F(TraceReader, DalvikClassNamesGetDotsAndHiddenClassesKeepTheirSlash) {
  const TraceInfo info = read(Trace{.methods = {{4, "java/lang/String\tlength\t()I\tS.java\t7"},
                                                {8, "T$$Lambda/0x1f\trun\t()V\t"}}}
                                  .encode());
  EXPECT_EQ(info.method(4), (Frame{"java.lang.String", "length", "()I", "S.java", 7}));
  EXPECT_EQ(info.method(8).class_name, "T$$Lambda/0x1f");
  EXPECT_EQ(info.method(12).label(), "<unknown>.0xc");
}

TEST_F(TraceReader, TakesAStreamingSummaryFromTheSideFile) {
  std::string bytes = Trace{{enter(kA, 1)}}.encode(Layout::kStreaming3);
  bytes.resize(bytes.find("*version") - 7);
  sandbox_.write("t.trace.sec", "*version\n3\npid=77\n*threads\n*methods\n*end\n");
  const TraceInfo info = read(bytes);
  EXPECT_EQ(info.key("pid"), "77");
  EXPECT_FALSE(info.truncated);
}

TEST_F(TraceReader, BlanksAfterAWholeTraceChangeNothing) {
  Random random(4);
  const Trace trace{random_calls(random, 50)};
  for (const Layout layout : kLayouts) {
    for (const std::string& blanks : {"\n"s, "\r\n"s, " \n\n"s, std::string(40, '\n')}) {
      EXPECT_THAT(read(trace.encode(layout) + blanks).warnings, IsEmpty());
      EXPECT_EQ(described(events_), described(trace.events, has_two_clocks(layout)));
    }
  }
}

TEST_F(TraceReader, ALastRecordMayEndInBytesThatLookBlank) {
  const Trace trace{{enter(kA, 1), leave(kA, 0x0A0D200A)}};
  EXPECT_THAT(read(trace.encode(Layout::k2) + "\n").warnings, IsEmpty());
  EXPECT_EQ(described(events_), described(trace.events, /*two_clocks=*/false));
}

constexpr std::array kAllPackets = {Packets::kAndroid15Plain, Packets::kAndroid15,
                                    Packets::kAndroid15Qpr, Packets::kAndroid16, Packets::kCounter};

// In versions 4 and 5, a method's id is its address.
Trace with_addresses(std::vector<TraceEvent> events, Packets packets) {
  constexpr uint64_t kBase = 0x70'1234'5600;
  Trace trace{.events = std::move(events), .methods = {}, .packets = packets};
  for (TraceEvent& event : trace.events) event.method += kBase;
  for (const auto& [id, fields] : Trace().methods) trace.methods[kBase + id] = fields;
  return trace;
}

TEST_F(TraceReader, EveryReleasesPacketsGiveBackTheirEvents) {
  Random random(5);
  std::vector<TraceEvent> events = random_calls(random, 3000);
  // Android 15.0 cannot state the length of so long a packet. Many of its bytes are 0, 1 or 2.
  for (uint64_t time = 0; time < 40'000; ++time) {
    events.push_back(enter(kB, time / 2, 4));
    events.push_back(leave(kB, time / 2, 4));
  }
  events.push_back(enter(kC, 9, 5));
  for (const Packets packets : kAllPackets) {
    for (const Layout layout : {Layout::k4, Layout::k5}) {
      SCOPED_TRACE(fmt::format("{} {}", static_cast<int>(packets), static_cast<int>(layout)));
      const Trace trace = with_addresses(events, packets);
      const TraceInfo info = read(trace.encode(layout) + "\n");
      EXPECT_TRUE(described(events_) == described(trace.events, has_two_clocks(layout)));
      EXPECT_THAT(info.warnings, IsEmpty());
      EXPECT_EQ(info.start_nanos, 7'000'000'000);
      EXPECT_EQ(info.method(trace.events.back().method).label(), "p.U.<init>");
    }
  }
}

TEST_F(TraceReader, PacketsCutAnywhereGiveRightEventsOrAreRefusedByName) {
  Random random(6);
  std::vector<TraceEvent> events = {enter(kA, 0, 4), leave(kA, 0, 4), enter(kA, 1, 4)};
  std::ranges::copy(random_calls(random, 12), std::back_inserter(events));
  for (const Packets packets : {Packets::kAndroid15, Packets::kAndroid15Qpr, Packets::kCounter}) {
    const Trace trace = with_addresses(events, packets);
    const std::string bytes = trace.encode(Layout::k4);
    const std::vector<std::string> all = described(trace.events, /*two_clocks=*/false);
    for (size_t size = 32; size < bytes.size(); ++size) {
      SCOPED_TRACE(fmt::format("packets {}, size {}", static_cast<int>(packets), size));
      ASSERT_THAT(read(bytes.substr(0, size)).warnings, ElementsAre(HasSubstr("truncated")));
      ASSERT_EQ(described(events_), std::vector(all.begin(), all.begin() + events_.size()));
    }
    EXPECT_EQ(events_.size(), all.size());
  }
  const std::string vague =
      with_addresses({enter(kA, 0), leave(kA, 50)}, Packets::kAndroid15Qpr).encode(Layout::k4);
  EXPECT_THAT(refusal(vague.substr(0, vague.find("*version"))),
              HasSubstr("do not tell Android 15's microseconds from Android 16's nanoseconds"));
}

TEST_F(TraceReader, MicrosecondsInPacketsWrapAndStepBackIn32Bits) {
  constexpr uint64_t kWrap = uint64_t{1} << 32;
  for (const Packets packets : {Packets::kAndroid15, Packets::kAndroid15Qpr}) {
    const Trace trace = with_addresses({enter(kA, kWrap - 5), leave(kA, kWrap + 9),
                                        enter(kA, 70, 2), leave(kA, 3, 2), enter(kA, kWrap + 11)},
                                       packets);
    read(trace.encode(Layout::k4));
    EXPECT_EQ(described(events_), described(trace.events, /*two_clocks=*/false));
  }
}

TEST_F(TraceReader, TheRestOfASplitBlockGoesOnFromItsFirstPart) {
  const Trace trace = with_addresses({enter(kA, 10), leave(kA, 30)}, Packets::kAndroid16);
  const std::string whole = trace.encode(Layout::k4);
  // The exit takes one byte for its method and three for its time.
  const size_t exit = whole.find("*version") - 3 - 4;
  const size_t packet = whole.rfind("\2" + bytes_of<4>(1) + bytes_of<3>(2));
  const std::string entry = whole.substr(packet + 12, exit - packet - 12);
  const std::string start = "\2" + bytes_of<4>(1);
  read(whole.substr(0, packet) + start + bytes_of<3>(1) + bytes_of<4>(entry.size()) + entry +
       start + bytes_of<3>(2) + bytes_of<4>(4) + whole.substr(exit));
  EXPECT_EQ(described(events_), described(trace.events, /*two_clocks=*/false));
}

TEST_F(TraceReader, AnExitWithNoEntryAndNoMethodIsNamedSo) {
  const Trace trace = with_addresses({leave(kB, 5)}, Packets::kCounter);
  const TraceInfo info = read(trace.encode(Layout::k5));
  EXPECT_EQ(info.method(events_.at(0).method).label(), "<unknown>.<entered-earlier>");
}

TEST_F(TraceReader, OtherPacketsAreRefusedByName) {
  const std::string header = Trace{}.encode(Layout::k4).substr(0, 32);
  const std::string line = "p.T\ta\t()V\tT.java\n";
  EXPECT_THAT(refusal(header + '\1' + bytes_of<4>(1) + bytes_of<2>(line.size()) + line),
              HasSubstr("byte 32: it has Android 14's layout"));
  EXPECT_THAT(refusal(header + '\2' + bytes_of<4>(1) + bytes_of<8>(0x7012345678) + bytes_of<6>(9)),
              HasSubstr("byte 32: a packet's events fit no known layout"));

  const Trace counted = with_addresses({enter(kA, 1), enter(kB, 2)}, Packets::kCounter);
  const std::string bytes = counted.encode(Layout::k4);
  EXPECT_THAT(refusal(std::string(bytes).replace(22, 8, 8, '\0')),
              HasSubstr("without a frequency"));
  EXPECT_THAT(refusal(std::string(bytes).replace(14, 16, 16, '\0')), HasSubstr("names no counter"));
  EXPECT_THAT(refusal(std::string(bytes).replace(22, 8, bytes_of<8>(1'000'000))),
              HasSubstr("fit no known layout"));
}

TEST_F(TraceReader, DamageIsRefusedWithItsPlace) {
  const std::string plain = Trace{{enter(kA, 1)}}.encode();
  const auto changed = [](std::string bytes, size_t at, char value) {
    bytes[at] = value;
    return bytes;
  };
  const size_t header = plain.find("SLOW");
  EXPECT_THAT(refusal(changed(plain, header + 4, 9)), HasSubstr("its version, 0x9, is unknown"));
  EXPECT_THAT(refusal(changed(plain, header + 16, 4)), HasSubstr("4 bytes is too small"));
  EXPECT_THAT(refusal(changed(plain, header + 34, 3)),
              HasSubstr(fmt::format("t.trace: byte {}: a record has no valid", header + 32)));
  EXPECT_THAT(refusal(changed(plain, plain.find("\tmain"), ' ')),
              HasSubstr("line 6: expected a thread's id"));
  EXPECT_THAT(refusal(plain.substr(header)), HasSubstr("needs a text part"));
  EXPECT_THAT(refusal(plain.substr(0, 30)), HasSubstr("cut short in its text part"));
  EXPECT_THAT(refusal(changed(Trace{}.encode(Layout::kStreaming3), 34, 8)),
              HasSubstr("byte 32: unknown opcode 8"));
  EXPECT_THAT(refusal(Trace{.keys = "deopt=soon\n"}.encode()),
              HasSubstr("line 3: expected a time"));
  EXPECT_THAT(refusal("*version\n" + std::string(InputFile::kWindow, 'x')),
              HasSubstr("over the limit of 256 KiB"));
}

TEST_F(TraceReader, OtherFilesAreNamed) {
  using namespace std::string_view_literals;
  EXPECT_THAT(refusal(""), HasSubstr("it is empty"));
  EXPECT_THAT(refusal("SIMPLEPERF\1"), HasSubstr("simpleperf"));
  EXPECT_THAT(refusal("\n\x9A\1\x50"), HasSubstr("Perfetto"));
  EXPECT_THAT(refusal("JAVA PROFILE 1.0.2\0"sv), HasSubstr("heap dump"));
  EXPECT_THAT(refusal("*version\r\n3\r\n"), HasSubstr("copied as text"));
  EXPECT_THAT(refusal("hello\x1b\n"), HasSubstr("starts with \"hello\\u001b\""));
}

}  // namespace
}  // namespace deoptcheck::profile::sample
