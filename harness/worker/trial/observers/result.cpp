#include "harness/worker/trial/observers/observer.h"
#include "harness/worker/vm/java_values.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

class ResultObserver : public Observer {
 public:
  explicit ResultObserver(Scene& scene)
      : scene_(scene), type_(parse_signature(scene.body.entry.descriptor).result) {}

  void after(JNIEnv* env, const Call& call, SeenOutcome& seen) override {
    if (scene_.body.is_program || call.thrown != nullptr || call.exit_status) return;
    std::string& fields = seen.outcome[Channel::kFields];
    Value value = from_java(env, call.result, type_, [&](JNIEnv* /*env*/, jobject object) {
      const Portraits::Layout& layout =
          scene_.portraits.layout_of(env, env->GetObjectClass(object));
      if (!layout.has_own_to_string) return utf8_to_utf16(scene_.portraits.of(env, object));
      // A toString() may leave fields out, or change them.
      if (fields.empty() && !layout.fields.empty())
        fields = scene_.portraits.of(env, call.result.l);
      return to_java_text(env, object);
    });
    // Spelling a result out costs more than most calls, and it is nearly always the same.
    if (value != last_value_) {
      last_text_ = canonical_text(value);
      last_value_ = std::move(value);
    }
    seen.outcome[Channel::kResult] = last_text_;
  }

 private:
  Scene& scene_;
  std::string type_;
  std::optional<Value> last_value_;
  std::string last_text_;
};

}  // namespace

std::unique_ptr<Observer> observe_result(Scene& scene) {
  return std::make_unique<ResultObserver>(scene);
}

}  // namespace deoptcheck
