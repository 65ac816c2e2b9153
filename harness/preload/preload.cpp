// Preloaded into each process of a stressed command. It hands the creation of a VM to the harness,
// and passes itself on to children whose environment has been cleared, as jtreg's are.
// JAVA_TOOL_OPTIONS would not reach those, and makes a VM print a line. This runs in programs of
// any kind, also between vfork and exec, so it uses no C++ library and allocates nothing.

#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/model/worker_files.h"

#define EXPORTED extern "C" [[gnu::visibility("default")]]

namespace {

using CreateVm = int (*)(void* vm, void* env, void* arguments);
using FindSymbol = void* (*)(void* handle, const char* name);
using Words = char* const*;

constexpr const char* kVariable = "LD_PRELOAD=";
constexpr const char* kCreateVm = "JNI_CreateJavaVM";

// The link in the command's directory, by which this library was loaded.
const char* own_path = nullptr;
CreateVm real_create_vm = nullptr;

FindSymbol real_dlsym() {
  static FindSymbol known = nullptr;
  // The first of these is today's, and the others are the oldest of each processor.
  for (const char* version :
       {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.3", "GLIBC_2.2"}) {
    if (known == nullptr)
      known = reinterpret_cast<FindSymbol>(::dlvsym(RTLD_NEXT, "dlsym", version));
  }
  return known;
}

template <typename Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(real_dlsym()(RTLD_NEXT, name));
}

struct Originals {
  decltype(&::execve) execve;
  decltype(&::execvpe) execvpe;
  decltype(&::posix_spawn) posix_spawn;
  decltype(&::posix_spawnp) posix_spawnp;
} originals;

[[gnu::constructor]] void look_up_originals() {
  Dl_info self{};
  if (::dladdr(&originals, &self) != 0) own_path = self.dli_fname;
  originals = {next<decltype(::execve)>("execve"), next<decltype(::execvpe)>("execvpe"),
               next<decltype(::posix_spawn)>("posix_spawn"),
               next<decltype(::posix_spawnp)>("posix_spawnp")};
}

int create_vm(void* vm, void* env, void* arguments) {
  using Create = int(const char* directory, CreateVm create, void* vm, void* env, void* arguments);
  std::array<char, PATH_MAX> path{};
  const int directory = static_cast<int>(std::strrchr(own_path, '/') - own_path);
  std::snprintf(path.data(), path.size(), "%.*s/%s", directory, own_path,
                deoptcheck::kStressLibraryName);
  std::array<char, PATH_MAX> target{};
  void* library = ::realpath(path.data(), target.data()) != nullptr
                      ? ::dlopen(target.data(), RTLD_NOW)
                      : nullptr;
  auto* create = library != nullptr
                     ? reinterpret_cast<Create*>(real_dlsym()(library, "deoptcheck_create_vm"))
                     : nullptr;
  path.at(directory) = '\0';
  return create != nullptr ? create(path.data(), real_create_vm, vm, env, arguments)
                           : real_create_vm(vm, env, arguments);
}

// Calls `start` with the environment, and this library in it for as long as the runner keeps the
// link. Without that the loader of a daemon's children would complain.
template <typename Start>
int with_preload(Words given, Start start) {
  if (originals.execve == nullptr) look_up_originals();
  size_t count = 0;
  const char* others = "";
  while (given != nullptr && given[count] != nullptr) ++count;
  auto** environment = static_cast<char**>(alloca((count + 2) * sizeof(char*)));
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    if (std::strncmp(given[i], kVariable, std::strlen(kVariable)) == 0) {
      others = given[i] + std::strlen(kVariable);
    } else {
      environment[kept++] = given[i];
    }
  }
  const char* own = std::strstr(others, own_path);
  const bool is_wanted = ::access(own_path, F_OK) == 0;
  if (is_wanted == (own != nullptr)) return start(given);

  const size_t bytes = std::strlen(kVariable) + std::strlen(others) + std::strlen(own_path) + 2;
  environment[kept] = static_cast<char*>(alloca(bytes));
  environment[kept + 1] = nullptr;
  if (is_wanted) {
    std::snprintf(environment[kept], bytes, "%s%s%s%s", kVariable, others,
                  *others != '\0' ? ":" : "", own_path);
  } else {
    std::snprintf(environment[kept], bytes, "%s%.*s%s", kVariable, static_cast<int>(own - others),
                  others, own + std::strlen(own_path));
  }
  return start(environment);
}

[[gnu::noinline]] void* find_create_vm(void* handle) {
  void* found = real_dlsym()(handle, kCreateVm);
  Dl_info holder{};
  if (found == nullptr || (::dladdr(found, &holder) != 0 && holder.dli_fname == own_path))
    return found;
  real_create_vm = reinterpret_cast<CreateVm>(found);
  return reinterpret_cast<void*>(create_vm);
}

}  // namespace

// The real one searches relative to its caller, so the call of it must be a jump.
EXPORTED void* dlsym(void* handle, const char* name) noexcept {
  if (std::strcmp(name, kCreateVm) == 0) return find_create_vm(handle);
  return real_dlsym()(handle, name);
}

// For a launcher that is linked with the VM's library.
EXPORTED int JNI_CreateJavaVM(void* vm, void* env,
                              void* arguments) {  // NOLINT(readability-identifier-naming)
  real_create_vm = next<int(void*, void*, void*)>(kCreateVm);
  return real_create_vm != nullptr ? create_vm(vm, env, arguments) : -1;
}

EXPORTED int execve(const char* path, Words argv, Words envp) noexcept {
  return with_preload(envp, [&](Words all) { return originals.execve(path, argv, all); });
}

EXPORTED int execvpe(const char* file, Words argv, Words envp) noexcept {
  return with_preload(envp, [&](Words all) { return originals.execvpe(file, argv, all); });
}

EXPORTED int execv(const char* path, Words argv) noexcept { return execve(path, argv, environ); }

EXPORTED int execvp(const char* file, Words argv) noexcept { return execvpe(file, argv, environ); }

EXPORTED int posix_spawn(pid_t* pid, const char* path,
                         const posix_spawn_file_actions_t* file_actions,
                         const posix_spawnattr_t* attrp, Words argv, Words envp) {
  return with_preload(envp, [&](Words all) {
    return originals.posix_spawn(pid, path, file_actions, attrp, argv, all);
  });
}

EXPORTED int posix_spawnp(pid_t* pid, const char* file,
                          const posix_spawn_file_actions_t* file_actions,
                          const posix_spawnattr_t* attrp, Words argv, Words envp) {
  return with_preload(envp, [&](Words all) {
    return originals.posix_spawnp(pid, file, file_actions, attrp, argv, all);
  });
}
