#include "harness/worker/vm/portrait.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>

#include "harness/worker/vm/java_values.h"
#include "harness/worker/vm/tracer.h"
#include "support/hash.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

using Form = Portraits::Layout::Form;

constexpr size_t kShownPortraitBytes = size_t{64} << 10;
constexpr jsize kShownElements = 256;
// Deeper objects are shown after the rest, so that a long list needs no long stack.
constexpr int kNestedObjects = 8;

jint identity_hash(jobject object) {
  jint hash = 0;
  shim::check(tracer().jvmti()->GetObjectHashCode(object, &hash), "GetObjectHashCode");
  return hash;
}

// The VM numbers the classes that it generates, and otherwise in each process.
std::string steady_name(std::string_view signature) {
  std::string name = source_name(signature);
  for (const std::string_view mark : {"$$Lambda", "$Proxy", ".0x"}) {
    if (const size_t at = name.find(mark); at != std::string::npos) name.resize(at + mark.size());
  }
  return name.ends_with("$Proxy") ? "$Proxy" : name;
}

template <typename Float>
void make_nans_alike(std::string& bytes) {
  for (size_t at = 0; at < bytes.size(); at += sizeof(Float)) {
    Float number = 0;
    std::memcpy(&number, &bytes[at], sizeof number);
    if (std::isnan(number)) number = NAN;
    std::memcpy(&bytes[at], &number, sizeof number);
  }
}

class Painter {
 public:
  Painter(JNIEnv* env, Portraits& portraits) : env_(env), portraits_(portraits), frame_(env) {}

  std::string paint(jobject root) {
    add_object(root, 0);
    for (; !deferred_.empty(); deferred_.pop_front()) {
      const Deferred next = deferred_.front();
      add(fmt::format("; @{}=", next.number));
      add_content(next.object, *next.layout, 0);
    }
    if (rest_) text_ += "... with the hash " + rest_->hex();
    return std::move(text_);
  }

 private:
  struct Deferred {
    jobject object;
    const Portraits::Layout* layout;
    size_t number;
  };

  void add(std::string_view part) {
    if (!rest_ && text_.size() + part.size() > kShownPortraitBytes) rest_.emplace();
    if (rest_) {
      rest_->add(part);
    } else {
      text_ += part;
    }
  }

  void add_text(std::u16string text) {
    add(canonical_text({std::string(kStringType), 0, std::move(text)}));
  }

  // Values have no identity that a compiler must keep.
  bool add_value(jobject object, const Portraits::Layout& layout) {
    if (layout.form == Form::kString) {
      add_text(shim::utf16_of(env_, static_cast<jstring>(object)));
    } else if (layout.form == Form::kClass) {
      add(steady_name(signature_of(static_cast<jclass>(object))) + ".class");
    } else if (layout.form == Form::kText) {
      add(layout.name + ' ');
      add_text(to_java_text(env_, object));
    } else if (layout.form == Form::kFields && layout.fields.empty()) {
      add(layout.name);
    } else {
      return false;
    }
    return true;
  }

  // True if it keeps the reference.
  bool add_object(jobject object, int depth) {
    if (object == nullptr) {
      add("null");
      return false;
    }
    jclass type = env_->GetObjectClass(object);
    const Portraits::Layout& layout = portraits_.layout_of(env_, type);
    env_->DeleteLocalRef(type);
    if (add_value(object, layout)) return false;

    const jint hash = identity_hash(object);
    for (auto [known, end] = numbers_.equal_range(hash); known != end; ++known) {
      if (env_->IsSameObject(known->second.first, object) == JNI_FALSE) continue;
      add(fmt::format("@{}", known->second.second));
      return false;
    }
    const size_t number = numbers_.size() + 1;
    numbers_.emplace(hash, std::pair(object, number));
    // Past the most that HotSpot grants, it still makes the references.
    if (number % 16 == 0 && env_->EnsureLocalCapacity(64) != JNI_OK) env_->ExceptionClear();
    if (depth < kNestedObjects) {
      add_content(object, layout, depth);
    } else {
      add(fmt::format("@{}", number));
      deferred_.push_back({object, &layout, number});
    }
    return true;
  }

  void add_part(jobject part, int depth) {
    if (!add_object(part, depth + 1) && part != nullptr) env_->DeleteLocalRef(part);
  }

  void add_content(jobject object, const Portraits::Layout& layout, int depth) {
    add(layout.name);
    add("{");
    if (layout.form == Form::kFields) {
      add_fields(object, layout, depth);
    } else if (layout.element != 'L' && layout.element != '[') {
      add_primitives(static_cast<jarray>(object), layout.element);
    } else {
      auto* array = static_cast<jobjectArray>(object);
      for (jsize i = 0, length = env_->GetArrayLength(array); i < length; ++i) {
        if (i > 0) add(", ");
        add_part(env_->GetObjectArrayElement(array, i), depth);
      }
    }
    add("}");
  }

  void add_fields(jobject object, const Portraits::Layout& layout, int depth) {
    for (const Portraits::Field& field : layout.fields) {
      if (&field != &layout.fields.front()) add(", ");
      add(field.name);
      add("=");
      if (field.kind == 'L' || field.kind == '[') {
        add_part(env_->GetObjectField(object, field.id), depth);
      } else {
        add(canonical_text(field_value(env_, nullptr, object, field.id, field.kind)));
      }
    }
  }

