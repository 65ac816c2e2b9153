#include "jni/tracing/heap.h"

#include <algorithm>
#include <map>
#include <utility>

#include "jni/base/agent.h"
#include "jni/base/checked.h"
#include "jni/tracing/tracing.h"

namespace deoptcheck::shim {
namespace {

constexpr jlong kWantedClassTag = 1;
constexpr jlong kFoundTag = 2;

struct HeapReference {
  jvmtiHeapReferenceKind kind;
  jlong class_tag;
  jlong size;
  jlong& tag;
};

// An environment for one walk, whose tags go with it.
class HeapWalk {
 public:
  HeapWalk() {
    jvmtiCapabilities wanted{};
    wanted.can_tag_objects = 1;
    tags_ = new_environment(wanted);
  }
  ~HeapWalk() { tags_->DisposeEnvironment(); }
  HeapWalk(const HeapWalk&) = delete;
  HeapWalk& operator=(const HeapWalk&) = delete;

  jvmtiEnv* tags() const { return tags_; }

  // `visit` must not call the VM. It returns whether to follow the object's own references.
  template <typename Visit>
  void follow(Visit visit) {
    jvmtiHeapCallbacks callbacks{};
    callbacks.heap_reference_callback = [](jvmtiHeapReferenceKind kind,
                                           const jvmtiHeapReferenceInfo*, jlong class_tag, jlong,
                                           jlong size, jlong* tag, jlong*, jint, void* data) {
      const bool deeper = (*static_cast<Visit*>(data))(HeapReference{kind, class_tag, size, *tag});
      return deeper ? jint{JVMTI_VISIT_OBJECTS} : 0;
    };
    check(tags_->FollowReferences(0, nullptr, nullptr, &callbacks, &visit), "FollowReferences");
  }

 private:
  jvmtiEnv* tags_;
};

int64_t tag_instances(JNIEnv* env, HeapWalk& walk, jclass type, bool assignable) {
  check(walk.tags()->SetTag(type, kWantedClassTag), "SetTag");
  if (assignable) {
    const LocalFrame frame(env);
    for (jclass other : loaded_classes()) {
      if (env->IsAssignableFrom(other, type) == JNI_FALSE) continue;
      walk.tags()->SetTag(other, kWantedClassTag);
    }
  }
  int64_t count = 0;
  walk.follow([&](const HeapReference& object) {
    if ((object.class_tag & kWantedClassTag) != 0 && (object.tag & kFoundTag) == 0) {
      object.tag |= kFoundTag;
      ++count;
    }
    return true;
  });
  return count;
}

}  // namespace

HeapCensus reachable_heap() {
  HeapCensus census;
  HeapWalk().follow([&](const HeapReference& object) {
    if (std::exchange(object.tag, kFoundTag) == 0) {
      ++census.objects;
      census.bytes += object.size;
    }
    return true;
  });
  return census;
}

int64_t count_instances(JNIEnv* env, jclass type, bool assignable) {
  HeapWalk walk;
  return tag_instances(env, walk, type, assignable);
}

jobjectArray list_instances(JNIEnv* env, jclass type, bool assignable) {
  HeapWalk walk;
  tag_instances(env, walk, type, assignable);
  const jlong found[] = {kFoundTag, kFoundTag | kWantedClassTag};
  jint count = 0;
  JvmtiMemory<jobject> objects(walk.tags());
  check(walk.tags()->GetObjectsWithTags(2, found, &count, objects.out(), nullptr),
        "GetObjectsWithTags");
  jobjectArray array = env->NewObjectArray(count, env->FindClass("java/lang/Object"), nullptr);
  for (jint i = 0; array != nullptr && i < count; ++i) {
    env->SetObjectArrayElement(array, i, objects.get()[i]);
  }
  return array;
}

std::string describe_jni_references(JNIEnv* env) {
  HeapWalk walk;
  std::vector<std::string> names = {"(a class that was just loaded)"};
  {
    // Gone before the walk, which would otherwise report them.
    const LocalFrame frame(env);
    for (jclass type : loaded_classes()) {
      walk.tags()->SetTag(type, static_cast<jlong>(names.size()));
      names.push_back(java_class_name(type));
    }
  }
  std::map<std::string, int> locals;
  std::map<std::string, int> globals;
  walk.follow([&](const HeapReference& root) {
    if (root.kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL) ++locals[names[root.class_tag]];
    if (root.kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL) ++globals[names[root.class_tag]];
    return false;
  });

  std::string text;
  for (const auto& [kind, counts] : {std::pair("local", &locals), std::pair("global", &globals)}) {
    text += fmt::format("JNI {} reference table dump:\n", kind);
    if (counts->empty()) text += "  (empty)\n";
    for (const auto& [name, count] : *counts) text += fmt::format("  {:5} of {}\n", count, name);
  }
  return text;
}

std::vector<jclass> loaded_classes() {
  jint count = 0;
  JvmtiMemory<jclass> classes(jvmti());
  check(jvmti()->GetLoadedClasses(&count, classes.out()), "GetLoadedClasses");
  return {classes.get(), classes.get() + count};
}

std::string java_class_name(jclass type) {
  JvmtiMemory<char> signature(jvmti());
  check(jvmti()->GetClassSignature(type, signature.out(), nullptr), "GetClassSignature");
  std::string name = signature.text();
  if (name.starts_with('L')) name = name.substr(1, name.size() - 2);
  std::ranges::replace(name, '/', '.');
  return name;
}

}  // namespace deoptcheck::shim
