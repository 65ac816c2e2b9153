#include "harness/worker/trial/subject.h"

#include "harness/worker/vm/java_values.h"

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
  }
  return "";
}

jvalue paths_of(JNIEnv* env, const Request& request) {
  Value paths{"[" + std::string(kStringType)};
  const auto add = [&](const std::string& path) {
    paths.elements.push_back({std::string(kStringType), 0, utf8_to_utf16(path)});
  };
  add(request.jar);
  std::ranges::for_each(request.resources, add);
  return to_java(env, paths, paths.type);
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

}  // namespace

Subject::Subject(Driver& driver, const Request& request, const CaseIndex& index, Variant variant,
                 const std::vector<int>& live_sites)
    : driver_(driver),
      env_(driver.vm().env()),
      request_(request),
      index_(index),
      variant_(variant),
      signature_(parse_signature(request.entry.caller_descriptor)),
      loader_class_(env_, driver.vm().case_loader_class()) {
  const LocalFrame frame(env_);
  auto* constructor = loader_class_.method("<init>", "([Ljava/lang/String;Ljava/lang/String;[Z)V");
  jobject loader = env_->NewObject(loader_class_.get(), constructor, paths_of(env_, request).l,
                                   env_->NewStringUTF(folder_of(variant)),
                                   site_mask(env_, live_sites, index.manifest().site_count));
  check_java(env_, "opening the case's jar");
  loader_ = GlobalRef(env_, loader);
}

Subject::~Subject() {
  env_->CallVoidMethod(loader_.get(), env_->GetMethodID(loader_class_.get(), "close", "()V"));
  env_->ExceptionClear();
}

// Leaves an exception pending if the class does not load or initialize, as the call would.
void Subject::find_target() {
  const Manifest& manifest = index_.manifest();
  const Entry& entry = request_.entry;
  const bool needs_caller = variant_ != Variant::kUnmodified || !entry.is_static ||
                            entry.descriptor != entry.caller_descriptor;
  const std::string name = needs_caller ? manifest.caller_class() : manifest.entry_class;
  auto* load = loader_class_.method("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
  jobject holder =
      env_->CallObjectMethod(loader_.get(), load, java_string(env_, utf8_to_utf16(name)));
  if (env_->ExceptionCheck() == JNI_TRUE) return;
  holder_ = GlobalRef(env_, holder);
  target_ = env_->GetStaticMethodID(static_cast<jclass>(holder), entry.name.c_str(),
                                    entry.caller_descriptor.c_str());
}

SeenOutcome Subject::call(const std::vector<Value>& args, const std::function<void()>& on_return) {
  const LocalFrame frame(env_, 32 + 2 * static_cast<jint>(args.size()));
  driver_.restore_statics();
  std::vector<jvalue> values;
  values.reserve(args.size());
  for (size_t i = 0; i < args.size(); ++i) {
    values.push_back(to_java(env_, args[i], signature_.parameters[i]));
  }
  if (request_.is_program) driver_.begin_program();

  jvalue result{};
  if (target_ == nullptr) find_target();
  if (target_ != nullptr) {
    result = call_static(env_, static_cast<jclass>(holder_.get()), target_,
                         signature_.result.front(), values.data());
  }
  jthrowable thrown = take_exception(env_);
  const std::optional<int> exit_status = request_.is_program ? driver_.end_program() : std::nullopt;
  on_return();

  SeenOutcome seen;
  if (thrown != nullptr && !exit_status) describe_exception(thrown, seen);
  seen.is_first_call = !std::exchange(was_called_, true);
  if (request_.is_program) {
    seen.outcome.value = driver_.output().take();
    seen.outcome.exit_status = exit_status.value_or(0);
  } else if (thrown == nullptr) {
    Value value = from_java(env_, result, signature_.result);
    if (value != last_result_) {
      last_text_ = canonical_text(value);
      last_result_ = std::move(value);
    }
    seen.outcome.value = last_text_;
  }
  return seen;
}

void Subject::describe_exception(jthrowable thrown, SeenOutcome& seen) {
  jclass type = env_->GetObjectClass(thrown);
  if (env_->IsSameObject(type, last_exception_class_.get()) == JNI_FALSE) {
    last_exception_class_ = GlobalRef(env_, type);
    last_exception_.outcome.exception = class_name_of(env_, thrown);
    last_exception_.exception_text =
        abbreviate(utf8_of(env_, java_string(env_, to_java_text(env_, thrown))), 1000);
    last_exception_.is_linkage_error =
        env_->IsInstanceOf(thrown, env_->FindClass("java/lang/LinkageError")) == JNI_TRUE;
  }
  seen = last_exception_;
}

std::vector<std::pair<const MethodInfo*, jmethodID>> Subject::loaded_methods() const {
  const LocalFrame frame(env_);
  auto* classes = static_cast<jobjectArray>(env_->CallObjectMethod(
      loader_.get(), loader_class_.method("definedClasses", "()[Ljava/lang/Class;")));
  check_java(env_, "listing the case's classes");

  std::vector<std::pair<const MethodInfo*, jmethodID>> found;
  for (jsize i = 0; i < env_->GetArrayLength(classes); ++i) {
    const LocalFrame inner(env_);
    auto* type = static_cast<jclass>(env_->GetObjectArrayElement(classes, i));
    jint count = 0;
    shim::JvmtiMemory<jmethodID> methods(tracer().jvmti());
    if (tracer().jvmti()->GetClassMethods(type, &count, methods.out()) != JVMTI_ERROR_NONE)
      continue;
    for (jmethodID id : std::span(methods.get(), count)) {
      if (const MethodInfo* info = index_.find(tracer().trace_method(env_, id))) {
        found.emplace_back(info, id);
      }
    }
  }
  return found;
}

}  // namespace deoptcheck
