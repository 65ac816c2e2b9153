#include "runner/run_test/vm_commands.h"

#include <fmt/format.h>

#include "harness/model/worker_files.h"
#include "harness/vms/art/common/art_home.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

using CommandWords = std::vector<std::string>;

void append(CommandWords& words, const CommandWords& more) {
  words.insert(words.end(), more.begin(), more.end());
}

// The words before the VM's own.
CommandWords wrapper_of(const RunOptions& options) {
  CommandWords words;
  for (const std::string& command : options.invoke_with) {
    for (const std::string_view word : split(command, ' ')) {
      if (!word.empty()) words.emplace_back(word);
    }
  }
  return words;
}

void append_program(CommandWords& words, const RunOptions& options, const std::string& class_path) {
  for (const std::string& agent : options.agents) words.push_back("-agentpath:" + agent);
  append(words, options.runtime_options);
  append(words, {"-cp", class_path, options.main_class, options.library_name()});
  append(words, options.args);
}

CommandWords jvm_natives_options(const TestSite& site, const RunOptions& options,
                                 const ArtTestNeeds& needs) {
  CommandWords words;
  if (needs.loads_library || needs.uses_runtime || options.trace) {
    const char* trace = options.stream ? "record=/dev/null" : "record=trace.bin,buffer=2000000";
    append(words, {"-Xbootclasspath/a:" + site.layout.runtime_jar().string(),
                   fmt::format("-agentpath:{}={}", site.layout.shim().string(),
                               options.trace ? trace : "")});
  }
  if (needs.loads_library) {
    // The VM's warnings about WhiteBox would count as the test's output.
    append(words, {"-Djava.library.path=" + site.layout.shim().parent_path().string(),
                   "-XX:+WhiteBoxAPI", "-XX:-DisplayVMOutput", "-Xbatch",
                   "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,*::*$noinline$*"});
    constexpr int kFirstToWarnOfNatives = 24;
    if (site.release >= kFirstToWarnOfNatives)
      words.emplace_back("--enable-native-access=ALL-UNNAMED");
  }
  return words;
}

// Run scripts tune ART's JIT and start its tracing, whichever the VM is.
RunOptions translated_for_jvm(RunOptions options) {
  options.trace |= std::ranges::count(options.runtime_options, "-Xmethod-trace") > 0;
  std::erase_if(options.runtime_options, [](const std::string& option) {
    return option.starts_with("-Xjit") || option.starts_with("-Xusejit") ||
           option.starts_with("-Xmethod-trace");
  });
  return options;
}

