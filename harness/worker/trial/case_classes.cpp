#include "harness/worker/trial/case_classes.h"

#include <algorithm>

#include "harness/worker/trial/class_swap.h"
#include "harness/worker/vm/java_values.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

const char* folder_of(Variant variant) {
  switch (variant) {
    case Variant::kUnmodified:
      return "";
    case Variant::kRepeatable:
      return "META-INF/repeatable/";
    case Variant::kSweep:
      return "META-INF/sweep/";
    case Variant::kFused:
      return "META-INF/fused/";
    case Variant::kSampled:
      return "META-INF/sampled/";
  }
  return "";
}

jobject paths_of(JNIEnv* env, const Body& body) {
  Value paths{"[" + std::string(kStringType)};
  const auto add = [&](const std::string& path) {
    paths.elements.push_back({std::string(kStringType), 0, utf8_to_utf16(path)});
  };
  add(body.jar);
  std::ranges::for_each(body.resources, add);
  return to_java(env, paths, paths.type).l;
}

jbooleanArray site_mask(JNIEnv* env, const std::vector<int>& sites, int site_count) {
  if (sites.empty()) return nullptr;
  std::vector<jboolean> mask(site_count);
  for (const int site : sites) mask[site] = JNI_TRUE;
  jbooleanArray array = env->NewBooleanArray(site_count);
  check_java(env, "choosing sites");
  env->SetBooleanArrayRegion(array, 0, site_count, mask.data());
  return array;
}

std::set<std::string> classes_with_hooks(const CaseIndex& index, const std::vector<int>& sites) {
  std::set<std::string> names;
  for (const int site : sites) names.insert(index.method_of_site(site).class_name);
  return names;
}

}  // namespace

CaseClasses::CaseClasses(Driver& driver, const Body& body, const CaseIndex& index, Variant variant,
                         const std::vector<int>& live_sites)
    : index_(index),
      variant_(variant),
      has_own_loader_(driver.launch().class_path.empty()),
      loader_class_(current_env(),
                    has_own_loader_ ? driver.vm().case_loader_class() : "java/lang/ClassLoader") {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  jstring folder = env->NewStringUTF(folder_of(variant));
  jbooleanArray live = site_mask(env, live_sites, index.manifest().site_count);
  jobject loader =
      has_own_loader_
          ? env->NewObject(
                loader_class_.get(),
                loader_class_.method("<init>", "([Ljava/lang/String;Ljava/lang/String;[Z)V"),
                paths_of(env, body), folder, live)
          : env->CallStaticObjectMethod(
                loader_class_.get(),
                loader_class_.static_method("getSystemClassLoader", "()Ljava/lang/ClassLoader;"));
  check_java(env, "opening the case's jar");
  loader_ = GlobalRef(env, loader);
  if (!has_own_loader_ && has_hooks(variant)) {
    swap_classes(loader, classes_with_hooks(index, live_sites),
                 java_string(env, utf8_to_utf16(body.jar)), folder, live);
  }
}

CaseClasses::~CaseClasses() {
  if (!has_own_loader_) return;
  JNIEnv* env = current_env();
  env->CallVoidMethod(loader_.get(), env->GetMethodID(loader_class_.get(), "close", "()V"));
  env->ExceptionClear();
}

jclass CaseClasses::load(const std::string& name) const {
  JNIEnv* env = current_env();
  jstring text = java_string(env, utf8_to_utf16(name));
  auto* load = loader_class_.method("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
  return static_cast<jclass>(env->CallObjectMethod(loader_.get(), load, text));
}

void CaseClasses::link(const char* name) const {
  if (has_own_loader_) return;
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  jclass main = load(index_.manifest().main_holder);
  check_java(env, "finding the main class");
  if (!link_class(env, name, loader_.get(), main))
    throw VmError(fmt::format("{} does not load", name));
}

std::vector<jclass> CaseClasses::defined() const {
  JNIEnv* env = current_env();
  std::vector<jclass> classes;
  if (has_own_loader_) {
    auto* array = static_cast<jobjectArray>(env->CallObjectMethod(
        loader_.get(), loader_class_.method("definedClasses", "()[Ljava/lang/Class;")));
    check_java(env, "listing the case's classes");
    classes.resize(env->GetArrayLength(array));
    env->EnsureLocalCapacity(static_cast<jint>(classes.size()));
    for (jsize i = 0; jclass & type : classes)
      type = static_cast<jclass>(env->GetObjectArrayElement(array, i++));
    return classes;
  }
  jvmtiEnv* jvmti = tracer().jvmti();
  jint count = 0;
  shim::JvmtiMemory<jclass> all(jvmti);
  shim::check(jvmti->GetClassLoaderClasses(loader_.get(), &count, all.out()),
              "GetClassLoaderClasses");
  env->EnsureLocalCapacity(count);
  return {all.get(), all.get() + count};
}

std::vector<jclass> CaseClasses::initialized() const {
  std::vector<jclass> classes = defined();
  std::erase_if(classes, [&](jclass type) {
    jint status = 0;
    tracer().jvmti()->GetClassStatus(type, &status);
    return (status & JVMTI_CLASS_STATUS_INITIALIZED) == 0 ||
           (status & JVMTI_CLASS_STATUS_ERROR) != 0 ||
           !index_.is_own_class(source_name(signature_of(type)));
  });
  return classes;
}

std::vector<std::pair<const MethodInfo*, jmethodID>> CaseClasses::loaded_methods() const {
  const LocalFrame frame(current_env());
  return methods_of(has_own_loader_ ? defined() : initialized());
}

std::vector<std::pair<const MethodInfo*, jmethodID>> CaseClasses::initialized_methods() const {
  const LocalFrame frame(current_env());
  return methods_of(initialized());
}

std::vector<std::pair<const MethodInfo*, jmethodID>> CaseClasses::methods_of(
    const std::vector<jclass>& types) const {
  JNIEnv* env = current_env();
  std::vector<std::pair<const MethodInfo*, jmethodID>> found;
  for (jclass type : types) {
    jint count = 0;
    shim::JvmtiMemory<jmethodID> methods(tracer().jvmti());
    if (tracer().jvmti()->GetClassMethods(type, &count, methods.out()) != JVMTI_ERROR_NONE)
      continue;
    for (jmethodID id : std::span(methods.get(), count)) {
      if (const MethodInfo* info = index_.find(tracer().trace_method(env, id)))
        found.emplace_back(info, id);
    }
  }
  return found;
}

}  // namespace deoptcheck
