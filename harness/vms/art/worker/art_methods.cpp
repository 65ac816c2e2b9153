#include "harness/vms/art/worker/art_methods.h"

#include <algorithm>
#include <span>

namespace deoptcheck {
namespace {

std::string joined_name(const profile::TraceMethod& method) {
  return method.class_name + '.' + method.name + method.descriptor;
}

}  // namespace

const profile::TraceMethod& ArtMethods::named(profile::TraceMethod method) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = by_name_.try_emplace(joined_name(method));
  if (is_new) {
    method.index = static_cast<uint32_t>(methods_.size());
    entry->second = &methods_.emplace_back(std::move(method));
  }
  return *entry->second;
}

const profile::TraceMethod& ArtMethods::with_id(JNIEnv* env, jmethodID id) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = by_id_.find(id); known != by_id_.end()) return *known->second;
  }
  const LocalFrame frame(env);
  shim::JvmtiMemory<char> name(jvmti_);
  shim::JvmtiMemory<char> descriptor(jvmti_);
  shim::JvmtiMemory<char> signature(jvmti_);
  shim::JvmtiMemory<char> source(jvmti_);
  jclass holder = nullptr;
  jvmti_->GetMethodName(id, name.out(), descriptor.out(), nullptr);
  jvmti_->GetMethodDeclaringClass(id, &holder);
  jvmti_->GetClassSignature(holder, signature.out(), nullptr);
  jvmti_->GetSourceFileName(holder, source.out());
  std::string class_name = signature.text();
  if (class_name.size() > 2) class_name = class_name.substr(1, class_name.size() - 2);
  std::ranges::replace(class_name, '/', '.');
  const auto& method = named({0, class_name, name.text(), descriptor.text(), source.text()});
  const std::lock_guard lock(mutex_);
  return *(by_id_[id] = &method);
}

const profile::TraceMethod& ArtMethods::at(uint32_t index) {
  const std::lock_guard lock(mutex_);
  return methods_.at(index);
}

std::string ArtMethods::full_name(JNIEnv* env, jmethodID id) {
  return joined_name(with_id(env, id));
}

int ArtMethods::line_of(const jvmtiFrameInfo& frame) const {
  jint count = 0;
  shim::JvmtiMemory<jvmtiLineNumberEntry> table(jvmti_);
  if (jvmti_->GetLineNumberTable(frame.method, &count, table.out()) != JVMTI_ERROR_NONE) return 0;
  int line = 0;
  for (const jvmtiLineNumberEntry& entry : std::span(table.get(), count)) {
    if (entry.start_location <= frame.location) line = entry.line_number;
  }
  return line;
}

}  // namespace deoptcheck
