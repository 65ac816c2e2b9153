#include "harness/worker/vm/java_values.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "harness/worker/vm/tracer.h"

namespace deoptcheck {
namespace {

// An array may hold itself.
constexpr int kMaxArrayDepth = 255;

static_assert(std::endian::native == std::endian::little, "narrow values are the low bytes");

class NestsWithoutEnd : public std::exception {};

jclass class_of_type(JNIEnv* env, std::string_view type) {
  const std::string name(type.starts_with('L') ? type.substr(1, type.size() - 2) : type);
  jclass found = env->FindClass(name.c_str());
  check_java(env, "making an argument");
  return found;
}

jarray new_primitive_array(JNIEnv* env, char primitive, jsize length) {
  switch (primitive) {
    case 'Z':
      return env->NewBooleanArray(length);
    case 'B':
      return env->NewByteArray(length);
    case 'S':
      return env->NewShortArray(length);
    case 'C':
      return env->NewCharArray(length);
    case 'I':
      return env->NewIntArray(length);
    case 'F':
      return env->NewFloatArray(length);
    case 'J':
      return env->NewLongArray(length);
    default:
      return env->NewDoubleArray(length);
  }
}

jarray to_java_array(JNIEnv* env, const Value& value) {
  const std::string_view element = std::string_view(value.type).substr(1);
  const auto length = static_cast<jsize>(value.elements.size());
  if (element.size() > 1) {
    jobjectArray array = env->NewObjectArray(length, class_of_type(env, element), nullptr);
    check_java(env, "making an argument");
    for (jsize i = 0; i < length; ++i) {
      const LocalFrame frame(env);
      env->SetObjectArrayElement(array, i, to_java(env, value.elements[i], element).l);
    }
    return array;
  }
  jarray array = new_primitive_array(env, element.front(), length);
  check_java(env, "making an argument");
  const size_t width = width_of(element.front());
  auto* data = static_cast<char*>(env->GetPrimitiveArrayCritical(array, nullptr));
  for (jsize i = 0; i < length; ++i) std::memcpy(data + i * width, &value.elements[i].bits, width);
  env->ReleasePrimitiveArrayCritical(array, data, 0);
  return array;
}

jobject to_java_box(JNIEnv* env, const Value& value) {
  const std::string box(box_class(value.type.front()));
  jclass holder = env->FindClass(box.c_str());
  auto* value_of =
      env->GetStaticMethodID(holder, "valueOf", fmt::format("({})L{};", value.type, box).c_str());
  const jvalue primitive{.j = value.bits};
  jobject boxed = env->CallStaticObjectMethodA(holder, value_of, &primitive);
  check_java(env, "making an argument");
  return boxed;
}

template <typename Type>
jvalue read_field(JNIEnv* env, jclass holder, jobject object, jfieldID field,
                  Type (JNIEnv::*of_object)(jobject, jfieldID),
                  Type (JNIEnv::*of_class)(jclass, jfieldID)) {
  const Type read =
      object != nullptr ? (env->*of_object)(object, field) : (env->*of_class)(holder, field);
  jvalue value{.j = 0};
  std::memcpy(&value, &read, sizeof read);
  return value;
}

Value from_java_object(JNIEnv* env, jobject object, int depth, const ObjectText& text_of) {
  if (object == nullptr) return {};
  if (depth > kMaxArrayDepth) throw NestsWithoutEnd();
  jclass type = env->GetObjectClass(object);
  Value value{std::string(unboxed_type(signature_of(type)))};
  if (value.type.size() == 1) {
    return field_value(env, type, object, env->GetFieldID(type, "value", value.type.c_str()),
                       value.type.front());
  }
  if (value.type.front() == 'L') {
    value.text = value.type == kStringType ? shim::utf16_of(env, static_cast<jstring>(object))
                                           : text_of(env, object);
    value.type = kStringType;
    return value;
  }

  auto* array = static_cast<jarray>(object);
  value.elements.resize(env->GetArrayLength(array));
  if (value.type.size() > 2) {
    for (jsize i = 0; Value & element : value.elements) {
      const LocalFrame frame(env);
      jobject inner = env->GetObjectArrayElement(static_cast<jobjectArray>(array), i++);
      element = from_java_object(env, inner, depth + 1, text_of);
    }
    return value;
  }
  const char primitive = value.type[1];
  auto* data = static_cast<char*>(env->GetPrimitiveArrayCritical(array, nullptr));
  for (size_t i = 0; i < value.elements.size(); ++i) {
    value.elements[i].type = primitive;
    value.elements[i].bits = bits_at(data + i * width_of(primitive), primitive);
  }
  env->ReleasePrimitiveArrayCritical(array, data, JNI_ABORT);
  return value;
}

}  // namespace

size_t width_of(char primitive) {
  constexpr std::string_view kByWidth = "ZBSCIFJD";
  return size_t{1} << (kByWidth.find(primitive) / 2);
}

int64_t bits_at(const void* data, char primitive) {
  int64_t bits = 0;
  std::memcpy(&bits, data, width_of(primitive));
  if (primitive == 'B') return static_cast<int8_t>(bits);
  if (primitive == 'S') return static_cast<int16_t>(bits);
  return primitive == 'I' ? static_cast<int32_t>(bits) : bits;
}

std::string signature_of(jclass type) {
  shim::JvmtiMemory<char> signature(tracer().jvmti());
  shim::check(tracer().jvmti()->GetClassSignature(type, signature.out(), nullptr),
              "GetClassSignature");
  return signature.text();
}

Value field_value(JNIEnv* env, jclass holder, jobject object, jfieldID field, char primitive) {
  const auto read = [&](auto of_object, auto of_class) {
    const jvalue value = read_field(env, holder, object, field, of_object, of_class);
    return Value{std::string(1, primitive), bits_at(&value, primitive)};
  };
  switch (primitive) {
    case 'Z':
      return read(&JNIEnv::GetBooleanField, &JNIEnv::GetStaticBooleanField);
    case 'B':
      return read(&JNIEnv::GetByteField, &JNIEnv::GetStaticByteField);
    case 'S':
      return read(&JNIEnv::GetShortField, &JNIEnv::GetStaticShortField);
    case 'C':
      return read(&JNIEnv::GetCharField, &JNIEnv::GetStaticCharField);
    case 'I':
      return read(&JNIEnv::GetIntField, &JNIEnv::GetStaticIntField);
    case 'F':
      return read(&JNIEnv::GetFloatField, &JNIEnv::GetStaticFloatField);
    case 'J':
      return read(&JNIEnv::GetLongField, &JNIEnv::GetStaticLongField);
    default:
      return read(&JNIEnv::GetDoubleField, &JNIEnv::GetStaticDoubleField);
  }
}

jvalue to_java(JNIEnv* env, const Value& value, std::string_view type) {
  if (type.size() == 1) return {.j = value.bits};
  if (value.type.empty()) return {.l = nullptr};
  if (value.type == kStringType) return {.l = java_string(env, value.text)};
  return {.l = value.type.starts_with('[') ? to_java_array(env, value) : to_java_box(env, value)};
}

Value from_java(JNIEnv* env, jvalue value, std::string_view type, const ObjectText& text_of) {
  if (type == "V") return {};
  if (type.size() == 1) return {std::string(type), bits_at(&value, type.front())};
  try {
    return from_java_object(env, value.l, 0, text_of);
  } catch (const NestsWithoutEnd&) {
    return {std::string(kStringType), 0, text_of(env, value.l)};
  }
}

jvalue call_method(JNIEnv* env, jclass holder, jobject receiver, jmethodID method, char result_type,
                   const jvalue* args) {
  const auto call = [&](auto of_object, auto of_class) {
    return receiver != nullptr ? (env->*of_object)(receiver, holder, method, args)
                               : (env->*of_class)(holder, method, args);
  };
  switch (result_type) {
    case 'V':
      call(&JNIEnv::CallNonvirtualVoidMethodA, &JNIEnv::CallStaticVoidMethodA);
      return {};
    case 'Z':
      return {.z = call(&JNIEnv::CallNonvirtualBooleanMethodA, &JNIEnv::CallStaticBooleanMethodA)};
    case 'B':
      return {.b = call(&JNIEnv::CallNonvirtualByteMethodA, &JNIEnv::CallStaticByteMethodA)};
    case 'S':
      return {.s = call(&JNIEnv::CallNonvirtualShortMethodA, &JNIEnv::CallStaticShortMethodA)};
    case 'C':
      return {.c = call(&JNIEnv::CallNonvirtualCharMethodA, &JNIEnv::CallStaticCharMethodA)};
    case 'I':
      return {.i = call(&JNIEnv::CallNonvirtualIntMethodA, &JNIEnv::CallStaticIntMethodA)};
    case 'F':
      return {.f = call(&JNIEnv::CallNonvirtualFloatMethodA, &JNIEnv::CallStaticFloatMethodA)};
    case 'J':
      return {.j = call(&JNIEnv::CallNonvirtualLongMethodA, &JNIEnv::CallStaticLongMethodA)};
    case 'D':
      return {.d = call(&JNIEnv::CallNonvirtualDoubleMethodA, &JNIEnv::CallStaticDoubleMethodA)};
    default:
      return {.l = call(&JNIEnv::CallNonvirtualObjectMethodA, &JNIEnv::CallStaticObjectMethodA)};
  }
}

}  // namespace deoptcheck
