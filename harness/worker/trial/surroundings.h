#pragma once

#include <optional>

#include "harness/worker/trial/capture.h"
#include "harness/worker/vm/vm.h"

namespace deoptcheck {

// The case needs something that the harness cannot give it.
class CaseUnsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The process as a case sees it: its streams, its other threads, its static fields and its end.
// There is one, for as long as the process lives.
class Surroundings {
 public:
  Surroundings(Capture& out, Capture& err);

  Capture& out() const { return out_; }
  Capture& err() const { return err_; }

  // Before the only call that the VM will make.
  void launch() const { program_.call("launch"); }
  // Before and after one call of many. The end runs the shutdown hooks.
  void begin_call() const;
  void end_call() const;
  // Whether the call has printed through System's streams, exited, added a hook or lost a thread.
  bool is_eventful() const;
  std::optional<int> exit_status() const;

  // Hands main's exception to its handler.
  void dispatch(jthrowable thrown) const;
  jobjectArray take_uncaught() const;
  // False if they wait for the calling thread to end.
  bool join_other_threads() const;
  int other_threads() const;

  // It changes when a class has been initialized, and is 0 while there is nothing to restore.
  int statics_version() const;
  jobjectArray classes_with_statics() const;
  void restore_statics() const;
  void keep_statics_as_they_are() const { statics_.call("saveAgain"); }

 private:
  Capture& out_;
  Capture& err_;
  JavaClass program_;
  JavaClass uncaught_;
  JavaClass threads_;
  JavaClass statics_;
  jmethodID begin_;
  jmethodID end_;
  jfieldID is_eventful_;
  jfieldID exited_;
  jmethodID take_uncaught_;
  jfieldID version_;
  jmethodID restore_;
};

}  // namespace deoptcheck
