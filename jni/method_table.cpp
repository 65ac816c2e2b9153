// Names the methods that traces refer to, once for the life of the process.

#include <algorithm>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "jni/checked.h"
#include "jni/tracing.h"

namespace deoptcheck::shim {
namespace {

struct MethodTable {
  std::mutex mutex;
  std::deque<profile::TraceMethod> methods;
  std::vector<jmethodID> ids;
  std::unordered_map<jmethodID, const profile::TraceMethod*> by_id;
};

MethodTable& table = *new MethodTable;

profile::TraceMethod ask_vm_about(JNIEnv* env, jmethodID method) {
  JvmtiMemory<char> name(jvmti());
  JvmtiMemory<char> descriptor(jvmti());
  JvmtiMemory<char> signature(jvmti());
  JvmtiMemory<char> source(jvmti());
  jclass holder = nullptr;
  if (jvmti()->GetMethodName(method, name.out(), descriptor.out(), nullptr) != JVMTI_ERROR_NONE ||
      jvmti()->GetMethodDeclaringClass(method, &holder) != JVMTI_ERROR_NONE) {
    return {0, "(unloaded)", "(unknown)", "()V", "(unknown)"};
  }
  jvmti()->GetClassSignature(holder, signature.out(), nullptr);
  jvmti()->GetSourceFileName(holder, source.out());
  env->DeleteLocalRef(holder);

  std::string class_name = signature.text();
  if (class_name.size() > 2) class_name = class_name.substr(1, class_name.size() - 2);
  std::ranges::replace(class_name, '/', '.');
  return {0, class_name, name.text(), descriptor.text(),
          source.get() != nullptr ? source.text() : "(unknown)"};
}

}  // namespace

const profile::TraceMethod& trace_method(JNIEnv* env, jmethodID method) {
  std::unique_lock lock(table.mutex);
  if (const auto known = table.by_id.find(method); known != table.by_id.end()) {
    return *known->second;
  }
  // The VM may park this thread in any call, so none is made under the lock.
  lock.unlock();
  profile::TraceMethod described = ask_vm_about(env, method);
  lock.lock();
  const auto [entry, is_new] = table.by_id.try_emplace(method);
  if (is_new) {
    described.index = static_cast<uint32_t>(table.methods.size());
    entry->second = &table.methods.emplace_back(std::move(described));
    table.ids.push_back(method);
  }
  return *entry->second;
}

const profile::TraceMethod& trace_method(uint32_t index) {
  const std::lock_guard lock(table.mutex);
  return table.methods.at(index);
}

jmethodID traced_method_id(uint32_t index) {
  const std::lock_guard lock(table.mutex);
  return table.ids.at(index);
}

}  // namespace deoptcheck::shim
