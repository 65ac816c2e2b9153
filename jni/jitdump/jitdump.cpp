#include "jni/jitdump/jitdump.h"

#include <algorithm>
#include <cstdio>

#include "jni/base/checked.h"
#include "jni/jitdump/jitdump_file.h"
#include "jni/jitdump/jitdump_tiers.h"

namespace deoptcheck::shim {
namespace {

struct Jitdump {
  JitdumpFile file;
  std::optional<HotSpotTiers> tiers;
};

// Never destroyed: the VM's threads go on compiling while the process exits.
Jitdump* active_jitdump = nullptr;

// Takes one type from the front of a descriptor, and spells it as Java does.
std::string take_java_type(std::string_view& descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  descriptor.remove_prefix(dimensions);
  std::string type;
  if (descriptor.front() == 'L') {
    type = descriptor.substr(1, descriptor.find(';') - 1);
    std::ranges::replace(type, '/', '.');
    descriptor.remove_prefix(type.size() + 2);
  } else {
    static constexpr const char* kPrimitives[] = {"boolean", "byte", "char",  "short",
                                                  "int",     "long", "float", "double"};
    type = kPrimitives[std::string_view("ZBCSIJFD").find(descriptor.front())];
    descriptor.remove_prefix(1);
  }
  for (size_t i = 0; i < dimensions; ++i) type += "[]";
  return type;
}

// "java.lang.String.indexOf(int, int)"
std::string java_method_name(jvmtiEnv* jvmti, jmethodID method) {
  jclass holder = nullptr;
  JvmtiMemory<char> holder_descriptor(jvmti);
  JvmtiMemory<char> name(jvmti);
  JvmtiMemory<char> descriptor(jvmti);
  if (jvmti->GetMethodDeclaringClass(method, &holder) != JVMTI_ERROR_NONE ||
      jvmti->GetClassSignature(holder, holder_descriptor.out(), nullptr) != JVMTI_ERROR_NONE ||
      jvmti->GetMethodName(method, name.out(), descriptor.out(), nullptr) != JVMTI_ERROR_NONE) {
    return "unknown.method()";
  }
  std::string_view rest = holder_descriptor.get();
  std::string text = fmt::format("{}.{}(", take_java_type(rest), name.get());
  for (rest = descriptor.get() + 1; rest.front() != ')';) {
    text += take_java_type(rest);
    if (rest.front() != ')') text += ", ";
  }
  return text + ')';
}

std::string_view tier_prefix(jvmtiEnv* jvmti, jmethodID method, const void* code) {
  jboolean is_native = JNI_FALSE;
  jvmti->IsMethodNative(method, &is_native);
  if (is_native == JNI_TRUE) return "Native:";
  const std::optional<HotSpotTiers>& tiers = active_jitdump->tiers;
  const std::optional<Compilation> compilation = tiers ? tiers->compilation_at(code) : std::nullopt;
  if (!compilation) return "";
  if (compilation->level == 4) return compilation->is_osr ? "C2-OSR:" : "C2:";
  return compilation->is_osr ? "C1-OSR:" : "C1:";
}

// No exception may reach the VM.
void report_lost_code(const std::exception& error) {
  std::fprintf(stderr, "deoptcheck agent: code is missing from the jitdump: %s\n", error.what());
}

void JNICALL on_compiled_method(jvmtiEnv* jvmti, jmethodID method, jint size, const void* code,
                                jint /*map_length*/, const jvmtiAddrLocationMap* /*map*/,
                                const void* /*compile_info*/) try {
  const uint64_t time = JitdumpFile::now();
  const std::string name =
      fmt::format("{}{}", tier_prefix(jvmti, method, code), java_method_name(jvmti, method));
  active_jitdump->file.add(time, name, code, size);
} catch (const std::exception& error) {
  report_lost_code(error);
}

void JNICALL on_generated_stub(jvmtiEnv* /*jvmti*/, const char* name, const void* code,
                               jint size) try {
  if (size <= 0) return;
  const std::string_view prefix = std::string_view(name) == "Interpreter" ? "" : "Stub:";
  active_jitdump->file.add(JitdumpFile::now(), fmt::format("{}{}", prefix, name), code, size);
} catch (const std::exception& error) {
  report_lost_code(error);
}

// Methods that were compiled while the VM started had no event.
void JNICALL on_vm_ready(jvmtiEnv* jvmti, JNIEnv* /*env*/, jthread /*thread*/) noexcept {
  jvmti->GenerateEvents(JVMTI_EVENT_COMPILED_METHOD_LOAD);
}

// The directory runs to the end of the options, so that it may hold commas.
std::optional<std::string> jitdump_directory(const char* options) {
  constexpr std::string_view kKey = ",jitdump=";
  const std::string list = fmt::format(",{}", options != nullptr ? options : "");
  const size_t key = list.find(kKey);
  if (key == std::string::npos) return {};
  if (key + kKey.size() == list.size()) throw VmError("jitdump= needs a directory");
  return list.substr(key + kKey.size());
}

}  // namespace

void start_jitdump_if_asked(JavaVM* vm, const char* options) {
  const std::optional<std::string> directory = jitdump_directory(options);
  if (!directory || active_jitdump != nullptr) return;

  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) {
    throw VmError("this VM has no JVMTI");
  }
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_compiled_method_load_events = 1;
  check(jvmti->AddCapabilities(&capabilities), "jitdump: AddCapabilities");
  active_jitdump = new Jitdump{JitdumpFile(*directory), HotSpotTiers::for_vm_at(vm->functions)};

  jvmtiEventCallbacks callbacks{};
  callbacks.VMInit = on_vm_ready;
  callbacks.CompiledMethodLoad = on_compiled_method;
  callbacks.DynamicCodeGenerated = on_generated_stub;
  check(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks), "jitdump: SetEventCallbacks");
  for (const jvmtiEvent event : {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_COMPILED_METHOD_LOAD,
                                 JVMTI_EVENT_DYNAMIC_CODE_GENERATED}) {
    check(jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr), "jitdump: enable events");
  }
}

}  // namespace deoptcheck::shim
