#pragma once

#include <deque>

#include "harness/worker/inspect/reading.h"
#include "harness/worker/trial/case_index.h"
#include "harness/worker/vm/portrait.h"

namespace deoptcheck {

// Where a frame of the case stands.
struct FramePlace {
  const MethodInfo* method = nullptr;
  int instruction = 0;

  // The letters of MethodInfo::frames. Empty if they are not known.
  std::string_view locals() const;
  std::string_view stack() const;
  std::string name_of_local(int slot) const;
};

// Writes one reading, frame by frame. It takes no identity hash, which would change a locked
// object. Its objects are local references, which must outlast it.
class Anatomy {
 public:
  Anatomy(Portraits& portraits, const CaseIndex& index) : portraits_(portraits), index_(index) {}

  void begin_frame(const FramePlace& place);
  void add_text(std::string name, std::string text);
  // `kind` is one of I, J, F and D.
  void add_primitive(std::string name, char kind, int64_t bits);
  void add_object(std::string name, jobject object);
  void add_gap() { reading_.has_gaps = true; }

  // Adds the fields and elements of the objects so far.
  void open_objects();

  Reading finish(int64_t steps);

 private:
  struct Met {
    jobject object;
    const Portraits::Layout* layout;
    std::string name;
  };

  void add_elements(const Met& array);

  JNIEnv* env_ = current_env();
  Portraits& portraits_;
  const CaseIndex& index_;
  Reading reading_;
  std::deque<Met> met_;
  size_t opened_ = 0;
};

}  // namespace deoptcheck
