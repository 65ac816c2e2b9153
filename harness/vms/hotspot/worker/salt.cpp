#include "harness/vms/hotspot/worker/salt.h"

#include "harness/worker/vm/java.h"

namespace deoptcheck {
namespace {

// JDK 11 has one field, and later ones have the two others.
struct SaltFields {
  JNIEnv* env = current_env();
  JavaClass type{env, "java/util/ImmutableCollections"};
  jfieldID whole = find("SALT", "I");
  jfieldID start = find("SALT32L", "J");
  jfieldID is_reversed = find("REVERSE", "Z");

  jfieldID find(const char* name, const char* descriptor) const {
    auto* field = env->GetStaticFieldID(type.get(), name, descriptor);
    env->ExceptionClear();
    return field;
  }
  bool is_split() const { return start != nullptr && is_reversed != nullptr; }
};

}  // namespace

std::optional<int64_t> read_salt(int release) {
  if (release < 11) return std::nullopt;
  const SaltFields fields;
  JNIEnv* env = fields.env;
  jclass type = fields.type.get();
  if (fields.is_split()) {
    return 2 * env->GetStaticLongField(type, fields.start) +
           env->GetStaticBooleanField(type, fields.is_reversed);
  }
  return fields.whole != nullptr
             ? std::optional<int64_t>(env->GetStaticIntField(type, fields.whole))
             : std::nullopt;
}

void write_salt(int64_t salt) {
  const SaltFields fields;
  JNIEnv* env = fields.env;
  jclass type = fields.type.get();
  if (fields.is_split()) {
    env->SetStaticLongField(type, fields.start, salt / 2);
    env->SetStaticBooleanField(type, fields.is_reversed, salt % 2);
  } else if (fields.whole != nullptr) {
    env->SetStaticIntField(type, fields.whole, static_cast<jint>(salt));
  }
}

}  // namespace deoptcheck
