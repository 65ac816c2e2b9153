#include "harness/vms/hotspot/worker/options.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <algorithm>
#include <fstream>

#include "harness/model/worker_files.h"
#include "harness/vms/hotspot/common/hotspot_files.h"
#include "jni/base/agent.h"
#include "jni/tracing/tracing.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr const char* kCompileStressHooks =
    "-XX:CompileCommand=compileonly,java.lang.Deoptcheck*::*";

std::string replace_all(std::string text, std::string_view from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

fs::path log_wanted_by(const std::vector<std::string>& options, bool logs_compilation) {
  constexpr std::string_view kLogFile = "-XX:LogFile=";
  std::string name = logs_compilation ? "hotspot_%p.log" : "";
  for (const std::string& option : options) {
    if (option.starts_with(kLogFile)) name = option.substr(kLogFile.size());
  }
  return replace_all(name, "%p", fmt::format("pid{}", ::getpid()));
}

// Each toggle writes and reads the log, which costs more on a disk. It lasts as long as the
// process.
fs::path log_in_memory(const fs::path& otherwise) {
  const auto file = ::syscall(SYS_memfd_create, "vm.log", MFD_CLOEXEC);
  const fs::path path = fmt::format("/proc/self/fd/{}", file);
  return file >= 0 && ::access(path.c_str(), W_OK) == 0 ? path : otherwise;
}

// A user's compileonly is about the case, and the harness needs its own methods compiled.
bool limits_compiling(const std::vector<std::string>& options) {
  std::string all = fmt::format("{}", fmt::join(with_environment(options), " "));
  constexpr std::string_view kCommandFile = "-XX:CompileCommandFile=";
  for (const std::string& option : options) {
    if (!option.starts_with(kCommandFile)) continue;
    std::ifstream file(option.substr(kCommandFile.size()));
    for (std::string line; std::getline(file, line);) all += line.substr(0, line.find('#'));
  }
  return lowercase(all).find("compileonly") != std::string::npos;
}

// What the java launcher makes of -cp, or of -p and -m.
void add_program(const Launch& launch, std::vector<std::string>& words) {
  std::vector<std::string> classes = launch.class_path;
  if (!launch.main_module.empty()) {
    std::vector<std::string> modules;
    std::ranges::copy_if(classes, std::back_inserter(modules),
                         [](const std::string& path) { return path.ends_with(".jar"); });
    std::erase_if(classes, [](const std::string& path) { return path.ends_with(".jar"); });
    words.insert(words.end(), {fmt::format("--module-path={}", fmt::join(modules, ":")),
                               "--add-modules=" + launch.main_module,
                               "--add-reads=" + launch.main_module + "=ALL-UNNAMED",
                               "-Djdk.module.main=" + launch.main_module});
  }
  words.push_back(fmt::format("-Djava.class.path={}", fmt::join(classes, ":")));
  // Expected files are UTF-8, whatever the locale.
  for (const char* stream : {"stdout", "stderr", "sun.stdout", "sun.stderr"}) {
    words.push_back(fmt::format("-D{}.encoding=UTF-8", stream));
  }
}

}  // namespace

std::vector<std::string> with_environment(const std::vector<std::string>& given) {
  std::vector<std::string> all;
  for (const char* variable : {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"}) {
    const char* options = std::getenv(variable);
    for (const std::string_view word : split(options != nullptr ? options : "", ' ')) {
      if (!word.empty()) all.emplace_back(word);
    }
  }
  all.insert(all.end(), given.begin(), given.end());
  return all;
}

bool has_own_white_box(const std::vector<std::string>& options) {
  return std::ranges::count(with_environment(options), "-XX:+WhiteBoxAPI") > 0;
}

HotSpotOptions stressed_options(const StressWelcome& welcome,
                                const std::vector<std::string>& given) {
  const StressOrders& orders = welcome.orders;
  HotSpotOptions options{given, {}, {}};
  std::vector<std::string>& words = options.words;
  words.insert(words.end(), orders.options.begin(), orders.options.end());
  if (orders.manner == Manner::kPlain) return options;

  const std::vector<std::string> own = with_environment(words);
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(own,
                               [&](const std::string& word) { return word.starts_with(start); });
  };
  const fs::path directory = welcome.directory;
  // Code then runs as soon as it is hot, whatever else the machine is doing.
  if (!has_own_white_box(words)) words.insert(words.begin(), "-Xbatch");
  if (!has("-XX:ErrorFile="))
    words.push_back("-XX:ErrorFile=" + (directory / kErrorLogName).string());
  if (!has("-XX:ReplayDataFile="))
    words.push_back("-XX:ReplayDataFile=" + (directory / kReplayName).string());
  if (orders.tier == Tier::kBaseline) words.emplace_back("-XX:TieredStopAtLevel=1");
  if (limits_compiling(words))
    words.insert(words.end(), {"-XX:CompileCommand=quiet", kCompileStressHooks});
  words.insert(words.end(),
               {fmt::format("-agentpath:{}={}", welcome.shim, shim::kStressOption),
                "-XX:+UnlockDiagnosticVMOptions", "-XX:+WhiteBoxAPI", "-XX:+LogCompilation"});
  const bool is_logged = has("-XX:+LogCompilation") || has("-XX:+LogVMOutput");
  options.log = options.users_log = is_logged ? log_wanted_by(own, true) : "";
  if (!is_logged) options.log = directory / kVmLogName;
  if (orders.keeps_logs) options.users_log = options.log;
  words.push_back("-XX:LogFile=" + options.log.string());
  return options;
}

