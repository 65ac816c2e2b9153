#include "jni/tracing/method_table.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <vector>

#include "jni/base/checked.h"

namespace deoptcheck::shim {
namespace {

// An open hash table that is read without a lock while one writer adds to it.
class MethodIndex {
 public:
  explicit MethodIndex(size_t size) : slots_(size), mask_(size - 1) {}

  size_t size() const { return slots_.size(); }

  KnownMethod* find(jmethodID id) const {
    for (size_t at = hash(id);; ++at) {
      KnownMethod* method = slots_[at & mask_].load(std::memory_order_acquire);
      if (method == nullptr || method->id == id) return method;
    }
  }

  void add(KnownMethod& method) {
    size_t at = hash(method.id);
    while (slots_[at & mask_] != nullptr) ++at;
    slots_[at & mask_] = &method;
  }

 private:
  static size_t hash(jmethodID id) {
    return reinterpret_cast<uintptr_t>(id) * uint64_t{0x9E3779B97F4A7C15} >> 32;
  }

  std::vector<std::atomic<KnownMethod*>> slots_;
  size_t mask_;
};

struct MethodTable {
  std::mutex mutex;
  std::deque<KnownMethod> methods;
  std::deque<MethodIndex> indexes;  // the outgrown ones may still have readers
  std::atomic<MethodIndex*> index{&indexes.emplace_back(1024)};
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

[[gnu::noinline]] KnownMethod& add_method(JNIEnv* env, jmethodID id) {
  // The VM may park this thread in any call, so none is made under the lock.
  profile::TraceMethod described = ask_vm_about(env, id);
  const std::lock_guard lock(table.mutex);
  MethodIndex* index = table.index;
  if (KnownMethod* known = index->find(id)) return *known;
  if (table.methods.size() * 2 >= index->size()) {
    index = &table.indexes.emplace_back(index->size() * 2);
    for (KnownMethod& method : table.methods) index->add(method);
    table.index = index;
  }
  described.index = static_cast<uint32_t>(table.methods.size());
  KnownMethod& method = table.methods.emplace_back();
  method.id = id;
  method.traced = std::move(described);
  index->add(method);
  return method;
}

}  // namespace

KnownMethod& known_method(JNIEnv* env, jmethodID method) {
  KnownMethod* known = table.index.load(std::memory_order_acquire)->find(method);
  return known != nullptr ? *known : add_method(env, method);
}

const profile::TraceMethod& trace_method(JNIEnv* env, jmethodID method) {
  return known_method(env, method).traced;
}

const profile::TraceMethod& trace_method(uint32_t index) {
  const std::lock_guard lock(table.mutex);
  return table.methods.at(index).traced;
}

jmethodID traced_method_id(uint32_t index) {
  const std::lock_guard lock(table.mutex);
  return table.methods.at(index).id;
}

}  // namespace deoptcheck::shim
