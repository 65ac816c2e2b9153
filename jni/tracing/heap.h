#pragma once

// Questions about the reachable heap. Each stops the VM for a walk, and none collects garbage.

#include <jvmti.h>

#include <cstdint>
#include <string>
#include <vector>

namespace deoptcheck::shim {

struct HeapCensus {
  int64_t objects = 0;
  int64_t bytes = 0;
};
HeapCensus reachable_heap();

// Of the class itself or, if `assignable`, of everything that can be assigned to it.
int64_t count_instances(JNIEnv* env, jclass type, bool assignable);
jobjectArray list_instances(JNIEnv* env, jclass type, bool assignable);

// The JNI references of all threads, summed by the class of their objects.
std::string describe_jni_references(JNIEnv* env);

// Local references, arrays' classes included.
std::vector<jclass> loaded_classes();
// As Class.getName() gives it.
std::string java_class_name(jclass type);

}  // namespace deoptcheck::shim