HotSpotOptions hotspot_options(const Start& start, bool is_jdk8) {
  const Launch& launch = start.launch;
  const fs::path directory = start.directory;
  const bool user_logs = std::ranges::count(launch.options, "-XX:+LogCompilation") > 0;
  HotSpotOptions options;
  options.log = directory / kVmLogName;
  options.users_log = log_wanted_by(launch.options, user_logs);
  if (options.users_log.empty()) options.log = log_in_memory(options.log);

  const char* agent_options = std::getenv(kAgentOptionsVariable);
  std::vector<std::string>& words = options.words;
  words = {"-XX:+UnlockDiagnosticVMOptions",
           "-XX:-UsePerfData",
           "-Xbatch",
           "-Ddeoptcheck.gate=true",
           "-Djava.io.tmpdir=" + start.directory,
           "-Xbootclasspath/a:" + launch.runtime_jar};
  if (launch.class_path.empty()) {
    words.push_back("-Djava.class.path=" + launch.runtime_jar);
  } else {
    add_program(launch, words);
  }
  if (launch.has_agent) {
    words.push_back(fmt::format("-agentpath:{}={}", launch.shim,
                                agent_options != nullptr ? agent_options : ""));
  }
  if (launch.debugging != Debugging::kNone) {
    words.push_back(fmt::format("-D{}={}", shim::kDebuggerProperty,
                                launch.debugging == Debugging::kAll ? "all" : "monitors"));
  }
  if (launch.enables_assertions) words.emplace_back("-ea");
  if (launch.keeps_exception_details) words.emplace_back("-XX:-OmitStackTraceInFastThrow");
  if (!is_jdk8) words.emplace_back("-XX:-CreateCoredumpOnCrash");
  words.insert(words.end(), launch.options.begin(), launch.options.end());

  words.insert(words.end(),
               {"-XX:+WhiteBoxAPI", "-XX:+LogVMOutput", "-XX:LogFile=" + options.log.string(),
                "-XX:ErrorFile=" + (directory / kErrorLogName).string(),
                "-XX:ReplayDataFile=" + (directory / kReplayName).string()});
  if (limits_compiling(launch.options)) {
    words.insert(words.end(),
                 {"-XX:CompileCommand=compileonly,deoptcheck.*::*", kCompileStressHooks,
                  fmt::format("-XX:CompileCommand=compileonly,*{}::*", kCallerSuffix)});
  }
  // It makes the VM record deoptimizations, and its compilers what they did.
  if (launch.compilation != Compilation::kNever) words.emplace_back("-XX:+LogCompilation");
  if (launch.compilation == Compilation::kForcedLoops)
    words.emplace_back("-XX:Tier0BackedgeNotifyFreqLog=0");
  if (launch.compilation == Compilation::kSharedBaseline)
    words.emplace_back("-XX:TieredStopAtLevel=1");
  if (launch.compilation == Compilation::kNever) {
    words.emplace_back("-Xint");
  } else if (launch.compilation != Compilation::kVmDecides) {
    // Hooks make methods huge, and on JDK 8 and 11 each deoptimization costs a recompilation.
    words.insert(words.end(),
                 {"-Xbatch", "-XX:-DontCompileHugeMethods", "-XX:PerMethodRecompilationCutoff=-1",
                  "-XX:PerBytecodeRecompilationCutoff=-1"});
  }
  return options;
}

}  // namespace deoptcheck
