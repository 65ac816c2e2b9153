#include "harness/worker/stress/stuck_threads.h"

#include <classfile_constants.h>

#include <bit>
#include <set>

#include "harness/worker/vm/java.h"
#include "harness/worker/vm/tracer.h"
#include "jni/base/agent.h"

namespace deoptcheck {
namespace {

constexpr double kSecondsBetweenLooks = 0.25;
// Above it may be the frames that make an IllegalMonitorStateException.
constexpr jint kLookedAtFrames = 12;
// A place gains one for each look that finds a thread there, and loses this for each that does not.
constexpr int kCostOfAbsence = 10;
constexpr int kScoreOfStuckThread = 40;

// Of an instruction that moves a reference between the stack and a local. Otherwise 0.
int length_of_move(int opcode) {
  if (opcode == JVM_OPC_aload || opcode == JVM_OPC_astore) return 2;
  return (opcode >= JVM_OPC_aload_0 && opcode <= JVM_OPC_aload_3) ||
                 (opcode >= JVM_OPC_astore_0 && opcode <= JVM_OPC_astore_3)
             ? 1
             : 0;
}

}  // namespace

StuckThreads::StuckThreads() : jvmti_(tracer().new_jvmti()) {
  jvmtiCapabilities wanted{};
  wanted.can_get_bytecodes = 1;
  shim::check(jvmti_->AddCapabilities(&wanted), "AddCapabilities");
}

// javac's handler for a failed monitorexit leads back to it, and a thread is seen at both.
std::optional<jlocation> StuckThreads::unlock_at(const jvmtiFrameInfo& frame) const {
  jint length = 0;
  jint modifiers = 0;
  shim::JvmtiMemory<unsigned char> code(jvmti_);
  if (frame.location < 0 ||
      jvmti_->GetBytecodes(frame.method, &length, code.out()) != JVMTI_ERROR_NONE ||
      jvmti_->GetMethodModifiers(frame.method, &modifiers) != JVMTI_ERROR_NONE)
    return std::nullopt;
  jlocation at = frame.location;
  while (at < length && length_of_move(code.get()[at]) > 0) at += length_of_move(code.get()[at]);
  const int opcode = at < length ? code.get()[at] : 0;
  const bool is_return = opcode >= JVM_OPC_ireturn && opcode <= JVM_OPC_return;
  const bool unlocks =
      opcode == JVM_OPC_monitorexit || (is_return && (modifiers & JVM_ACC_SYNCHRONIZED) != 0);
  return unlocks ? std::optional(at) : std::nullopt;
}

// An identity hash would change those that the program gets.
const void* StuckThreads::mark_of(jthread thread) {
  void* mark = nullptr;
  if (jvmti_->GetThreadLocalStorage(thread, &mark) == JVMTI_ERROR_NONE && mark != nullptr)
    return mark;
  mark = std::bit_cast<void*>(++marked_threads_);
  jvmti_->SetThreadLocalStorage(thread, mark);
  return mark;
}

bool StuckThreads::has_found_one() {
  if (since_look_.seconds() < kSecondsBetweenLooks) return false;
  since_look_ = Stopwatch();
  const LocalFrame frame(current_env());
  jint count = 0;
  shim::JvmtiMemory<jvmtiStackInfo> stacks(jvmti_);
  if (jvmti_->GetAllStackTraces(kLookedAtFrames, stacks.out(), &count) != JVMTI_ERROR_NONE)
    return false;
  std::set<Place> found;
  for (const jvmtiStackInfo& stack : std::span(stacks.get(), count)) {
    if ((stack.state & (JVMTI_THREAD_STATE_RUNNABLE | JVMTI_THREAD_STATE_SUSPENDED)) !=
        JVMTI_THREAD_STATE_RUNNABLE)
      continue;
    for (const jvmtiFrameInfo& one : std::span(stack.frame_buffer, stack.frame_count)) {
      if (const std::optional<jlocation> at = unlock_at(one))
        found.emplace(mark_of(stack.thread), one.method, *at);
    }
  }
  for (auto& [place, score] : scores_) score -= found.contains(place) ? 0 : kCostOfAbsence;
  std::erase_if(scores_, [](const auto& entry) { return entry.second <= 0; });
  return std::ranges::count_if(found, [&](const Place& place) {
           return ++scores_[place] >= kScoreOfStuckThread;
         }) > 0;
}

}  // namespace deoptcheck
