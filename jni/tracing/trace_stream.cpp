#include "jni/tracing/trace_stream.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <chrono>

#include "jni/base/clocks.h"
#include "jni/tracing/tracing.h"
#include "support/fd.h"

namespace deoptcheck::shim {

TraceStream::TraceStream(int fd, const profile::TraceSummary& summary, size_t ring_records)
    : fd_(fd),
      clocks_(summary.clocks),
      ring_records_(std::bit_floor(std::clamp<size_t>(ring_records, 64, 65536))),
      bytes_(profile::encode_stream_header(summary)) {
  ::sem_init(&work_, 0, 0);
  writer_ = std::thread([this] { write_until_stopped(); });
}

TraceStream::~TraceStream() {
  stop_writer();
  ::sem_destroy(&work_);
}

TraceStream::Ring* TraceStream::add_thread(const profile::TraceThread& thread) {
  auto records = std::make_unique_for_overwrite<profile::TraceRecord[]>(ring_records_);
  const std::lock_guard lock(new_rings_mutex_);
  Ring& ring = new_rings_.emplace_back();
  ring.thread = thread;
  ring.records = std::move(records);
  return &ring;
}

int TraceStream::finish(const profile::TraceSummary& summary) {
  stop_writer();
  drain_rings();
  bytes_ = profile::encode_stream_end(summary, record_count_);
  flush();
  return error_;
}

// Hands over the half that was just filled, and waits until the other is free.
void TraceStream::make_room(const Ring& ring, size_t appended) {
  if (appended == 0) return;
  ::sem_post(&work_);
  while (appended - ring.written.load(std::memory_order_acquire) > ring_records_ / 2) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

void TraceStream::stop_writer() {
  if (!writer_.joinable()) return;
  stopping_ = true;
  ::sem_post(&work_);
  writer_.join();
}

void TraceStream::write_until_stopped() {
  // About as much as a killed process loses.
  constexpr int64_t kPeriodNanos = 100'000'000;
  while (!stopping_) {
    drain_rings();
    const int64_t due = clock_nanos(CLOCK_REALTIME) + kPeriodNanos;
    const timespec deadline{static_cast<time_t>(due / 1'000'000'000),
                            static_cast<long>(due % 1'000'000'000)};
    ::sem_timedwait(&work_, &deadline);
  }
}

void TraceStream::drain_rings() {
  {
    const std::lock_guard lock(new_rings_mutex_);
    for (const Ring& ring : new_rings_) bytes_ += profile::encode_stream_definition(ring.thread);
    rings_.splice(rings_.end(), new_rings_);
  }
  for (auto ring = rings_.begin(); ring != rings_.end();) {
    const bool retired = ring->retired;
    const size_t end = ring->appended.load(std::memory_order_acquire);
    for (size_t at = ring->written; at != end; ring->written = at) {
      const size_t offset = at & (ring_records_ - 1);
      const size_t count = std::min(end - at, ring_records_ - offset);
      encode({&ring->records[offset], count});
      at += count;
    }
    ring = retired ? rings_.erase(ring) : std::next(ring);
  }
  flush();
}

void TraceStream::encode(std::span<const profile::TraceRecord> records) {
  for (const profile::TraceRecord& record : records) {
    if (record.method >= defined_methods_.size()) defined_methods_.resize(record.method + 1024);
    if (defined_methods_[record.method]) continue;
    defined_methods_[record.method] = true;
    bytes_ += profile::encode_stream_definition(trace_method(record.method));
  }
  profile::append_records(bytes_, clocks_, records);
  record_count_ += records.size();
  if (bytes_.size() >= size_t{1} << 20) flush();
}

// Nothing follows a failed write, so the file is cut short but never has a hole.
void TraceStream::flush() {
  if (error_ == 0 && !write_all(fd_, bytes_)) error_ = errno;
  bytes_.clear();
}

}  // namespace deoptcheck::shim
