#include "harness/vms/hotspot/worker/options.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <algorithm>

#include "harness/model/worker_files.h"
#include "harness/vms/hotspot/common/hotspot_files.h"

namespace deoptcheck {
namespace {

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

}  // namespace

HotSpotOptions hotspot_options(const Start& start, bool is_jdk8) {
  const Launch& launch = start.launch;
  const fs::path directory = start.directory;
  const bool user_logs = std::ranges::count(launch.options, "-XX:+LogCompilation") > 0;
  HotSpotOptions options;
  options.log = directory / "vm.log";
  options.users_log = log_wanted_by(launch.options, user_logs);
  if (options.users_log.empty()) options.log = log_in_memory(options.log);
  // JDK 8 names a deoptimized frame by its compile id alone.
  options.logs_compilation = user_logs || launch.compilation == Compilation::kVmDecides ||
                             (is_jdk8 && launch.compilation != Compilation::kNever);

  const char* agent_options = std::getenv(kAgentOptionsVariable);
  std::vector<std::string>& words = options.words;
  words = {
      "-XX:+UnlockDiagnosticVMOptions",
      "-XX:-UsePerfData",
      "-Xbatch",
      "-Ddeoptcheck.gate=true",
      "-Djava.class.path=" + launch.runtime_jar,
      "-Djava.io.tmpdir=" + start.directory,
      "-Xbootclasspath/a:" + launch.runtime_jar,
      fmt::format("-agentpath:{}={}", launch.shim, agent_options != nullptr ? agent_options : "")};
  if (!is_jdk8) words.emplace_back("-XX:-CreateCoredumpOnCrash");
  words.insert(words.end(), launch.options.begin(), launch.options.end());

  words.insert(words.end(),
               {"-XX:+WhiteBoxAPI", "-XX:+LogVMOutput", "-XX:LogFile=" + options.log.string(),
                "-XX:ErrorFile=" + (directory / kErrorLogName).string(),
                "-XX:ReplayDataFile=" + (directory / "replay.log").string()});
  if (options.logs_compilation) words.emplace_back("-XX:+LogCompilation");
  switch (launch.compilation) {
    case Compilation::kForcedLoops:
      words.emplace_back("-XX:Tier0BackedgeNotifyFreqLog=0");
      [[fallthrough]];
    case Compilation::kForced:
      // Hooks make methods huge, and on JDK 8 and 11 each deoptimization costs a recompilation.
      words.insert(words.end(),
                   {"-Xbatch", "-XX:-DontCompileHugeMethods", "-XX:PerMethodRecompilationCutoff=-1",
                    "-XX:PerBytecodeRecompilationCutoff=-1"});
      break;
    case Compilation::kNever:
      words.emplace_back("-Xint");
      break;
    case Compilation::kVmDecides:
      break;
  }
  return options;
}

}  // namespace deoptcheck