VmCommands jvm_commands(const TestSite& site, const RunOptions& options, const BuiltTest& test) {
  VmCommands commands{{"LC_ALL=C.UTF-8"}, {}, ""};
  // C2 leaves its code at a class that is not loaded yet, which such a test would take for a fault.
  if (test.needs.asks_about_frames && !options.optimizing) {
    commands.environment.push_back(fmt::format("{}=1", kUseBaselineVariable));
  }
  CommandWords words = wrapper_of(options);
  append(words, {site.vm.home / "bin/java", "-Xmx256m", "-XX:-UsePerfData",
                 "-XX:+UnlockDiagnosticVMOptions"});
  if (options.interpreter) {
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
  append(words, jvm_natives_options(site, options, test.needs));
  append_program(words, options,
                 test.name + ".jar" + (options.secondary ? ':' + test.name + "-ex.jar" : ""));
  commands.steps.push_back(std::move(words));
  return commands;
}

// Puts the commands for ART together.
class ArtCommands {
 public:
  ArtCommands(const TestSite& site, const RunOptions& options, const BuiltTest& test,
              const std::string& location)
      : site_(site),
        options_(options),
        test_(test),
        location_(location),
        home_(describe_art_home(site.vm.home, location,
                                [&](const fs::path& path) { return site.target->has_file(path); })),
        uses_our_natives_(test.needs.loads_library && site.own_natives.empty()),
        wants_aot_(!options.interpreter && !options.jit) {}

  VmCommands make() const {
    VmCommands commands{home_.environment, {}, ""};
    if (!options_.external_log_tags) {
      commands.environment.emplace_back(options_.dev ? "ANDROID_LOG_TAGS=*:d"
                                                     : "ANDROID_LOG_TAGS=*:e");
    }
    std::vector<std::string> libraries;
    if (!home_.image.empty()) libraries.push_back(site_.vm.library.parent_path());
    if (!natives().empty()) libraries.push_back(natives());
    if (!libraries.empty()) {
      commands.environment.push_back(fmt::format("LD_LIBRARY_PATH={}", fmt::join(libraries, ":")));
    }
    if (wants_aot_ && !options_.no_prebuild && !uses_our_natives_) {
      if (site_.dex2oat.empty())
        return {{}, {}, "this ART has no dex2oat: use --jit or --interpreter"};
      commands.steps.push_back({"mkdir", "-p", "oat/" + site_.instruction_set});
      commands.steps.push_back(dex2oat());
    }
    commands.steps.push_back(dalvikvm());
    return commands;
  }

 private:
  std::string jar(const char* ending) const { return location_ + '/' + test_.name + ending; }

  std::string natives() const {
    if (!test_.needs.loads_library) return "";
    return uses_our_natives_ ? fs::path(site_.target->shim()).parent_path() : site_.own_natives;
  }

  CommandWords compiler_options() const {
    CommandWords words;
    if (options_.debuggable || needs_jvmti()) words.emplace_back("--debuggable");
    if (options_.baseline) words.emplace_back("--baseline");
    append(words, options_.compiler_options);
    return words;
  }

  bool needs_jvmti() const { return uses_our_natives_ || !options_.agents.empty(); }

  CommandWords dex2oat() const {
    CommandWords words = wrapper_of(options_);
    append(
        words,
        {site_.dex2oat, "--dex-file=" + jar(".jar"),
         fmt::format("--oat-file={}/oat/{}/{}.odex", location_, site_.instruction_set, test_.name),
         "--instruction-set=" + site_.instruction_set, "--class-loader-context=PCL[]",
         options_.no_verify ? "--compiler-filter=assume-verified" : "--compiler-filter=speed"});
    if (!home_.image.empty()) {
      append(words,
             {"--boot-image=" + home_.image.string(), "--runtime-arg", home_.boot_class_path});
    }
    append(words, compiler_options());
    return words;
  }

  CommandWords tier_options() const {
    if (options_.interpreter) return {"-Xint", "-Xusejit:false"};
    if (options_.jit) return {"-Xusejit:true"};
    // deoptimizeAll cannot reach ahead-of-time code. This is the nearest that it can.
    if (uses_our_natives_) return {"-Xusejit:true", "-Xjitthreshold:0"};
    return {"-Xusejit:false"};
  }

  CommandWords dalvikvm() const {
    const char* suffix = site_.is_debug ? "d" : "";
    CommandWords words = wrapper_of(options_);
    append(words, {site_.dalvikvm, fmt::format("-XXlib:libart{}.so", suffix), "-Xcheck:jni",
                   "-Djava.io.tmpdir=" + location_});
    append(words, home_.options());
    append(words, tier_options());
    if (!natives().empty()) words.push_back("-Djava.library.path=" + natives());
    if (needs_jvmti()) words.push_back(fmt::format("-Xplugin:libopenjdkjvmti{}.so", suffix));
    for (const std::string& option : compiler_options())
      append(words, {"-Xcompiler-option", option});
    if (options_.no_verify) words.emplace_back("-Xverify:none");
    if (options_.gc_verify) append(words, {"-Xgc:preverify", "-Xgc:postverify"});
    if (options_.gc_stress) append(words, {"-Xgc:gcstress", "-Xms2m", "-Xmx16m"});
    if (options_.trace) {
      append(words,
             {"-Xmethod-trace", "-Xmethod-trace-file-size:2000000",
              "-Xmethod-trace-file:" + (options_.stream ? "/dev/null" : location_ + "/trace.bin")});
    }
    if (options_.stream) words.emplace_back("-Xmethod-trace-stream");
    append(words, options_.art_options);

    std::string class_path = jar(".jar");
    if (options_.secondary) class_path += ':' + jar("-ex.jar");
    if (fs::exists(test_.work / kRuntimeDexName))
      class_path += ':' + location_ + '/' + kRuntimeDexName;
    append_program(words, options_, class_path);
    return words;
  }

  const TestSite& site_;
  const RunOptions& options_;
  const BuiltTest& test_;
  std::string location_;
  ArtHome home_;
  bool uses_our_natives_;
  bool wants_aot_;
};

}  // namespace

VmCommands commands_for(const TestSite& site, const RunOptions& options, const BuiltTest& test,
                        const std::string& location) {
  VmCommands commands = options.jvm ? jvm_commands(site, translated_for_jvm(options), test)
                                    : ArtCommands(site, options, test, location).make();
  commands.environment.push_back("DEX_LOCATION=" + location);
  return commands;
}

}  // namespace deoptcheck::run_test
