#include "harness/worker/trial/own_objects.h"

#include "harness/worker/vm/java_values.h"
#include "harness/worker/vm/portrait.h"

namespace deoptcheck {
namespace {

constexpr int kMostCopiedElements = 4096;
constexpr int kDeepestCopy = 8;

bool is_root_class(const std::string& name) {
  return name == "java.lang.Object" || name == "java.lang.Record";
}

std::vector<Portraits::Field> instance_fields(JNIEnv* env, jclass type) {
  std::vector<Portraits::Field> fields;
  for (; type != nullptr; type = env->GetSuperclass(type))
    std::ranges::move(Portraits::fields_of(type, false), std::back_inserter(fields));
  return fields;
}

bool is_reference(const Portraits::Field& field) { return field.kind == 'L' || field.kind == '['; }

class Copier {
 public:
  Copier(JNIEnv* env, const CaseIndex& index) : env_(env), index_(index) {}

  std::optional<Value> copy(jobject object, int depth) {
    if (object == nullptr) return Value();
    if (--room_ < 0 || depth > kDeepestCopy) return std::nullopt;
    const LocalFrame frame(env_);
    jclass type = env_->GetObjectClass(object);
    const std::string signature = signature_of(type);
    if (signature.starts_with('['))
      return copy_array(static_cast<jarray>(object), signature, depth);
    if (signature == kStringType) room_ -= env_->GetStringLength(static_cast<jstring>(object));
    if (signature == kStringType || unboxed_type(signature).size() == 1) {
      return room_ >= 0 ? std::optional(from_java(env_, {.l = object}, signature)) : std::nullopt;
    }
    if (!is_plain(type)) return std::nullopt;
    Value value{signature};
    for (const Portraits::Field& field : instance_fields(env_, type)) {
      const LocalFrame inner(env_);
      std::optional<Value> part = is_reference(field)
                                      ? copy(env_->GetObjectField(object, field.id), depth + 1)
                                      : field_value(env_, type, object, field.id, field.kind);
      if (!part) return std::nullopt;
      value.elements.push_back(*std::move(part));
    }
    return value;
  }

 private:
  bool is_plain(jclass type) const {
    for (; type != nullptr; type = env_->GetSuperclass(type)) {
      const std::string name = source_name(signature_of(type));
      if (!is_root_class(name) && !index_.is_own_class(name)) return false;
    }
    return true;
  }

  std::optional<Value> copy_array(jarray array, const std::string& signature, int depth) {
    const jsize length = env_->GetArrayLength(array);
    if (length > room_ || signature.find("[[L") != std::string::npos) return std::nullopt;
    if (!signature.ends_with(';') && signature.size() == 2) {
      room_ -= length;
      return from_java(env_, {.l = array}, signature);
    }
    Value value{signature};
    for (jsize i = 0; i < length; ++i) {
      const LocalFrame frame(env_);
      std::optional<Value> element =
          copy(env_->GetObjectArrayElement(static_cast<jobjectArray>(array), i), depth + 1);
      if (!element) return std::nullopt;
      value.elements.push_back(*std::move(element));
    }
    return value;
  }

  JNIEnv* env_;
  const CaseIndex& index_;
  int room_ = kMostCopiedElements;
};

void set_field(JNIEnv* env, jobject object, const Portraits::Field& field, jvalue value) {
  switch (field.kind) {
    case 'Z':
      return env->SetBooleanField(object, field.id, value.z);
    case 'B':
      return env->SetByteField(object, field.id, value.b);
    case 'S':
      return env->SetShortField(object, field.id, value.s);
    case 'C':
      return env->SetCharField(object, field.id, value.c);
    case 'I':
      return env->SetIntField(object, field.id, value.i);
    case 'F':
      return env->SetFloatField(object, field.id, value.f);
    case 'J':
      return env->SetLongField(object, field.id, value.j);
    case 'D':
      return env->SetDoubleField(object, field.id, value.d);
    default:
      return env->SetObjectField(object, field.id, value.l);
  }
}

}  // namespace

std::optional<Value> copy_out(JNIEnv* env, jobject object, const CaseIndex& index) {
  return Copier(env, index).copy(object, 0);
}

jvalue copy_in(JNIEnv* env, const Value& value, std::string_view type, const CaseClasses& classes) {
  const bool is_array = value.type.starts_with("[L");
  if (!is_array && (!value.type.starts_with('L') || value.type == kStringType))
    return to_java(env, value, type);
  jclass named = classes.load(source_name(std::string_view(value.type).substr(is_array ? 1 : 0)));
  check_java(env, "making an argument");
  const auto size = static_cast<jsize>(value.elements.size());
  jobject object = is_array ? env->NewObjectArray(size, named, nullptr) : env->AllocObject(named);
  check_java(env, "making an argument");
  const LocalFrame frame(env);
  const auto fields = is_array ? std::vector<Portraits::Field>() : instance_fields(env, named);
  for (jsize i = 0; i < size; ++i) {
    const LocalFrame inner(env);
    const bool is_primitive = !is_array && !is_reference(fields.at(i));
    const Value& element = value.elements[i];
    const jvalue part =
        copy_in(env, element, is_primitive ? element.type : "Ljava/lang/Object;", classes);
    if (is_array) {
      env->SetObjectArrayElement(static_cast<jobjectArray>(object), i, part.l);
    } else {
      set_field(env, object, fields.at(i), part);
    }
  }
  return {.l = object};
}

}  // namespace deoptcheck
