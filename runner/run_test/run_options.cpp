#include "runner/run_test/run_options.h"

#include "support/error.h"

namespace deoptcheck::run_test {
namespace {

constexpr const char* kRunGroup = "Running";
constexpr const char* kArtCompilerFlag = "-Xcompiler-option";
constexpr const char* kCompilerFlag = "--compiler-option";

}  // namespace

void RunOptions::add_to(CLI::App& command) {
  const auto flag = [&](const char* name, bool& value, const char* help) {
    command.add_flag(name, value, help)->group(kRunGroup);
  };
  const auto option = [&](const char* name, auto& value, const char* type, const char* help) {
    CLI::Option* added = command.add_option(name, value, help);
    added->type_name(type)->allow_extra_args(false)->group(kRunGroup);
    if (added->get_items_expected_max() == 1) added->take_last();
  };
  flag("--host", host, "Run on a host build of ART, and not on a device");
  flag("--jvm", jvm, "Run on a JDK");
  option("--vm", vm, "HOME",
         "The JDK or the ART (default: JAVA_HOME, ANDROID_HOST_OUT, the device's)");
  option("--target", target, "adb:SERIAL", "The device, if there are several");
  flag("--interpreter", interpreter, "Only interpret");
  flag("--jit", jit, "Use the JIT, and compile nothing ahead of time");
  flag("--optimizing", optimizing, "Use the optimizing compiler");
  flag("--baseline", baseline, "Use the baseline compiler");
  flag("--no-prebuild", no_prebuild, "Do not run dex2oat first");
  flag("--debuggable", debuggable, "Make debuggable code");
  flag("-O", release, "Use libart.so even if there is a libartd.so");
  flag("--trace", trace, "Trace methods from the start, to trace.bin");
  flag("--stream", stream, "With --trace: stream the trace, to /dev/null");
  flag("--gcstress", gc_stress, "Collect garbage as often as ART can");
  flag("--gcverify", gc_verify, "Verify the heap around each collection");
  flag("--no-verify", no_verify, "Do not verify bytecode");
  flag("--secondary", secondary, "Put NAME-ex.jar on the class path");
  flag("--external-log-tags", external_log_tags, "Leave ANDROID_LOG_TAGS as it is");
  flag("--dev", dev, "Show the commands and the output, and compare nothing");
  option("--runtime-option", runtime_options, "OPT", "Pass an option to the VM");
  option("--android-runtime-option", art_options, "OPT", "Pass an option to ART only");
  option(kCompilerFlag, compiler_options, "OPT",
         "Pass an option to ART's compiler; also -Xcompiler-option");
  option("--with-agent", agents, "AGENT", "Load a JVMTI agent");
  option("--invoke-with", invoke_with, "COMMAND", "Start the VM through this command");
  option("--args", args, "ARG", "Give main one more argument");
  option("--main", main_class, "CLASS", "The class to run");
  // What these ask for is so anyway.
  for (const char* name : {"--64", "--prebuild", "--use-java-home", "--no-relocate",
                           "--no-app-image", "--no-secondary-app-image", "--sync"}) {
    command.add_flag(name)->group("");
  }
}

void RunOptions::require_sense() const {
  if (stream && !trace) throw InputError("Cannot use --stream without --trace.");
  if (jvm && gc_stress) throw InputError("--gcstress needs ART");
  if (target != "adb" && !target.starts_with("adb:")) {
    throw InputError("--target " + target + ": expected adb or adb:SERIAL");
  }
}

std::vector<std::string> RunOptions::words_of(const CLI::App& command) {
  std::vector<std::string> words;
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    // A script may split its arguments at blanks, so paths take another way.
    if (option->get_group() != kRunGroup || name == "--vm") continue;
    for (const std::string& value : option->results()) {
      words.push_back(name == kCompilerFlag ? kArtCompilerFlag : name);
      if (option->get_items_expected_max() > 0) words.push_back(value);
    }
  }
  if (command.count("--no-prebuild") == 0) words.emplace_back("--prebuild");
  return words;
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

std::string with_usual_dashes(const std::string& word) {
  return word == kArtCompilerFlag ? kCompilerFlag : word;
}

}  // namespace deoptcheck::run_test
