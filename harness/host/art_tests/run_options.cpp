#include "harness/host/art_tests/run_options.h"

#include "support/error.h"

namespace deoptcheck::run_test {

void RunOptions::require_sense() const {
  if (stream && !trace) throw InputError("Cannot use --stream without --trace.");
  if (jvm && gc_stress) throw InputError("--gcstress needs ART");
  if (target != "adb" && !target.starts_with("adb:")) {
    throw InputError("--target " + target + ": expected adb or adb:SERIAL");
  }
}

std::set<std::string> RunOptions::variants() const {
  if (jvm) return {"jvm"};
  std::set<std::string> names = {host ? "host" : "target",
                                 release ? "ndebug" : "debug",
                                 no_prebuild ? "no-prebuild" : "prebuild",
                                 debuggable ? "debuggable" : "ndebuggable",
                                 "no-relocate",
                                 "checkjni",
                                 "picimage",
                                 "no-jvmti",
                                 "64"};
  for (const auto& [applies, name] : {std::pair{interpreter, "interpreter"},
                                      {jit, "jit"},
                                      {baseline, "baseline"},
                                      {!interpreter && !jit && !baseline, "optimizing"},
                                      {stream, "stream"},
                                      {trace && !stream, "trace"},
                                      {!trace, "ntrace"},
                                      {gc_stress, "gcstress"},
                                      {gc_verify, "gcverify"},
                                      {!gc_stress && !gc_verify, "cms"}}) {
    if (applies) names.insert(name);
  }
  return names;
}

}  // namespace deoptcheck::run_test
