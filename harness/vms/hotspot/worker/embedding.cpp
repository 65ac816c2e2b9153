#include "harness/vms/hotspot/worker/embedding.h"

#include <dlfcn.h>
#include <fcntl.h>

#include <cstdarg>
#include <cstdio>

namespace deoptcheck {
namespace {

EndingHandler ending_handler = nullptr;
FILE* vm_console = nullptr;
thread_local bool vm_is_silenced = false;

jint JNICALL print_for_vm(FILE* stream, const char* format, va_list arguments) {
  const bool is_console = stream == stdout || stream == stderr;
  if (is_console && vm_is_silenced) return 0;
  const int count =
      std::vfprintf(is_console && vm_console != nullptr ? vm_console : stream, format, arguments);
  // Without this hook the VM writes there unbuffered.
  if (is_console) std::fflush(stream);
  return count;
}

void JNICALL on_vm_exit(jint status) { ending_handler(status); }
void JNICALL on_vm_abort() { ending_handler(std::nullopt); }

template <typename Function>
Function* symbol_in(void* library, const char* name) {
  void* address = ::dlsym(library, name);
  if (address == nullptr) throw VmError(::dlerror());
  return reinterpret_cast<Function*>(address);
}

}  // namespace

EmbeddedHotSpot embed_hotspot(const Start& start, EndingHandler on_ending) {
  void* library = ::dlopen(start.launch.vm_library.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) throw VmError(::dlerror());
  JavaVMInitArgs arguments{JNI_VERSION_9, 0, nullptr, JNI_FALSE};
  const bool is_jdk8 =
      symbol_in<jint(void*)>(library, "JNI_GetDefaultJavaVMInitArgs")(&arguments) != JNI_OK;

  EmbeddedHotSpot embedded{nullptr, hotspot_options(start, is_jdk8),
                           symbol_in<void(jint)>(library, "JVM_Halt")};
  ending_handler = on_ending;
  vm_console = ::fdopen(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "w");
  if (vm_console == nullptr) vm_console = stderr;
  std::setvbuf(vm_console, nullptr, _IONBF, 0);
  std::vector<JavaVMOption> options = {
      printing_option(),
      {const_cast<char*>("exit"), reinterpret_cast<void*>(on_vm_exit)},
      {const_cast<char*>("abort"), reinterpret_cast<void*>(on_vm_abort)}};
  for (std::string& word : embedded.options.words) options.push_back({word.data(), nullptr});
  arguments = {JNI_VERSION_1_8, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  JavaVM* vm = nullptr;
  const jint status = symbol_in<jint(JavaVM**, JNIEnv**, void*)>(library, "JNI_CreateJavaVM")(
      &vm, &embedded.env, &arguments);
  if (status != JNI_OK) throw VmError(fmt::format("JNI_CreateJavaVM gave error {}", status));
  return embedded;
}

JavaVMOption printing_option() {
  return {const_cast<char*>("vfprintf"), reinterpret_cast<void*>(print_for_vm)};
}

ScopedSilence::ScopedSilence() { vm_is_silenced = true; }
ScopedSilence::~ScopedSilence() { vm_is_silenced = false; }

}  // namespace deoptcheck
