#include "profile/perf/record_decoder.h"

#include <ctime>

namespace deoptcheck::profile::perf {
namespace {

constexpr uint64_t kWord = sizeof(uint64_t);

// The bytes taken by those of the one-word `fields` that are present.
uint64_t size_of_fields(uint64_t present, uint64_t fields) {
  return kWord * std::popcount(present & fields);
}

bool is_kernel_mode(uint16_t misc) {
  const uint16_t mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
  return mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_GUEST_KERNEL ||
         mode == PERF_RECORD_MISC_HYPERVISOR;
}

std::string default_counter_name(const perf_event_attr& attribute) {
  const uint64_t config = attribute.config;
  if (attribute.type == PERF_TYPE_HARDWARE && config == PERF_COUNT_HW_CPU_CYCLES) return "cycles";
  if (attribute.type == PERF_TYPE_SOFTWARE && config == PERF_COUNT_SW_CPU_CLOCK) return "cpu-clock";
  return fmt::format("event-{}-{}", attribute.type, config);
}

void skip_counter_values(uint64_t format, Cursor& body) {
  constexpr uint64_t kFormatLost = 1 << 4;
  const uint64_t values = (format & PERF_FORMAT_GROUP) != 0 ? body.u64() : 1;
  body.skip(
      size_of_fields(format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  body.array(values, kWord + size_of_fields(format, PERF_FORMAT_ID | kFormatLost));
}

// A chain has a marker at each change of mode. The first address after one is where that mode was
// interrupted; the others are return addresses, which may lie just past their function's end.
void read_callers(Cursor& body, Sample& sample) {
  Cursor chain = body.array(body.u64(), kWord);
  sample.callers.reserve(chain.rest().size() / kWord);
  bool in_kernel = sample.address.in_kernel;
  bool interrupted = true;
  bool innermost = true;
  while (!chain.at_end()) {
    const uint64_t entry = chain.u64();
    if (entry >= static_cast<uint64_t>(PERF_CONTEXT_MAX)) {
      in_kernel = entry != static_cast<uint64_t>(PERF_CONTEXT_USER);
      interrupted = true;
      continue;
    }
    const bool repeats_sample = innermost && in_kernel == sample.address.in_kernel && interrupted;
    if (!repeats_sample && entry != 0) {
      sample.callers.push_back({interrupted ? entry : entry - 1, in_kernel});
    }
    interrupted = innermost = false;
  }
}

Mapping decode_mapping(const perf_event_header& header, Cursor body) {
  constexpr uint16_t kHasBuildId = 1 << 14;
  constexpr uint32_t kSimpleperfJitProtection = 0x4000;
  Mapping mapping{.pid = body.u32()};
  if (is_kernel_mode(header.misc)) mapping.pid = kKernelPid;
  body.skip(sizeof(uint32_t));  // tid
  mapping.start = body.u64();
  mapping.size = body.u64();
  mapping.file_offset = body.u64();
  if (header.type == PERF_RECORD_MMAP2) {
    Cursor identity = body.part(24);
    if ((header.misc & kHasBuildId) != 0) {
      const uint8_t size = identity.u8();
      identity.skip(3);
      mapping.build_id = format_build_id(identity.bytes(size));
    }
    mapping.is_jit_symbol_file = (body.u32() & kSimpleperfJitProtection) != 0;
    body.skip(sizeof(uint32_t));  // flags
  }
  mapping.file = body.c_string();
  return mapping;
}

}  // namespace

void RecordDecoder::add_counter(Cursor attribute, Cursor ids) {
  if (metadata_.counters.size() == kMaxCounters) {
    attribute.fail(fmt::format("more than {} events", kMaxCounters));
  }
  const std::string_view bytes = attribute.rest();
  if (bytes.size() < PERF_ATTR_SIZE_VER0) attribute.fail("an event's description is too short");
  perf_event_attr fields{};
  std::memcpy(&fields, bytes.data(), std::min(bytes.size(), sizeof fields));
  metadata_.counters.push_back({
      .name = default_counter_name(fields),
      .sample_type = fields.sample_type,
      .read_format = fields.read_format,
      .identifies_every_record = fields.sample_id_all != 0,
      .uses_monotonic_clock = fields.use_clockid != 0 && fields.clockid == CLOCK_MONOTONIC,
  });
  while (!ids.at_end()) add_id(ids.u64(), metadata_.counters.size() - 1);
}

void RecordDecoder::add_id(uint64_t id, uint64_t counter) {
  if (counter < metadata_.counters.size()) counters_by_id_[id] = counter;
}

// Records that perf makes up itself have the id 0, and the first counter's layout.
uint32_t RecordDecoder::counter_with_id(uint64_t id) const {
  const auto found = counters_by_id_.find(id);
  return found == counters_by_id_.end() ? 0 : found->second;
}

// Every counter of a recording keeps the id in the same place, so the first one's layout finds it.
uint32_t RecordDecoder::counter_of_sample(Cursor body) const {
  if (metadata_.counters.size() == 1) return 0;
  const uint64_t type = metadata_.counters[0].sample_type;
  if ((type & PERF_SAMPLE_IDENTIFIER) != 0) return counter_with_id(body.u64());
  if ((type & PERF_SAMPLE_ID) == 0) return 0;
  body.skip(
      size_of_fields(type, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR));
  return counter_with_id(body.u64());
}

uint64_t RecordDecoder::time_at_end(Cursor body) const {
  const auto word_before = [&](uint64_t tail) {
    Cursor at = body;
    if (tail + kWord > at.rest().size()) at.fail("a record has no room for its time");
    at.skip(at.rest().size() - tail - kWord);
    return at.u64();
  };
  const Counter* counter = metadata_.counters.data();
  if (!counter->identifies_every_record) return 0;
  if ((counter->sample_type & PERF_SAMPLE_IDENTIFIER) != 0) {
    counter = &metadata_.counters[counter_with_id(word_before(0))];
  }
  if ((counter->sample_type & PERF_SAMPLE_TIME) == 0) return 0;
  return word_before(size_of_fields(counter->sample_type, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                                              PERF_SAMPLE_CPU |
                                                              PERF_SAMPLE_IDENTIFIER));
}

Event RecordDecoder::decode_sample(uint16_t misc, Cursor body) const {
  Sample sample{.counter = counter_of_sample(body)};
  const Counter& counter = metadata_.counters[sample.counter];
  const auto has = [&](uint64_t field) { return (counter.sample_type & field) != 0; };
  if (has(PERF_SAMPLE_IDENTIFIER)) body.skip(kWord);
  sample.address = {has(PERF_SAMPLE_IP) ? body.u64() : 0, is_kernel_mode(misc)};
  if (has(PERF_SAMPLE_TID)) {
    sample.pid = body.u32();
    sample.tid = body.u32();
  }
  const uint64_t time = has(PERF_SAMPLE_TIME) ? body.u64() : 0;
  body.skip(size_of_fields(counter.sample_type, PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
                                                    PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                                    PERF_SAMPLE_PERIOD));
  if (has(PERF_SAMPLE_READ)) skip_counter_values(counter.read_format, body);
  if (has(PERF_SAMPLE_CALLCHAIN)) read_callers(body, sample);
  return {time, std::move(sample)};
}

std::optional<Event> RecordDecoder::decode(const perf_event_header& header, Cursor body) const {
  if (metadata_.counters.empty()) body.fail("a record comes before any event's description");
  switch (header.type) {
    case PERF_RECORD_SAMPLE:
      return decode_sample(header.misc, body);
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      return Event{time_at_end(body), decode_mapping(header, body)};
    case PERF_RECORD_COMM:
      return Event{time_at_end(body),
                   ThreadName{body.u32(), body.u32(), std::string(body.c_string()),
                              (header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0}};
    case PERF_RECORD_FORK:
      return Event{time_at_end(body), Fork{body.u32(), body.u32(), body.u32(), body.u32()}};
    case PERF_RECORD_LOST:
      body.skip(kWord);  // id
      metadata_.lost_samples += body.u64();
      return {};
    default:
      return {};
  }
}

}  // namespace deoptcheck::profile::perf
