#pragma once

#include <mutex>
#include <unordered_map>

#include "harness/worker/vm/java.h"

namespace deoptcheck {

// Reaches into ART's own record of a method. Where it keeps what is learned from a native of ours.
// Any thread may use it.
class ArtMethodLayout {
 public:
  // `helper` is deoptcheck.driver.Art. Throws VmError.
  ArtMethodLayout(JNIEnv* env, const JavaClass& helper);

  // The ArtMethod. In a debuggable runtime from Android 11, a jmethodID is only a number.
  void** address_of(JNIEnv* env, jmethodID method);
  void* native_function_of(JNIEnv* env, jmethodID method) { return address_of(env, method)[slot_]; }
  // What a call of the method jumps to.
  void*& entry_of(JNIEnv* env, jmethodID method) { return address_of(env, method)[slot_ + 1]; }

 private:
  jclass helper_;
  jfieldID address_;
  int slot_ = 0;
  std::mutex mutex_;
  std::unordered_map<jmethodID, void**> known_;
};

}  // namespace deoptcheck
