#include "harness/worker/stress/stuck_threads.h"

#include <set>

#include "harness/worker/vm/java.h"
#include "harness/worker/vm/tracer.h"
#include "jni/base/agent.h"

namespace deoptcheck {
namespace {

constexpr int kFirstReturn = 172;
constexpr int kLastReturn = 177;
constexpr int kMonitorExit = 195;
constexpr double kSecondsBetweenLooks = 0.25;
// Above it may be the frames that make an IllegalMonitorStateException.
constexpr jint kLookedAtFrames = 12;
// A place gains one for each look that finds a thread there, and loses this for each that does not.
constexpr int kCostOfAbsence = 10;
constexpr int kScoreOfStuckThread = 40;

}  // namespace

StuckThreads::StuckThreads() : jvmti_(tracer().new_jvmti()) {
  jvmtiCapabilities wanted{};
  wanted.can_get_bytecodes = 1;
  shim::check(jvmti_->AddCapabilities(&wanted), "AddCapabilities");
}

bool StuckThreads::is_unlocking(const jvmtiFrameInfo& frame) const {
  jint length = 0;
  shim::JvmtiMemory<unsigned char> code(jvmti_);
  if (frame.location < 0 ||
      jvmti_->GetBytecodes(frame.method, &length, code.out()) != JVMTI_ERROR_NONE ||
      frame.location >= length)
    return false;
  const int opcode = code.get()[frame.location];
  return opcode == kMonitorExit || (opcode >= kFirstReturn && opcode <= kLastReturn);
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
      if (is_unlocking(one)) found.emplace(one.method, one.location);
    }
  }
  for (auto& [place, score] : scores_) score -= found.contains(place) ? 0 : kCostOfAbsence;
  std::erase_if(scores_, [](const auto& entry) { return entry.second <= 0; });
  return std::ranges::count_if(found, [&](const Place& place) {
           return ++scores_[place] >= kScoreOfStuckThread;
         }) > 0;
}

}  // namespace deoptcheck
