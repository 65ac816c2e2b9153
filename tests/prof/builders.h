#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <ctime>
#include <map>
#include <string>
#include <vector>

// Writers of the formats that `deoptcheck prof` reads. They share no code with the readers.
namespace deoptcheck::test {

template <typename... Values>
std::string pack(const Values&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

inline std::string words(const std::vector<uint64_t>& values) {
  std::string bytes;
  for (const uint64_t value : values) bytes += pack(value);
  return bytes;
}

inline std::string padded(const std::string& text) {
  return text + std::string(8 - text.size() % 8, '\0');
}

inline std::string perf_record(uint32_t type, uint16_t misc, const std::string& body) {
  return pack(type, misc, static_cast<uint16_t>(8 + body.size())) + body;
}

class RecordingBuilder {
 public:
  static constexpr uint64_t kUsualFields = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;

  uint64_t fields = kUsualFields;
  bool monotonic = true;
  uint64_t counters = 1;
  // What the next record is given.
  uint32_t pid = 100;
  uint32_t tid = 100;
  uint64_t counter = 0;
  uint16_t mode = PERF_RECORD_MISC_USER;

  std::string records;
  std::map<int, std::string> features;

  RecordingBuilder& sample(uint64_t time, uint64_t ip, const std::vector<uint64_t>& chain = {}) {
    records += perf_record(PERF_RECORD_SAMPLE, mode,
                           field(PERF_SAMPLE_IDENTIFIER, id()) + field(PERF_SAMPLE_IP, ip) +
                               task_and_time(time) + field(PERF_SAMPLE_ADDR, 1) + ids_and_cpu() +
                               field(PERF_SAMPLE_PERIOD, 2) +
                               when(PERF_SAMPLE_READ, words({2, 7, 11, 12, 21, 22})) +
                               when(PERF_SAMPLE_CALLCHAIN, words({chain.size()}) + words(chain)) +
                               when(PERF_SAMPLE_RAW, pack(4U, 0U)));
    return *this;
  }

  RecordingBuilder& samples(int count, uint64_t time, uint64_t ip) {
    for (int i = 0; i < count; ++i) sample(time, ip);
    return *this;
  }

  RecordingBuilder& map(uint64_t time, const std::string& file, uint64_t start = 0x7000000,
                        uint64_t size = 0x1000, uint64_t offset = 0, uint32_t protection = 5) {
    return add(PERF_RECORD_MMAP2, mode, time,
               pack(pid, tid) + words({start, size, offset, 0, 0, 0}) + pack(protection, 2U) +
                   padded(file));
  }

  RecordingBuilder& name(uint64_t time, const std::string& text, bool by_exec = false) {
    return add(PERF_RECORD_COMM, by_exec ? PERF_RECORD_MISC_COMM_EXEC : 0, time,
               pack(pid, tid) + padded(text));
  }

  RecordingBuilder& fork(uint64_t time, uint32_t child) {
    return add(PERF_RECORD_FORK, 0, time, pack(child, pid, child, tid, time));
  }

  RecordingBuilder& end_round() {
    records += perf_record(68, 0, "");
    return *this;
  }

  RecordingBuilder& add(uint32_t type, uint16_t misc, uint64_t time, const std::string& body) {
    records += perf_record(
        type, misc,
        body + task_and_time(time) + ids_and_cpu() + field(PERF_SAMPLE_IDENTIFIER, id()));
    return *this;
  }

  void build_id(const std::string& file, std::string bytes) {
    bytes.resize(24);
    features[2] += perf_record(0, PERF_RECORD_MISC_USER, pack(-1) + bytes + padded(file));
  }

  std::string as_file() const {
    const uint64_t entry_size = sizeof(perf_event_attr) + 16;
    const uint64_t ids_at = 104;
    const uint64_t entries_at = ids_at + 8 * counters;
    const uint64_t data_at = entries_at + entry_size * counters;
    std::string ids;
    std::string entries;
    for (uint64_t i = 0; i < counters; ++i) {
      ids += words({kFirstId + i});
      entries += attribute(i) + words({ids_at + 8 * i, 8});
    }
    std::vector<uint64_t> present(4);
    std::string descriptors;
    std::string sections;
    for (const auto& [number, content] : features) {
      present[number / 64] |= uint64_t{1} << number % 64;
      descriptors += words(
          {data_at + records.size() + 16 * features.size() + sections.size(), content.size()});
      sections += content;
    }
    return "PERFILE2" +
           words({104, entry_size, entries_at, entries.size(), data_at, records.size(), 0, 0}) +
           words(present) + ids + entries + records + descriptors + sections;
  }

  std::string as_pipe() const {
    std::string bytes = "PERFILE2" + words({16});
    for (uint64_t i = 0; i < counters; ++i) {
      bytes += perf_record(64, 0, attribute(i) + words({kFirstId + i}));
    }
    return bytes + records;
  }

 private:
  static constexpr uint64_t kFirstId = 500;

  uint64_t id() const { return kFirstId + counter; }
  std::string when(uint64_t bit, const std::string& bytes) const {
    return (fields & bit) != 0 ? bytes : "";
  }
  std::string field(uint64_t bit, uint64_t value) const { return when(bit, pack(value)); }
  std::string task_and_time(uint64_t time) const {
    return when(PERF_SAMPLE_TID, pack(pid, tid)) + field(PERF_SAMPLE_TIME, time);
  }
  std::string ids_and_cpu() const {
    return field(PERF_SAMPLE_ID, id()) + field(PERF_SAMPLE_STREAM_ID, 3) +
           field(PERF_SAMPLE_CPU, 1);
  }

  // The first counter is cpu-clock, and the second cycles.
  std::string attribute(uint64_t index) const {
    perf_event_attr attribute{};
    attribute.size = sizeof attribute;
    attribute.type = index == 0 ? PERF_TYPE_SOFTWARE : PERF_TYPE_HARDWARE;
    attribute.sample_type = fields;
    attribute.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_ID;
    attribute.sample_id_all = 1;
    attribute.use_clockid = monotonic ? 1 : 0;
    attribute.clockid = CLOCK_MONOTONIC;
    return pack(attribute);
  }
};

// Lets the compiler pad the records, as V8 does.
template <typename Pointer = uint64_t>
struct V8LogBuilder {
  std::string bytes;

  explicit V8LogBuilder(const std::string& architecture = "x64") : bytes(architecture + '\0') {}

  V8LogBuilder& create(const std::string& name, Pointer address,
                       const std::string& code = std::string(16, '\x90')) {
    struct {
      int32_t name_size;
      Pointer address;
      int32_t code_size;
    } record;
    // V8 leaves whatever was on its stack in the padding.
    std::fill_n(reinterpret_cast<char*>(&record), sizeof record, '\xEE');
    record.name_size = name.size();
    record.address = address;
    record.code_size = code.size();
    return append('C' + pack(record) + name + code);
  }
  V8LogBuilder& move(Pointer from, Pointer to) { return append('M' + pack(from, to)); }
  V8LogBuilder& remove(Pointer address) { return append('D' + pack(address)); }
  V8LogBuilder& position(Pointer address, Pointer at) { return append('P' + pack(address, at)); }
  V8LogBuilder& gc() { return append("G"); }

  V8LogBuilder& append(const std::string& record) {
    bytes += record;
    return *this;
  }
};

struct JitdumpBuilder {
  std::string bytes;

  explicit JitdumpBuilder(uint32_t pid = 100, uint32_t elf_machine = 62)
      : bytes(pack(0x4A695444U, 1U, 40U, elf_machine, 0U, pid) + words({0, 0})) {}

  JitdumpBuilder& load(uint64_t time, const std::string& name, uint64_t address,
                       const std::string& code = std::string(16, '\x90')) {
    return add(0, time, words({0, address, address, code.size(), 0}) + name + '\0' + code);
  }
  JitdumpBuilder& move(uint64_t time, uint64_t from, uint64_t to) {
    return add(1, time, words({0, to, from, to, 16, 0}));
  }
  JitdumpBuilder& add(uint32_t type, uint64_t time, const std::string& body) {
    bytes += pack(type, static_cast<uint32_t>(16 + body.size()), time) + body;
    return *this;
  }
};

}  // namespace deoptcheck::test
