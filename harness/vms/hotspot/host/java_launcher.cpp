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

// ART builds its test libraries so that a JVM can load them too.
struct HostLibraries {
  fs::path directory;  // empty if there are none
  bool is_release = false;
};

HostLibraries find_host_libraries(bool wants_release) {
  const fs::path home = host_build_of_art();
  for (const bool is_release : {wants_release, true}) {
    for (const char* folder : {"nativetest64", "lib64"}) {
      if (!home.empty() &&
          is_present(home / folder / (is_release ? "libarttest.so" : "libarttestd.so")))
        return {home / folder, is_release};
    }
  }
  return {};
}

class JavaLauncher : public Launcher {
 public:
  JavaLauncher(VmInstall vm, const RunOptions& options)
      : vm_(std::move(vm)),
        version_(version_of_jdk(vm_.home)),
        own_(find_host_libraries(options.release)) {
    if (feature_release(version_) == 0) {
      throw InputError(vm_.home.string() + ": bin/java does not tell its version");
    }
  }

  int release() const override { return feature_release(version_); }
  fs::path library() const override { return vm_.library; }
  RunOptions with_libraries(RunOptions options) const override {
    options.release |= own_.is_release;
    options.test_libraries = {options.library_named("arttest")};
    return options;
  }

  // 1.8.0_472 becomes 8.0.472.
  std::string version() const override {
    std::string plain = version_.substr(version_.starts_with("1.") ? 2 : 0);
    std::ranges::replace(plain, '_', '.');
    return plain.substr(0, plain.find_first_of("-+"));
  }

  VmCommands commands_for(const BuiltTest& test, const RunOptions& given,
                          const std::string& /*location*/) const override {
    const RunOptions options = translated_for_jvm(given);
    // deoptcheck's natives really compile and deoptimize on a JVM, where ART's do nothing.
    const std::string need = need_of_own_libraries(test, options);
    const bool uses_own = !need.empty();
    if (uses_own && (own_.directory.empty() || (options.jvmti && !is_present(agent(options)))))
      return VmCommands::none(need + ": set ANDROID_HOST_OUT");

    VmCommands commands{{"LC_ALL=C.UTF-8"}, {}, ""};
    // C2 leaves its code at a class that is not loaded yet, which such a test would take for a
    // fault.
    if (test.needs.asks_about_frames && !options.optimizing) {
      commands.environment.push_back(fmt::format("{}=1", kUseBaselineVariable));
    }
    CommandWords words = wrapper_of(options);
    append(words, {vm_.home / "bin/java", "-Xmx256m", "-XX:-UsePerfData",
                   "-XX:+UnlockDiagnosticVMOptions"});
    // As in ART, where some JVMTI tests are unsteady with a JIT.
    if (options.interpreter || options.jvmti) {
      words.emplace_back("-Xint");
    } else if (options.baseline) {
      words.emplace_back("-XX:TieredStopAtLevel=1");
    } else if (options.optimizing) {
      words.emplace_back("-XX:-TieredCompilation");
    }
    if (options.no_verify) words.emplace_back("-XX:-BytecodeVerificationRemote");
    if (options.gc_verify) {
      append(words, {"-XX:+VerifyBeforeGC", "-XX:+VerifyAfterGC", "-XX:-DisplayVMOutput"});
    }
    ArtTestNeeds of_ours = test.needs;
    of_ours.loads_library &= !uses_own;
    append(words, natives_options(of_ours, options));
    if (uses_own) {
      const fs::path runtime = own_.directory.parent_path() / "lib64";
      commands.environment.push_back(fmt::format("LD_LIBRARY_PATH={}", runtime.string()));
      words.push_back("-Djava.library.path=" + own_.directory.string());
    }
    if (options.jvmti)
      words.push_back(fmt::format("-agentpath:{}={},jvm", agent(options).string(), test.name));
    constexpr int kFirstToWarnOfNatives = 24;
    if ((uses_own || test.needs.loads_library) && release() >= kFirstToWarnOfNatives)
      words.emplace_back("--enable-native-access=ALL-UNNAMED");
    append_program(words, options,
                   test.name + ".jar" + (options.secondary ? ':' + test.name + "-ex.jar" : ""),
                   own_.directory);
    commands.steps.push_back(std::move(words));
    return commands;
  }

 private:
  fs::path agent(const RunOptions& options) const {
    return own_.directory / fmt::format("lib{}.so", options.library_named("tiagent"));
  }

  CommandWords natives_options(const ArtTestNeeds& needs, const RunOptions& options) const {
    CommandWords words;
    if (needs.loads_library || needs.uses_runtime || options.trace) {
      const char* trace = options.stream ? "record=/dev/null" : "record=trace.bin,buffer=2000000";
      append(words, {"-Xbootclasspath/a:" + layout_.runtime_jar().string(),
                     fmt::format("-agentpath:{}={}", layout_.shim().string(),
                                 options.trace ? trace : "")});
    }
    if (needs.loads_library) {
      // The VM's warnings about WhiteBox would count as the test's output.
      append(words, {"-Djava.library.path=" + layout_.shim().parent_path().string(),
                     "-XX:+WhiteBoxAPI", "-XX:-DisplayVMOutput", "-Xbatch",
                     "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,*::*$noinline$*"});
    }
    return words;
  }

  Layout layout_ = Layout::of_this_program();
  VmInstall vm_;
  std::string version_;
  HostLibraries own_;
};

}  // namespace

std::unique_ptr<Launcher> make_java_launcher(const VmInstall& vm, const RunOptions& options) {
  return std::make_unique<JavaLauncher>(vm, options);
}

}  // namespace deoptcheck::run_test
