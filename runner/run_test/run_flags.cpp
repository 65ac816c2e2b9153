#include "runner/run_test/run_flags.h"

namespace deoptcheck::run_test {
namespace {

constexpr const char* kRunGroup = "Running";
constexpr const char* kArtCompilerFlag = "-Xcompiler-option";
constexpr const char* kCompilerFlag = "--compiler-option";

}  // namespace

void add_run_flags(CLI::App& command, RunOptions& options) {
  const auto flag = [&](const char* name, bool& value, const char* help) {
    command.add_flag(name, value, help)->group(kRunGroup);
  };
  const auto option = [&](const char* name, auto& value, const char* type, const char* help) {
    CLI::Option* added = command.add_option(name, value, help);
    added->type_name(type)->allow_extra_args(false)->group(kRunGroup);
    if (added->get_items_expected_max() == 1) added->take_last();
  };
  flag("--host", options.host, "Run on a host build of ART, and not on a device");
  flag("--jvm", options.jvm, "Run on a JDK");
  option("--vm", options.vm, "HOME",
         "The JDK or the ART (default: JAVA_HOME, ANDROID_HOST_OUT, the device's)");
  option("--target", options.target, "adb:SERIAL", "The device, if there are several");
  flag("--interpreter", options.interpreter, "Only interpret");
  flag("--jit", options.jit, "Use the JIT, and compile nothing ahead of time");
  flag("--optimizing", options.optimizing, "Use the optimizing compiler");
  flag("--baseline", options.baseline, "Use the baseline compiler");
  flag("--no-prebuild", options.no_prebuild, "Do not run dex2oat first");
  flag("--debuggable", options.debuggable, "Make debuggable code");
  flag("-O", options.release, "Use libart.so even if there is a libartd.so");
  flag("--trace", options.trace, "Trace methods from the start, to trace.bin");
  flag("--stream", options.stream, "With --trace: stream the trace, to /dev/null");
  flag("--gcstress", options.gc_stress, "Collect garbage as often as ART can");
  flag("--gcverify", options.gc_verify, "Verify the heap around each collection");
  flag("--no-verify", options.no_verify, "Do not verify bytecode");
  flag("--secondary", options.secondary, "Put NAME-ex.jar on the class path");
  flag("--external-log-tags", options.external_log_tags, "Leave ANDROID_LOG_TAGS as it is");
  flag("--dev", options.dev, "Show the commands and the output, and compare nothing");
  option("--runtime-option", options.runtime_options, "OPT", "Pass an option to the VM");
  option("--android-runtime-option", options.art_options, "OPT", "Pass an option to ART only");
  option(kCompilerFlag, options.compiler_options, "OPT",
         "Pass an option to ART's compiler; also -Xcompiler-option");
  option("--with-agent", options.agents, "AGENT", "Load a JVMTI agent");
  option("--invoke-with", options.invoke_with, "COMMAND", "Start the VM through this command");
  option("--args", options.args, "ARG", "Give main one more argument");
  option("--main", options.main_class, "CLASS", "The class to run");
  flag("--sync", options.sync, "Flush the files to the disk before the VM starts");
  flag("--no-app-image{false}", options.app_image,
       "Have dex2oat make no image of the test's classes");
  flag("--no-secondary-app-image{false}", options.secondary_app_image, "Make none for NAME-ex.jar");
  // What these ask for is so anyway.
  for (const char* name : {"--64", "--prebuild", "--use-java-home", "--no-relocate"}) {
    command.add_flag(name)->group("");
  }
}

std::vector<std::string> given_run_flags(const CLI::App& command) {
  std::vector<std::string> words;
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    if (option->get_group() != kRunGroup || name == "--vm" || name == "--target") continue;
    for (const std::string& value : option->results()) {
      words.push_back(name == kCompilerFlag ? kArtCompilerFlag : name);
      if (option->get_items_expected_max() > 0) words.push_back(value);
    }
  }
  if (command.count("--no-prebuild") == 0) words.emplace_back("--prebuild");
  return words;
}

std::string with_usual_dashes(const std::string& word) {
  return word == kArtCompilerFlag ? kCompilerFlag : word;
}

}  // namespace deoptcheck::run_test
