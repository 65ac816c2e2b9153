// Writes a seeded trace for bench/trace-show to standard output.
// Usage: trace-show-input RECORDS METHODS DEPTH
#include <array>
#include <string>

#include "profile/trace/trace_writer.h"
#include "support/fd.h"
#include "support/random.h"

namespace deoptcheck::profile {
namespace {

constexpr uint16_t kThreads = 4;
constexpr uint64_t kCalleesOfEachMethod = 6;
constexpr uint64_t kMeanRunOfOneThread = 500;

// A walk through a random call graph, whose stacks average about half of `max_depth`.
std::vector<TraceRecord> walk(size_t count, uint32_t methods, size_t max_depth) {
  Random random(1);
  std::array<std::vector<uint32_t>, kThreads> stacks;
  std::array<uint32_t, kThreads> cpu_times{};
  std::vector<TraceRecord> records(count);
  uint16_t thread = 0;
  uint32_t wall_time = 0;
  for (TraceRecord& record : records) {
    if (random.below(kMeanRunOfOneThread) == 0) thread = random.below(kThreads);
    std::vector<uint32_t>& stack = stacks[thread];
    const bool enters = random.below(max_depth) >= stack.size();
    if (enters) {
      const uint64_t caller = stack.empty() ? 0 : stack.back();
      const uint64_t call_site = caller * kCalleesOfEachMethod + random.below(kCalleesOfEachMethod);
      stack.push_back(Random(call_site).below(methods));
    }
    const auto micros = static_cast<uint32_t>(random.below(4));
    record = {static_cast<uint16_t>(thread + 1), enters ? TraceAction::kEntry : TraceAction::kExit,
              stack.back(), cpu_times[thread] += micros, wall_time += micros};
    if (!enters) stack.pop_back();
  }
  return records;
}

std::string make_trace(size_t records, uint32_t method_count, size_t max_depth) {
  TraceSummary summary;
  for (uint16_t id = 1; id <= kThreads; ++id) {
    summary.threads.push_back({id, "worker-" + std::to_string(id)});
  }
  std::vector<TraceMethod> methods(method_count);
  for (uint32_t i = 0; i < method_count; ++i) {
    methods[i] = {i, "org.example.Class" + std::to_string(i / 10), "method" + std::to_string(i),
                  "(I)V", "Class.java"};
    summary.methods.push_back(&methods[i]);
  }
  return encode_trace(summary, walk(records, method_count, max_depth));
}

}  // namespace
}  // namespace deoptcheck::profile

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const std::string trace = deoptcheck::profile::make_trace(
      std::stoull(argv[1]), std::stoul(argv[2]), std::stoull(argv[3]));
  return deoptcheck::write_all(STDOUT_FILENO, trace) ? 0 : 1;
}
