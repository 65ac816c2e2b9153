#include "profile/perf/recording_reader.h"

#include <zstd.h>

#include <algorithm>

#include "prof/helpers.h"
#include "support/random.h"

namespace deoptcheck::test {
namespace {

namespace perf = profile::perf;

std::vector<perf::Event> events_in(const std::string& bytes) {
  std::vector<perf::Event> events;
  perf::RecordingReader(InputFile("perf.data", bytes)).read([&](const perf::Event& event) {
    events.push_back(event);
  });
  return events;
}

std::string recording_error(const std::string& bytes) {
  return error_of([&] { events_in(bytes); });
}

std::string as_compressed_records(const std::string& records, size_t piece_size) {
  std::string packed(ZSTD_compressBound(records.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), records.data(), records.size(), 1));
  std::string pieces;
  for (size_t at = 0; at < packed.size(); at += piece_size) {
    pieces += perf_record(81, 0, packed.substr(at, piece_size));
  }
  return pieces;
}

TEST(RecordingReader, FindsEveryFieldInAnyLayoutAndContainer) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    RecordingBuilder recording;
    recording.fields |=
        random.next() & (PERF_SAMPLE_ADDR | PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN |
                         PERF_SAMPLE_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD |
                         PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_RAW | PERF_SAMPLE_IDENTIFIER);
    const bool has_ids = (recording.fields & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER)) != 0;
    recording.counters = has_ids ? 2 : 1;
    recording.counter = recording.counters - 1;
    recording.tid = 101;
    recording.sample(20, 0x1234, {PERF_CONTEXT_USER, 0x1234, 0x5679});
    recording.add(55, 0, 15, words({1, 2, 3}));  // of no known type
    recording.map(10, "/lib/a b.so", 0x1000, 0x2000, 0x3000);
    if (random.below(2) == 0) {
      recording.records = as_compressed_records(recording.records, 1 + random.below(40));
    }

    const auto events = events_in(random.below(2) == 0 ? recording.as_file() : recording.as_pipe());
    ASSERT_EQ(events.size(), 2U);
    const auto& mapping = std::get<perf::Mapping>(events[0].what);
    EXPECT_EQ(std::tie(events[0].time, mapping.file, mapping.start, mapping.file_offset),
              std::tuple(10U, "/lib/a b.so", 0x1000U, 0x3000U));
    const auto& sample = std::get<perf::Sample>(events[1].what);
    EXPECT_EQ(std::tie(events[1].time, sample.address.value, sample.tid, sample.counter),
              std::tuple(20U, 0x1234U, 101U, recording.counter));
    std::vector<perf::CodeAddress> callers;
    if ((recording.fields & PERF_SAMPLE_CALLCHAIN) != 0) callers.push_back({0x5678});
    EXPECT_EQ(sample.callers, callers);
  }
}

TEST(RecordingReader, OrdersTheBuffersOfSeveralCpusByTime) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    RecordingBuilder recording;
    std::vector<std::vector<uint64_t>> buffers(4);
    uint64_t now = 0;
    const auto drain = [&](std::vector<uint64_t>& buffer) {
      for (const uint64_t time : buffer) recording.sample(time, time);
      buffer.clear();
    };
    for (int round = 0; round < 10; ++round, recording.end_round()) {
      for (auto& drained : buffers) {
        for (uint64_t n = random.below(12); n > 0; --n) buffers[random.below(4)].push_back(++now);
        drain(drained);
      }
    }
    for (auto& buffer : buffers) drain(buffer);

    const auto events = events_in(recording.as_file());
    EXPECT_EQ(events.size(), now) << seed;
    EXPECT_TRUE(std::ranges::is_sorted(events, {}, &perf::Event::time)) << seed;
  }
}

TEST(RecordingReader, ChainsCrossFromTheKernelToTheInterruptedInstruction) {
  RecordingBuilder recording;
  recording.fields |= PERF_SAMPLE_CALLCHAIN;
  recording.mode = PERF_RECORD_MISC_KERNEL;
  recording.sample(1, 0xF00, {PERF_CONTEXT_KERNEL, 0xF00, 0xE01, PERF_CONTEXT_USER, 0x100, 0x201});
  EXPECT_EQ(std::get<perf::Sample>(events_in(recording.as_file()).at(0).what).callers,
            (std::vector<perf::CodeAddress>{{0xE00, true}, {0x100, false}, {0x200, false}}));
}

TEST(RecordingReader, SkipsTracingDataInsideOrAfterItsRecord) {
  RecordingBuilder recording;
  recording.records = perf_record(66, 0, pack(16U, 0U)) + std::string(16, '\0') +
                      perf_record(66, 0, pack(20U) + std::string(20, '\0'));
  EXPECT_EQ(events_in(recording.sample(1, 1).as_pipe()).size(), 1U);
}

TEST(RecordingReader, EveryProperPrefixIsCalledTruncated) {
  RecordingBuilder recording;
  recording.map(1, "/a").sample(2, 3).build_id("/a", "id");
  const std::string whole = recording.as_file();
  for (size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT(recording_error(whole.substr(0, size)), HasSubstr("perf.data: truncated")) << size;
  }
}

TEST(RecordingReader, NamesWhatIsWrongWithAFile) {
  EXPECT_EQ(recording_error(""), "perf.data: the file is empty; expected a perf recording");
  EXPECT_EQ(recording_error("hello"), "perf.data: not a perf recording");
  EXPECT_THAT(recording_error(JitdumpBuilder().bytes), HasSubstr("it is a jitdump"));
  EXPECT_THAT(recording_error("2ELIFREP"), HasSubstr("big-endian"));
  EXPECT_THAT(recording_error(RecordingBuilder().as_file()), HasSubstr("recorder was killed"));

  RecordingBuilder recording;
  recording.records = words({9});
  EXPECT_THAT(recording_error(recording.as_file()), HasSubstr("shorter than its header"));
  recording.records = perf_record(PERF_RECORD_SAMPLE, 0, words({1}));
  EXPECT_THAT(recording_error(recording.as_file()), HasSubstr("damaged at byte"));
  recording.records = perf_record(81, 0, "not zstd");
  EXPECT_THAT(recording_error(recording.as_file()), HasSubstr("cannot decompress"));
}

TEST(RecordingReader, RefusesADecompressionBomb) {
  RecordingBuilder recording;
  recording.records = as_compressed_records(std::string(32 * kMiB, '\x7F'), 60000);
  EXPECT_THAT(recording_error(recording.as_file()), HasSubstr("grow more than 2000 times"));
}

}  // namespace
}  // namespace deoptcheck::test
