#pragma once

#include <functional>

#include "harness/worker/vm/java.h"
#include "harness/worker/vm/raw_frame.h"

namespace deoptcheck {

// Reads frames through the JDK's internal LiveStackFrame, of JDK 9 and later. Unlike JVMTI it shows
// the operand stack, and needs no capability that would change what is compiled.
class LiveFrames {
 public:
  LiveFrames();

  // Of the innermost `depth` frames of all.
  std::vector<RawFrame> read(const std::function<bool(const std::string&)>& is_wanted,
                             int depth) const;

 private:
  std::vector<RawFrame::Slot> slots_in(JNIEnv* env, jobject frame, jfieldID field) const;

  JavaClass frame_;
  JavaClass primitive_;
  JavaClass collector_;
  GlobalRef walker_;
  jmethodID for_each_;
  jmethodID new_collector_;
  jmethodID class_name_;
  jmethodID bci_;
  jfieldID mode_;
  jfieldID locals_;
  jfieldID operands_;
  jfieldID monitors_;
  jfieldID bits_;
};

}  // namespace deoptcheck
