#include "harness/worker/trial/observers/observer.h"
#include "harness/worker/vm/java_values.h"

namespace deoptcheck {
namespace {

// Of a call among many, the fields that it changed. Of a VM's only call, all of them.
class StaticsObserver : public Observer {
 public:
  explicit StaticsObserver(Scene& scene) : scene_(scene) {}

  void after(JNIEnv* env, const Call& /*call*/, SeenOutcome& seen) override {
    const size_t known = fields_.size();
    find_new_classes(env);
    for (auto& [name, watched] : fields_) watched.now = portrait_of(env, watched);
    if (fields_.size() > known && !scene_.launched_classes) {
      scene_.surroundings.restore_statics();
      for (auto& [name, watched] : fields_) watched.restored = portrait_of(env, watched);
    }
    for (const auto& [name, watched] : fields_) {
      if (watched.now == watched.restored) continue;
      seen.outcome[Channel::kStatics].append(name).append(kNamedValueMark).append(watched.now) +=
          '\n';
    }
  }

 private:
  struct Watched {
    jclass holder;
    Portraits::Field field;
    std::string restored = {};
    std::string now = {};
  };

  std::string portrait_of(JNIEnv* env, const Watched& watched) {
    return scene_.portraits.of(env, watched.holder, watched.field);
  }

  void find_new_classes(JNIEnv* env) {
    if (scene_.launched_classes) {
      for (jclass type : scene_.launched_classes()) watch(env, type);
      return;
    }
    const int version = scene_.surroundings.statics_version();
    if (std::exchange(version_, version) == version) return;
    jobjectArray all = scene_.surroundings.classes_with_statics();
    for (auto next = static_cast<jsize>(classes_.size()); next < env->GetArrayLength(all); ++next) {
      const LocalFrame frame(env);
      watch(env, static_cast<jclass>(env->GetObjectArrayElement(all, next)));
    }
  }

  void watch(JNIEnv* env, jclass type) {
    auto* holder = static_cast<jclass>(classes_.emplace_back(env, type).get());
    const std::string prefix = source_name(signature_of(type)) + '.';
    for (Portraits::Field& field : Portraits::fields_of(type, true)) {
      const bool is_fixed = field.is_final && field.kind != 'L' && field.kind != '[';
      // What javac adds never changes, and has a $ first.
      if ((is_fixed && !scene_.launched_classes) || field.name.starts_with('$')) continue;
      const std::string name = prefix + field.name;
      fields_.try_emplace(name, Watched{holder, std::move(field)});
    }
  }

  Scene& scene_;
  int version_ = 0;
  std::vector<GlobalRef> classes_;
  std::map<std::string, Watched> fields_;
};

}  // namespace

std::unique_ptr<Observer> observe_statics(Scene& scene) {
  return std::make_unique<StaticsObserver>(scene);
}

}  // namespace deoptcheck
