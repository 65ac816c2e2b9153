#include <jvmti.h>

#include <cstdio>

extern "C" JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* /*reserved*/) {
  void* env = nullptr;
  std::fprintf(stderr, "attached with %s\n", options);
  return vm->GetEnv(&env, JNI_VERSION_1_6);
}
