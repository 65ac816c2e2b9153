#include "harness/vms/art/host/dalvikvm_launcher.h"

#include <fmt/format.h>

#include "harness/vms/art/common/art_home.h"
#include "support/error.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

constexpr int kReleaseForDex = 8;

// The programs and libraries of one ART that a run with these options uses.
struct ArtInstall {
  ArtInstall(Target& where, VmInstall found, const RunOptions& options);

  Target& target;
  VmInstall vm;
  bool is_debug = false;
  std::string instruction_set;
  fs::path dalvikvm;
  fs::path dex2oat;      // empty if there is none
  fs::path own_natives;  // the directory of the libarttest that was built with it, if one was
};

ArtInstall::ArtInstall(Target& where, VmInstall found, const RunOptions& options)
    : target(where), vm(std::move(found)) {
  const auto first_of = [&](std::initializer_list<fs::path> paths) -> fs::path {
    for (const fs::path& path : paths) {
      if (target.has_file(path)) return path;
    }
    return {};
  };
  const fs::path libraries = vm.library.parent_path();
  is_debug = target.has_file(libraries / "libartd.so") &&
             (!options.release || !target.has_file(libraries / "libart.so"));

  const bool is_wide = libraries.filename() == "lib64";
  const std::string machine = run_command(target.command_in("/", {}, {"uname", "-m"})).text;
  const bool is_arm = machine.starts_with("a");
  instruction_set = is_arm ? "arm" : "x86";
  if (is_wide) instruction_set += is_arm ? "64" : "_64";
  if (machine.starts_with("riscv")) instruction_set = "riscv64";

  const fs::path bin = vm.home / "bin";
  const std::string bits = is_wide ? "64" : "32";
  dalvikvm = first_of({bin / ("dalvikvm" + bits), bin / "dalvikvm"});
  if (dalvikvm.empty()) throw InputError(vm.home.string() + ": has no bin/dalvikvm");
  const std::string compiler = is_debug ? "dex2oatd" : "dex2oat";
  dex2oat = first_of({bin / (compiler + bits), bin / compiler});

  // The other kind would load the other libart into the process.
  if (is_debug == options.release) return;
  const std::string library = fmt::format("lib{}.so", options.library_name());
  const std::string tests = is_wide ? "nativetest64" : "nativetest";
  own_natives = first_of({libraries / library, vm.home / tests / library,
                          fs::path("/data") / tests / "art" / instruction_set / library})
                    .parent_path();
}

// Puts the commands for ART together.
class ArtCommands {
 public:
  ArtCommands(const ArtInstall& art, const RunOptions& options, const BuiltTest& test,
              const std::string& location)
      : art_(art),
        options_(options),
        test_(test),
        location_(location),
        home_(describe_art_home(art.vm.home, location,
                                [&](const fs::path& path) { return art.target.has_file(path); })),
        uses_our_natives_(test.needs.loads_library && art.own_natives.empty()),
        wants_aot_(!options.interpreter && !options.jit) {}

  VmCommands make() const {
    VmCommands commands{home_.environment, {}, ""};
    if (!options_.external_log_tags) {
      commands.environment.emplace_back(options_.dev ? "ANDROID_LOG_TAGS=*:d"
                                                     : "ANDROID_LOG_TAGS=*:e");
    }
    std::vector<std::string> libraries;
    if (!home_.image.empty()) libraries.push_back(art_.vm.library.parent_path());
    if (!natives().empty()) libraries.push_back(natives());
    if (!libraries.empty()) {
      commands.environment.push_back(fmt::format("LD_LIBRARY_PATH={}", fmt::join(libraries, ":")));
    }
    if (wants_aot_ && !options_.no_prebuild && !uses_our_natives_) {
      if (art_.dex2oat.empty())
        return {{}, {}, "this ART has no dex2oat: use --jit or --interpreter"};
      commands.steps.push_back({"mkdir", "-p", "oat/" + art_.instruction_set});
      commands.steps.push_back(dex2oat());
    }
    commands.steps.push_back(dalvikvm());
    return commands;
  }

 private:
  std::string jar(const char* ending) const { return location_ + '/' + test_.name + ending; }

  std::string natives() const {
    if (!test_.needs.loads_library) return "";
    return uses_our_natives_ ? fs::path(art_.target.shim()).parent_path() : art_.own_natives;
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
        {art_.dex2oat, "--dex-file=" + jar(".jar"),
         fmt::format("--oat-file={}/oat/{}/{}.odex", location_, art_.instruction_set, test_.name),
         "--instruction-set=" + art_.instruction_set, "--class-loader-context=PCL[]",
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
    const char* suffix = art_.is_debug ? "d" : "";
    CommandWords words = wrapper_of(options_);
    append(words, {art_.dalvikvm, fmt::format("-XXlib:libart{}.so", suffix), "-Xcheck:jni",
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

  const ArtInstall& art_;
  const RunOptions& options_;
  const BuiltTest& test_;
  std::string location_;
  ArtHome home_;
  bool uses_our_natives_;
  bool wants_aot_;
};

class DalvikvmLauncher : public Launcher {
 public:
  DalvikvmLauncher(Target& target, const VmInstall& vm, const RunOptions& options)
      : art_(target, vm, options), options_(options) {}

  int release() const override { return kReleaseForDex; }
  bool has_own_natives() const override { return !art_.own_natives.empty(); }

  fs::path library() const override {
    return art_.vm.library.parent_path() / (art_.is_debug ? "libartd.so" : "libart.so");
  }

  std::string version() const override {
    std::vector<std::string> environment;
    if (art_.target.name().empty()) {
      environment.push_back("LD_LIBRARY_PATH=" + library().parent_path().string());
    }
    const CommandWords words = {art_.dalvikvm, "-XXlib:" + library().filename().string(),
                                "-showversion"};
    const std::string answer = run_command(art_.target.command_in("/", environment, words)).text;
    constexpr std::string_view kLead = "ART version ";
    const size_t lead = answer.find(kLead);
    if (lead == std::string::npos) return "";
    const size_t start = lead + kLead.size();
    return answer.substr(start, answer.find_first_of(" \r\n", start) - start);
  }

  VmCommands commands_for(const BuiltTest& test, const std::string& location) const override {
    return ArtCommands(art_, options_, test, location).make();
  }

 private:
  ArtInstall art_;
  RunOptions options_;
};

}  // namespace

std::unique_ptr<Launcher> make_dalvikvm_launcher(Target& target, const VmInstall& vm,
                                                 const RunOptions& options) {
  return std::make_unique<DalvikvmLauncher>(target, vm, options);
}

}  // namespace deoptcheck::run_test
