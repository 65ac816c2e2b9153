#pragma once

#include <jvmti.h>

#include "harness/worker/inspect/anatomy.h"

namespace deoptcheck {

constexpr const char* kOwnedMonitors = "<the thread's monitors>";

// The depths and slots of a thread's frames that a walk of the heap finds as roots.
std::set<std::pair<jint, jint>> stack_roots(jvmtiEnv* jvmti, jthread thread);

// The live locals of a stopped thread's frames, as JVMTI gives them to a debugger.
class Locals {
 public:
  // Each frame comes with its depth.
  Locals(jvmtiEnv* jvmti, jthread thread, std::vector<std::pair<jint, FramePlace>> frames,
         bool runs_class_files);

  // With the receivers and the monitors.
  void read(Anatomy& anatomy) const;
  // Whether a walk of the heap finds their objects.
  void read_roots(Anatomy& anatomy) const;
  // Changes a number by a little.
  jvmtiError change_one(uint64_t choice) const;

 private:
  struct Local {
    std::string name;
    char kind;
    jint depth;
    jint slot;
  };

  std::vector<Local> live_in(jint depth, const FramePlace& place) const;
  jvmtiError get(const Local& local, jvalue& value) const;
  void read_monitors(Anatomy& anatomy) const;

  jvmtiEnv* jvmti_;
  jthread thread_;
  std::vector<std::pair<jint, FramePlace>> frames_;
  bool runs_class_files_;
};

}  // namespace deoptcheck