  void add_primitives(jarray array, char primitive) {
    const jsize length = env_->GetArrayLength(array);
    const size_t width = width_of(primitive);
    std::string bytes(length * width, '\0');
    void* data = env_->GetPrimitiveArrayCritical(array, nullptr);
    std::memcpy(bytes.data(), data, bytes.size());
    env_->ReleasePrimitiveArrayCritical(array, data, JNI_ABORT);

    const jsize shown = length <= kShownElements ? length : 8;
    Value element{std::string(1, primitive)};
    for (jsize i = 0; i < shown; ++i) {
      if (i > 0) add(", ");
      element.bits = bits_at(&bytes[i * width], primitive);
      add(canonical_text(element));
    }
    if (shown == length) return;
    if (primitive == 'F') make_nans_alike<float>(bytes);
    if (primitive == 'D') make_nans_alike<double>(bytes);
    add(fmt::format(", ... {} in all, with the hash {}", length, Hash().add(bytes).hex()));
  }

  JNIEnv* env_;
  Portraits& portraits_;
  LocalFrame frame_;
  std::string text_;
  std::optional<Hash> rest_;
  std::unordered_multimap<jint, std::pair<jobject, size_t>> numbers_;
  std::deque<Deferred> deferred_;
};

}  // namespace

std::string Portraits::of(JNIEnv* env, jobject object) { return Painter(env, *this).paint(object); }

std::string Portraits::of(JNIEnv* env, jclass holder, const Field& field) {
  if (field.kind != 'L' && field.kind != '[') {
    return canonical_text(field_value(env, holder, nullptr, field.id, field.kind));
  }
  const LocalFrame frame(env);
  return of(env, env->GetStaticObjectField(holder, field.id));
}

const Portraits::Layout& Portraits::layout_of(JNIEnv* env, jclass type) {
  const jint hash = identity_hash(type);
  for (auto [known, end] = layouts_.equal_range(hash); known != end; ++known) {
    if (env->IsSameObject(known->second.type.get(), type) == JNI_TRUE) return known->second;
  }
  return layouts_.emplace(hash, survey(env, type))->second;
}

std::vector<Portraits::Field> Portraits::fields_of(jclass type, bool are_static) {
  constexpr jint kStaticField = 0x8;
  constexpr jint kFinalField = 0x10;
  jvmtiEnv* jvmti = tracer().jvmti();
  jint count = 0;
  shim::JvmtiMemory<jfieldID> ids(jvmti);
  shim::check(jvmti->GetClassFields(type, &count, ids.out()), "GetClassFields");
  std::vector<Field> fields;
  for (jfieldID id : std::span(ids.get(), count)) {
    jint modifiers = 0;
    jvmti->GetFieldModifiers(type, id, &modifiers);
    if (((modifiers & kStaticField) != 0) != are_static) continue;
    shim::JvmtiMemory<char> name(jvmti);
    shim::JvmtiMemory<char> descriptor(jvmti);
    shim::check(jvmti->GetFieldName(type, id, name.out(), descriptor.out(), nullptr),
                "GetFieldName");
    fields.push_back(
        {printable_line(name.text()), id, *descriptor.get(), (modifiers & kFinalField) != 0});
  }
  return fields;
}

Portraits::Layout Portraits::survey(JNIEnv* env, jclass type) const {
  const LocalFrame frame(env);
  const std::string signature = signature_of(type);
  Layout layout{GlobalRef(env, type), steady_name(signature)};
  if (signature.starts_with('[')) {
    layout.form = Form::kArray;
    layout.element = signature[1];
    return layout;
  }
  const auto holds = [&](const char* test, const char* descriptor, jclass declaring) {
    const jboolean answer = env->CallStaticBooleanMethod(
        plain_data_.get(), plain_data_.static_method(test, descriptor), type, declaring);
    check_java(env, "looking at an object");
    return answer == JNI_TRUE;
  };
  jclass declaring = nullptr;
  tracer().jvmti()->GetMethodDeclaringClass(
      env->GetMethodID(type, "toString", "()Ljava/lang/String;"), &declaring);
  check_java(env, "looking at an object");
  layout.has_own_to_string = env->GetSuperclass(declaring) != nullptr;
  if (signature == kStringType) {
    layout.form = Form::kString;
  } else if (signature == "Ljava/lang/Class;") {
    layout.form = Form::kClass;
  } else if (layout.has_own_to_string && holds("isText", "(Ljava/lang/Class;)Z", nullptr)) {
    layout.form = Form::kText;
  }
  for (declaring = type; layout.form == Form::kFields && declaring != nullptr;
       declaring = env->GetSuperclass(declaring)) {
    std::vector<Field> own = fields_of(declaring, false);
    if (signature_of(declaring) == "Ljava/lang/Enum;") {
      std::erase_if(own, [](const Field& field) { return field.name != "name"; });
    } else if (!holds("hasFieldsOf", "(Ljava/lang/Class;Ljava/lang/Class;)Z", declaring)) {
      continue;
    }
    layout.fields.insert(layout.fields.begin(), own.begin(), own.end());
  }
  return layout;
}

}  // namespace deoptcheck
