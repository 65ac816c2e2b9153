#pragma once

namespace deoptcheck {

// What a running VM can do. Code outside vms/ asks these, and never for a family or a release.
struct Capabilities {
  // Its compiler bets on a profile, so a warm-up matters and other arguments make the code trap.
  bool speculates = true;
  // A method's code stays valid when tracing deoptimizes one of its frames.
  bool keeps_code_across_tracing = true;
  // JDK 8 leaves no record when an exception deoptimizes the frame that catches it.
  bool logs_every_deoptimization = true;
  // Otherwise it enters OSR code at once only if it was started for that.
  bool enters_loops_on_request = true;
  // Otherwise only the VM decides what it compiles, and when.
  bool compiles_on_request = true;
  // Otherwise a worker soon fills its code cache.
  bool frees_code = true;
  // Otherwise a frame stays compiled when an interpreted callee throws into it under tracing.
  bool deoptimizes_at_any_exception = true;
  // Otherwise it has the one compiler that it was started with.
  bool picks_compiler_on_request = true;
  // It shows the locals, the stack and the monitors of interpreted frames to an agent that is no
  // debugger.
  bool shows_frames = false;
  // It removes no object or lock if a debugger may read locals, but does if that only asks for
  // monitors.
  bool has_two_debuggers = false;
  // Otherwise the places and the slots of its frames are not those of the class files.
  bool runs_class_files = true;
  // Otherwise it never enters OSR code again, once a debugger has set any local.
  bool enters_loops_after_setting_local = true;
  // Otherwise it fails an assertion if it is to show a frame that holds a removed object's lock.
  bool shows_removed_locks = true;
  // Otherwise it may crash when an exception leaves the last frame of a thread that is stepping.
  bool steps_through_last_throw = true;
};

}  // namespace deoptcheck
