#pragma once

#include <semaphore.h>

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "profile/trace/trace_writer.h"

namespace deoptcheck::shim {

// Writes a streaming trace. Each traced thread fills a ring, and a thread that the VM does not
// know empties them.
class TraceStream {
 public:
  struct Ring {
    profile::TraceThread thread;
    std::unique_ptr<profile::TraceRecord[]> records;
    std::atomic<bool> retired{false};  // set after the last record; the ring is then freed
    std::atomic<size_t> appended{0};
    alignas(64) std::atomic<size_t> written{0};
  };

  // The descriptor stays the caller's.
  TraceStream(int fd, const profile::TraceSummary& summary, size_t ring_records);
  ~TraceStream();
  TraceStream(const TraceStream&) = delete;
  TraceStream& operator=(const TraceStream&) = delete;

  Ring* add_thread(const profile::TraceThread& thread);

  // Waits while the ring is full: a slow disk slows the program, and loses nothing.
  void append(Ring& ring, const profile::TraceRecord& record) {
    const size_t at = ring.appended.load(std::memory_order_relaxed);
    if ((at & (ring_records_ / 2 - 1)) == 0) make_room(ring, at);
    ring.records[at & (ring_records_ - 1)] = record;
    ring.appended.store(at + 1, std::memory_order_release);
  }

  // Call it once nothing appends any more. Returns the errno of the first failed write, or 0.
  int finish(const profile::TraceSummary& summary);

 private:
  void make_room(const Ring& ring, size_t appended);
  void stop_writer();
  void write_until_stopped();
  void drain_rings();
  void encode(std::span<const profile::TraceRecord> records);
  void flush();

  const int fd_;
  const profile::RecordClocks clocks_;
  const size_t ring_records_;  // a power of two
  sem_t work_{};
  std::atomic<bool> stopping_{false};
  std::mutex new_rings_mutex_;
  std::list<Ring> new_rings_;

  // The writer's own.
  alignas(64) std::list<Ring> rings_;
  std::vector<bool> defined_methods_;
  std::string bytes_;
  uint64_t record_count_ = 0;
  int error_ = 0;
  std::thread writer_;
};

}  // namespace deoptcheck::shim
