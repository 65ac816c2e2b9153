#include "harness/vms/hotspot/host/java_launcher.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/build/trusted_jdk.h"
#include "harness/model/java_version.h"
#include "harness/model/worker_files.h"
#include "support/error.h"
#include "support/layout.h"

namespace deoptcheck::run_test {
namespace {

// Run scripts tune ART's JIT and start its tracing, whichever the VM is.
RunOptions translated_for_jvm(RunOptions options) {
  options.trace |= std::ranges::count(options.runtime_options, "-Xmethod-trace") > 0;
  std::erase_if(options.runtime_options, [](const std::string& option) {
    return option.starts_with("-Xjit") || option.starts_with("-Xusejit") ||
           option.starts_with("-Xmethod-trace");
  });
  return options;
}

class JavaLauncher : public Launcher {
 public:
  JavaLauncher(VmInstall vm, const RunOptions& options)
      : vm_(std::move(vm)),
        options_(translated_for_jvm(options)),
        version_(version_of_jdk(vm_.home)) {
    if (feature_release(version_) == 0) {
      throw InputError(vm_.home.string() + ": bin/java does not tell its version");
    }
  }

  int release() const override { return feature_release(version_); }
  fs::path library() const override { return vm_.library; }
  bool has_own_natives() const override { return false; }

  // 1.8.0_472 becomes 8.0.472.
  std::string version() const override {
    std::string plain = version_.substr(version_.starts_with("1.") ? 2 : 0);
    std::ranges::replace(plain, '_', '.');
    return plain.substr(0, plain.find_first_of("-+"));
  }

  VmCommands commands_for(const BuiltTest& test, const std::string& /*location*/) const override {
    VmCommands commands{{"LC_ALL=C.UTF-8"}, {}, ""};
    // C2 leaves its code at a class that is not loaded yet, which such a test would take for a
    // fault.
    if (test.needs.asks_about_frames && !options_.optimizing) {
      commands.environment.push_back(fmt::format("{}=1", kUseBaselineVariable));
    }
    CommandWords words = wrapper_of(options_);
    append(words, {vm_.home / "bin/java", "-Xmx256m", "-XX:-UsePerfData",
                   "-XX:+UnlockDiagnosticVMOptions"});
    if (options_.interpreter) {
      words.emplace_back("-Xint");
    } else if (options_.baseline) {
      words.emplace_back("-XX:TieredStopAtLevel=1");
    } else if (options_.optimizing) {
      words.emplace_back("-XX:-TieredCompilation");
    }
    if (options_.no_verify) words.emplace_back("-XX:-BytecodeVerificationRemote");
    if (options_.gc_verify) {
      append(words, {"-XX:+VerifyBeforeGC", "-XX:+VerifyAfterGC", "-XX:-DisplayVMOutput"});
    }
    append(words, natives_options(test.needs));
    append_program(words, options_,
                   test.name + ".jar" + (options_.secondary ? ':' + test.name + "-ex.jar" : ""));
    commands.steps.push_back(std::move(words));
    return commands;
  }

 private:
  CommandWords natives_options(const ArtTestNeeds& needs) const {
    CommandWords words;
    if (needs.loads_library || needs.uses_runtime || options_.trace) {
      const char* trace = options_.stream ? "record=/dev/null" : "record=trace.bin,buffer=2000000";
      append(words, {"-Xbootclasspath/a:" + layout_.runtime_jar().string(),
                     fmt::format("-agentpath:{}={}", layout_.shim().string(),
                                 options_.trace ? trace : "")});
    }
    if (needs.loads_library) {
      // The VM's warnings about WhiteBox would count as the test's output.
      append(words, {"-Djava.library.path=" + layout_.shim().parent_path().string(),
                     "-XX:+WhiteBoxAPI", "-XX:-DisplayVMOutput", "-Xbatch",
                     "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,*::*$noinline$*"});
      constexpr int kFirstToWarnOfNatives = 24;
      if (release() >= kFirstToWarnOfNatives)
        words.emplace_back("--enable-native-access=ALL-UNNAMED");
    }
    return words;
  }

  Layout layout_ = Layout::of_this_program();
  VmInstall vm_;
  RunOptions options_;
  std::string version_;
};

}  // namespace

std::unique_ptr<Launcher> make_java_launcher(const VmInstall& vm, const RunOptions& options) {
  return std::make_unique<JavaLauncher>(vm, options);
}

}  // namespace deoptcheck::run_test
