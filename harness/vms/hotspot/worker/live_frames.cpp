#include "harness/vms/hotspot/worker/live_frames.h"

namespace deoptcheck {
namespace {

constexpr jint kInterpretedMode = 1;
constexpr const char* kObjects = "[Ljava/lang/Object;";

GlobalRef live_walker(JNIEnv* env) {
  const LocalFrame frame(env);
  const JavaClass type(env, "java/lang/LiveStackFrame");
  jobject walker = env->CallStaticObjectMethod(
      type.get(), type.static_method("getStackWalker", "()Ljava/lang/StackWalker;"));
  check_java(env, "making a StackWalker");
  return {env, walker};
}

}  // namespace

LiveFrames::LiveFrames()
    : frame_(current_env(), "java/lang/LiveStackFrameInfo"),
      primitive_(current_env(), "java/lang/LiveStackFrameInfo$PrimitiveSlot64"),
      collector_(current_env(), "deoptcheck/driver/TopFrames"),
      walker_(live_walker(current_env())),
      for_each_(JavaClass(current_env(), "java/lang/StackWalker")
                    .method("forEach", "(Ljava/util/function/Consumer;)V")),
      new_collector_(collector_.method("<init>", "([Ljava/lang/Object;)V")),
      class_name_(frame_.method("getClassName", "()Ljava/lang/String;")),
      bci_(frame_.method("getByteCodeIndex", "()I")),
      mode_(frame_.field("mode", "I")),
      locals_(frame_.field("locals", kObjects)),
      operands_(frame_.field("operands", kObjects)),
      monitors_(frame_.field("monitors", kObjects)),
      bits_(primitive_.field("value", "J")) {}

std::vector<RawFrame> LiveFrames::read(const std::function<bool(const std::string&)>& is_wanted,
                                       int depth) const {
  JNIEnv* env = current_env();
  jobjectArray frames = env->NewObjectArray(depth, frame_.get(), nullptr);
  check_java(env, "reading frames");
  jobject collector = env->NewObject(collector_.get(), new_collector_, frames);
  check_java(env, "reading frames");
  env->CallVoidMethod(walker_.get(), for_each_, collector);
  // The collector throws when it has enough.
  env->ExceptionClear();

  std::vector<RawFrame> all;
  for (jsize i = 0; i < depth; ++i) {
    jobject frame = env->GetObjectArrayElement(frames, i);
    if (frame == nullptr) break;
    auto* holder = static_cast<jstring>(env->CallObjectMethod(frame, class_name_));
    check_java(env, "reading frames");
    if (!is_wanted(utf8_of(env, holder))) continue;
    if (env->GetIntField(frame, mode_) != kInterpretedMode) break;
    const jint bci = env->CallIntMethod(frame, bci_);
    check_java(env, "reading frames");
    RawFrame& raw = all.emplace_back(
        RawFrame{bci, slots_in(env, frame, locals_), slots_in(env, frame, operands_)});
    for (const RawFrame::Slot& monitor : slots_in(env, frame, monitors_)) {
      // The interpreter keeps the place of one that has been left.
      if (monitor.object != nullptr) raw.monitors.push_back(monitor.object);
    }
  }
  return all;
}

std::vector<RawFrame::Slot> LiveFrames::slots_in(JNIEnv* env, jobject frame, jfieldID field) const {
  auto* array = static_cast<jobjectArray>(env->GetObjectField(frame, field));
  std::vector<RawFrame::Slot> slots(array != nullptr ? env->GetArrayLength(array) : 0);
  if (env->EnsureLocalCapacity(static_cast<jint>(slots.size()) + 16) != JNI_OK)
    env->ExceptionClear();
  for (jsize i = 0; RawFrame::Slot & slot : slots) {
    jobject value = env->GetObjectArrayElement(array, i++);
    slot.is_object = value == nullptr || env->IsInstanceOf(value, primitive_.get()) == JNI_FALSE;
    if (slot.is_object) {
      slot.object = value;
    } else {
      slot.bits = env->GetLongField(value, bits_);
      env->DeleteLocalRef(value);
    }
  }
  return slots;
}

}  // namespace deoptcheck
