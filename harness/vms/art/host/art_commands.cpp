#include "harness/vms/art/host/art_commands.h"

#include <fmt/format.h>

#include "support/text.h"

namespace deoptcheck::run_test {

ArtCommands::ArtCommands(const ArtInstall& art, const RunOptions& options, const BuiltTest& test,
                         std::string location, const std::function<fs::path()>& our_natives)
    : art_(art), options_(options), test_(test), location_(std::move(location)) {
  if (test.needs.loads_library && art.own_natives.empty() && test.needs.unmet().empty())
    our_natives_ = our_natives();
}

VmCommands ArtCommands::make() const {
  if (std::string reason = lack(); !reason.empty()) return VmCommands::none(std::move(reason));
  VmCommands commands{environment(), {}, ""};
  const std::string code = "oat/" + art_.instruction_set;
  // An earlier step of the test may have compiled otherwise.
  commands.steps.push_back({"sh", "-c", R"(rm -rf oat dalvik-cache && mkdir -p "$0" "$1")", code,
                            "dalvik-cache/" + art_.instruction_set});
  if (const fs::path& folder = art_.home.linked_folder; !folder.empty())
    commands.steps.push_back({"ln", "-sfn", folder, art_.home.link_name()});
  if (options_.profile) commands.steps.push_back(profman());
  if (!options_.no_prebuild && our_natives_.empty() && !art_.dex2oat.empty()) {
    add_dex2oat("", commands.steps);
    if (has_jar("-ex") && options_.secondary_compilation) add_dex2oat("-ex", commands.steps);
  }
  if (options_.sync) commands.steps.push_back({"sync"});
  commands.steps.push_back(dalvikvm());
  if (!options_.image) commands.noise = {"Could not create image space", "Unable to open file"};
  return commands;
}

std::string ArtCommands::jar(const char* ending) const {
  return fmt::format("{}/{}{}.jar", location_, test_.name, ending);
}

bool ArtCommands::has_jar(const char* ending) const {
  return is_present(test_.work / fs::path(jar(ending)).filename());
}

bool ArtCommands::needs_jvmti() const {
  return !our_natives_.empty() || !options_.agents.empty() || options_.jvmti;
}

std::string ArtCommands::lack() const {
  if (options_.jvmti ? art_.agent.empty() : art_.own_natives.empty()) {
    if (std::string need = need_of_own_libraries(test_, options_); !need.empty()) return need;
  }
  if (wants_aot() && !options_.no_prebuild && our_natives_.empty() && art_.dex2oat.empty())
    return "this ART has no dex2oat: use --jit or --interpreter";
  if (options_.profile && art_.profman.empty())
    return "it asks for profile, and this ART has no profman";
  if (has_jar("-bcpex") && art_.is_of_device())
    return "it has a src-bcpex, which cannot be added to a device's boot class path";
  return "";
}

// ART's script logs from one level, and compares from another.
std::string ArtCommands::log_tags() const {
  if (options_.dev) return "*:d";
  constexpr std::string_view kLevels = "vdiwefs";
  const std::string compared = lowercase(options_.diff_min_log_tag);
  const std::string& logged = options_.android_log_tags;
  const bool is_plain = logged.size() == 3 && logged.starts_with("*:");
  return is_plain && kLevels.find(logged[2]) < kLevels.find(compared) ? "*:" + compared : logged;
}

std::vector<std::string> ArtCommands::environment() const {
  std::vector<std::string> entries = art_.home.environment;
  std::erase(entries, "ANDROID_DATA=.");
  if (!art_.is_of_device()) entries.push_back("ANDROID_DATA=" + location_);
  if (!options_.external_log_tags) entries.push_back("ANDROID_LOG_TAGS=" + log_tags());
  std::vector<std::string> libraries;
  if (!art_.is_of_device()) libraries.push_back(art_.library.parent_path());
  for (const fs::path& natives : {art_.own_natives, our_natives_}) {
    if (!natives.empty()) libraries.push_back(natives);
  }
  if (!libraries.empty())
    entries.push_back(fmt::format("LD_LIBRARY_PATH={}", fmt::join(libraries, ":")));
  // These use ART's own C++, which the namespace of a class loader does not see.
  if (art_.is_of_device() && !art_.own_natives.empty()) {
    entries.push_back(fmt::format(
        "NATIVELOADER_DEFAULT_NAMESPACE_LIBS=libartagent{0}.so:libarttest{0}.so:libtiagent{0}.so",
        art_.suffix()));
  }
  return entries;
}

fs::path ArtCommands::image() const {
  return options_.image ? art_.home.image : fs::path("/system/non-existent/boot.art");
}

CommandWords ArtCommands::compiler_options() const {
  CommandWords words;
  if (art_.has_test_mode) words.emplace_back("--compile-art-test");
  if (options_.debuggable || !our_natives_.empty() || !options_.agents.empty())
    words.emplace_back("--debuggable");
  if (options_.baseline) words.emplace_back("--baseline");
  if (options_.profile)
    words.push_back(fmt::format("--profile-file={}/{}.prof", location_, test_.name));
  append(words, options_.compiler_options);
  return words;
}

CommandWords ArtCommands::profman() const {
  CommandWords words = {art_.profman, "--create-profile-from=profile",
                        fmt::format("--reference-profile-file={}.prof", test_.name)};
  for (const char* ending : {"", "-ex"}) {
    if (*ending != '\0' && (!has_jar(ending) || !options_.secondary_compilation)) continue;
    append(words, {"--apk=" + jar(ending), "--dex-location=" + jar(ending)});
  }
  return words;
}

void ArtCommands::add_dex2oat(const char* ending, std::vector<CommandWords>& steps) const {
  const bool is_main = *ending == '\0';
  const std::string stem =
      fmt::format("{}/oat/{}/{}{}", location_, art_.instruction_set, test_.name, ending);
  std::string context = is_main ? "PCL[]" : options_.secondary_class_loader_context;
  if (context.empty())
    context = fmt::format("{}PCL[{}]", options_.secondary ? "" : "PCL[];", jar(""));

  CommandWords words = wrapper_of(options_);
  append(words, {art_.dex2oat, "--dex-file=" + jar(ending), "--oat-file=" + stem + ".odex",
                 "--instruction-set=" + art_.instruction_set, "--class-loader-context=" + context,
                 fmt::format("--watchdog-timeout={}000", options_.dex2oat_timeout),
                 "--generate-mini-debug-info", "--compiler-filter=speed"});
  if (!image().empty()) words.push_back("--boot-image=" + image().string());
  for (const std::string& option : art_.home.boot_options())
    append(words, {"--runtime-arg", option});
  if (options_.image && options_.app_image &&
      (is_main || (options_.secondary_app_image && !options_.jvmti))) {
    append(words, {"--app-image-file=" + stem + ".art", "--resolve-startup-const-strings=true"});
  }
  append(words, options_.compiler_only_options);
  append(words, compiler_options());
  if (!wants_aot()) words.emplace_back("--compiler-filter=verify");
  if (options_.no_verify) words.emplace_back("--compiler-filter=assume-verified");
  steps.push_back(words);

  if (!options_.vdex) return;
  if (options_.vdex_filter.empty()) return steps.push_back({"rm", stem + ".odex"});
  append(words, {"--compiler-filter=" + options_.vdex_filter, "--input-vdex=" + stem + ".vdex"});
  steps.push_back(words);
}

CommandWords ArtCommands::tier_options() const {
  if (options_.interpreter) return {"-Xint", "-Xusejit:false"};
  // deoptimizeAll cannot reach ahead-of-time code. This is the nearest that it can.
  if (!options_.jit && !our_natives_.empty()) return {"-Xusejit:true", "-Xjitthreshold:0"};
  return {options_.jit ? "-Xusejit:true" : "-Xusejit:false"};
}

CommandWords ArtCommands::checking_options() const {
  CommandWords words = {"-Xcheck:jni"};
  if (options_.no_verify) words.emplace_back("-Xverify:none");
  if (options_.verify_soft_fail) words.emplace_back("-Xverify:softfail");
  if (options_.gc_verify) append(words, {"-Xgc:preverify", "-Xgc:postverify"});
  if (options_.gc_stress) append(words, {"-Xgc:gcstress", "-Xms2m", "-Xmx16m"});
  if (options_.trace) {
    append(words,
           {"-Xmethod-trace", "-Xmethod-trace-file-size:2000000",
            "-Xmethod-trace-file:" + (options_.stream ? "/dev/null" : location_ + "/trace.bin")});
  }
  if (options_.stream) words.emplace_back("-Xmethod-trace-stream");
  return words;
}

CommandWords ArtCommands::dalvikvm() const {
  CommandWords words = wrapper_of(options_);
  append(words, {art_.dalvikvm, "-XXlib:" + art_.library.filename().string(),
                 "-Djava.io.tmpdir=" + location_});
  ArtHome home = art_.home;
  home.image = image();
  if (has_jar("-bcpex")) {
    home.boot_jars.push_back(jar("-bcpex"));
    if (!home.boot_locations.empty()) home.boot_locations.push_back(jar("-bcpex"));
  }
  append(words, home.options());
  if (!art_.is_of_device()) words.emplace_back(options_.relocate ? "-Xrelocate" : "-Xnorelocate");
  append(words, tier_options());
  if (!our_natives_.empty()) words.push_back("-Djava.library.path=" + our_natives_.string());
  if (needs_jvmti()) words.push_back(fmt::format("-Xplugin:libopenjdkjvmti{}.so", art_.suffix()));
  if (options_.jvmti) {
    append(words, {fmt::format("-agentpath:{}={},art", art_.agent.filename().string(), test_.name),
                   "-Xjitthreshold:1"});
  }
  for (const std::string& option : compiler_options()) append(words, {"-Xcompiler-option", option});
  append(words, checking_options());
  if (options_.zygote) words.emplace_back("-Xzygote");
  append(words, options_.art_options);

  std::string class_path = jar("");
  if (has_jar("-aotex")) class_path += ':' + jar("-aotex");
  if (options_.secondary) class_path += ':' + jar("-ex");
  const bool needs_runtime = !our_natives_.empty() || test_.needs.uses_runtime;
  if (needs_runtime) class_path += fmt::format(":{}/{}", location_, kRuntimeDexName);
  append_program(words, options_, class_path, art_.test_libraries);
  return words;
}

}  // namespace deoptcheck::run_test
