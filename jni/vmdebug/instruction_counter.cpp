#include "jni/vmdebug/instruction_counter.h"

#include <atomic>
#include <mutex>

#include "jni/base/agent.h"
#include "jni/base/checked.h"
#include "jni/tracing/stepping.h"

namespace deoptcheck::shim {
namespace {

struct InstructionCounter {
  std::mutex mutex;
  jvmtiEnv* environment = nullptr;
  int starts = 0;
  std::array<std::atomic<uint64_t>, 256> counts{};
};

InstructionCounter& instructions = *new InstructionCounter;

// The length of an instruction that HotSpot may fuse with the next one, or 0.
size_t fusable_length(uint8_t opcode) {
  constexpr uint8_t kIload = 0x15;
  constexpr uint8_t kAload0 = 0x2a;
  if (opcode == kIload) return 2;
  return opcode == kAload0 ? 1 : 0;
}

void JNICALL count_step(jvmtiEnv* environment, JNIEnv* /*env*/, jthread /*thread*/,
                        jmethodID method, jlocation location) {
  // The second of a fused pair has no event. The first cannot branch, so a step to anywhere but
  // its successor shows that the successor ran too.
  thread_local const uint8_t* successor = nullptr;
  const std::span<const uint8_t> code = bytecodes_of(environment, method);
  if (static_cast<size_t>(location) >= code.size()) return;
  const uint8_t* here = &code[location];
  if (successor != nullptr && successor != here) ++instructions.counts[*successor];
  ++instructions.counts[*here];
  const size_t length = fusable_length(*here);
  successor = length != 0 ? here + length : nullptr;
}

}  // namespace

void start_instruction_counting() {
  const std::lock_guard lock(instructions.mutex);
  if (instructions.environment == nullptr) {
    instructions.environment = new_stepping_environment({});
    jvmtiEventCallbacks callbacks{};
    callbacks.SingleStep = count_step;
    check(instructions.environment->SetEventCallbacks(&callbacks, sizeof callbacks),
          "SetEventCallbacks");
  }
  set_event(instructions.environment, JVMTI_EVENT_SINGLE_STEP, true);
  ++instructions.starts;
}

void stop_instruction_counting() {
  const std::lock_guard lock(instructions.mutex);
  if (instructions.starts == 0 || --instructions.starts > 0) return;
  set_event(instructions.environment, JVMTI_EVENT_SINGLE_STEP, false);
}

void reset_instruction_counts() {
  for (std::atomic<uint64_t>& count : instructions.counts) count = 0;
}

std::array<uint64_t, 256> instruction_counts() {
  std::array<uint64_t, 256> counts{};
  for (size_t opcode = 0; opcode < counts.size(); ++opcode) {
    counts[opcode] = instructions.counts[opcode];
  }
  return counts;
}

}  // namespace deoptcheck::shim
