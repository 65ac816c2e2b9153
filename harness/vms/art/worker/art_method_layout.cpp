#include "harness/vms/art/worker/art_method_layout.h"

namespace deoptcheck {
namespace {

void JNICALL never_called_marker(JNIEnv* /*env*/, jclass /*helper*/) {}

}  // namespace

ArtMethodLayout::ArtMethodLayout(JNIEnv* env, const JavaClass& helper)
    : helper_(helper.get()),
      address_(JavaClass(env, "java/lang/reflect/Executable").field("artMethod", "J")) {
  constexpr int kMostWords = 8;
  void* marker = reinterpret_cast<void*>(never_called_marker);
  helper.register_native("marker", "()V", marker);
  void** words = address_of(env, helper.static_method("marker", "()V"));
  while (words[slot_] != marker) {
    if (++slot_ == kMostWords) throw VmError("cannot find where this ART keeps native methods");
  }
}

void** ArtMethodLayout::address_of(JNIEnv* env, jmethodID method) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = known_.find(method); known != known_.end()) return known->second;
  }
  const LocalFrame frame(env);
  // ART goes by the id alone.
  jobject reflected = env->ToReflectedMethod(helper_, method, JNI_TRUE);
  check_java(env, "looking up a method");
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Java has no other way to give an address
  auto* address = reinterpret_cast<void**>(env->GetLongField(reflected, address_));
  const std::lock_guard lock(mutex_);
  return known_[method] = address;
}

}  // namespace deoptcheck
