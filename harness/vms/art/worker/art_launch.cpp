#include "harness/vms/art/worker/art_launch.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "harness/model/worker_files.h"
#include "harness/vms/art/common/art_files.h"
#include "harness/vms/art/common/art_home.h"
#include "harness/vms/art/worker/art_habits.h"
#include "support/error.h"
#include "support/files.h"

namespace deoptcheck {
namespace {

using Words = std::vector<std::string>;

JNIEnv* adopted_env = nullptr;

fs::path first_present(std::initializer_list<fs::path> paths) {
  for (const fs::path& path : paths) {
    if (::access(path.c_str(), F_OK) == 0) return path;
  }
  return {};
}

std::string start_of_file(const fs::path& path, size_t bytes) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  while (text.size() < bytes && read_some(file.get(), text)) continue;
  return text;
}

Words art_options(const Start& start) {
  const Launch& launch = start.launch;
  Words options = {// The sweep's hooks make methods huge.
                   "-Xcompiler-option",
                   "--huge-method-max=1000000",
                   "-Xcompiler-option",
                   "--large-method-max=1000000",
                   fmt::format("-Xplugin:libopenjdkjvmti{}.so", library_suffix(launch.vm_library)),
                   "-Xprofile:wallclock",
                   "-Xuse-stderr-logger",
                   "-Djava.io.tmpdir=" + start.directory,
                   "-cp",
                   launch.runtime_jar};
  // Only debuggable code can be deoptimized at any place, but it is not the code that users run.
  if (launch.has_agent) options.insert(options.end(), {"-Xcompiler-option", "--debuggable"});
  ::setenv("ANDROID_LOG_TAGS", "*:i", 1);
  const ArtHome described =
      describe_art_home(launch.vm_library, start.directory, {is_present, start_of_file});
  for (const std::string& entry : described.environment) {
    const size_t equals = entry.find('=');
    ::setenv(entry.substr(0, equals).c_str(), entry.c_str() + equals + 1, 1);
  }
  std::ranges::move(described.options(), std::back_inserter(options));
  if (!described.linked_folder.empty()) {
    fs::current_path(start.directory);
    fs::create_directory_symlink(described.linked_folder, described.link_name());
  }
  if (launch.compilation == Compilation::kNever) {
    options.emplace_back("-Xint");
  } else {
    // Tracing ends the collection of code for good.
    options.insert(options.end(), {"-Xusejit:true", "-Xjitinitialsize:256M", "-Xjitmaxsize:256M"});
    const bool can_force = has_habit(launch, kCompilesOnRequest);
    if (launch.compilation != Compilation::kVmDecides) {
      options.emplace_back(can_force ? "-Xjitthreshold:60000" : "-Xjitthreshold:0");
    }
    if (!can_force && (launch.compilation == Compilation::kForcedBaseline ||
                       launch.compilation == Compilation::kSharedBaseline)) {
      options.insert(options.end(), {"-Xcompiler-option", "--baseline"});
    }
  }
  // A later -verbose replaces an earlier one.
  std::string verbose = "-verbose:jit,deopt";
  for (const std::string& option : launch.options) {
    if (option == "-Xint") std::erase(options, "-Xusejit:true");
    if (option == "-Xusejit:true" && launch.compilation == Compilation::kNever) continue;
    if (option.starts_with("-verbose:")) {
      verbose += ',' + option.substr(option.find(':') + 1);
    } else {
      options.push_back(option);
    }
  }
  options.push_back(verbose);
  return options;
}

Words own_arguments() {
  const std::string line = start_of_file("/proc/self/cmdline", kMiB);
  const std::vector<std::string_view> words = split(line, '\0');
  return {words.begin() + 1, words.end()};
}

[[noreturn]] void become_dalvikvm(const Start& start, const fs::path& home) {
  const fs::path program = first_present(
      {home / "bin" / (sizeof(void*) == 8 ? "dalvikvm64" : "dalvikvm32"), home / "bin/dalvikvm"});
  if (program.empty()) throw VmError("cannot load libart, and there is no bin/dalvikvm beside it");
  const fs::path saved = fs::path(start.directory) / "start";
  write_file(saved, encode(start));
  Words words = art_options(start);
  words.insert(words.begin(),
               {program, "-XXlib:" + fs::path(start.launch.vm_library).filename().string()});
  words.insert(words.end(),
               {"deoptcheck.driver.Art",
                fs::path(start.launch.shim).replace_filename(kWorkerLibraryName), saved});
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  ::fcntl(kWorkerLinkFd, F_SETFD, 0);
  ::execv(argv.front(), argv.data());
  throw VmError(fmt::format("{}: cannot run: {}", program.string(), describe_errno(errno)));
}

// ART logs to stderr, and the evidence must be there to read as soon as it is logged.
void send_stderr_to_log(const fs::path& directory) {
  const fs::path path = directory / kArtLogName;
  const Fd log(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!log) throw VmError(fmt::format("{}: {}", path.string(), describe_errno(errno)));
  ::dup2(log.get(), STDERR_FILENO);
}

}  // namespace

bool art_mode_has(std::string_view word) {
  const char* mode = std::getenv(kArtModeVariable);
  return mode != nullptr && std::ranges::count(split(mode, ','), word) > 0;
}

void adopt_running_art(JNIEnv* env) { adopted_env = env; }

LaunchedArt launch_art(const Start& start) {
  if (adopted_env != nullptr) return {adopted_env, false, own_arguments()};
  send_stderr_to_log(start.directory);
  const fs::path path = start.launch.vm_library;
  const fs::path home = path.parent_path().parent_path();
  // ART's signal handlers are safe only if libsigchain comes before libc.
  const bool may_embed =
      ::dlsym(RTLD_DEFAULT, "AddSpecialSignalHandlerFn") != nullptr && !art_mode_has("dalvikvm");
  void* library = may_embed ? ::dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL) : nullptr;
  void* create = library != nullptr ? ::dlsym(library, "JNI_CreateJavaVM") : nullptr;
  if (create == nullptr) become_dalvikvm(start, home);

  Words words = art_options(start);
  std::vector<JavaVMOption> options;
  for (std::string& word : words) options.push_back({word.data(), nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_1_6, static_cast<jint>(options.size()), options.data(),
                           JNI_FALSE};
  JavaVM* vm = nullptr;
  JNIEnv* env = nullptr;
  const jint status =
      reinterpret_cast<jint (*)(JavaVM**, JNIEnv**, void*)>(create)(&vm, &env, &arguments);
  if (status != JNI_OK) throw VmError(fmt::format("JNI_CreateJavaVM gave error {}", status));
  return {env, true, std::move(words)};
}

}  // namespace deoptcheck
