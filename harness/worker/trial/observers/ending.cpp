#include <algorithm>

#include "harness/worker/trial/observers/observer.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

// How the call ended, and the threads that ended by an exception.
class EndingObserver : public Observer {
 public:
  explicit EndingObserver(Scene& scene) : scene_(scene) {}

  void after(JNIEnv* env, const Call& call, SeenOutcome& seen) override {
    if (call.exit_status && (*call.exit_status != 0 || !scene_.body.is_program)) {
      seen.outcome[Channel::kExitStatus] = std::to_string(*call.exit_status);
    }
    if (call.thrown != nullptr) {
      const Kind& kind = kind_of(env, call.thrown);
      seen.outcome[Channel::kException] = kind.name;
      seen.outcome[Channel::kMessage] = message_of(env, call.thrown, kind);
      seen.exception_text = kind.sample;
      seen.is_linkage_error = kind.is_linkage_error;
    }
    if (!call.is_quiet) seen.outcome[Channel::kUncaught] = uncaught(env);
  }

 private:
  struct Kind {
    GlobalRef type;
    std::string name;
    std::string sample;
    bool is_linkage_error = false;
    bool is_made_by_case = false;
  };

  const Kind& kind_of(JNIEnv* env, jthrowable thrown) {
    jclass type = env->GetObjectClass(thrown);
    if (env->IsSameObject(type, last_.type.get()) == JNI_TRUE) return last_;
    last_ = {GlobalRef(env, type), class_name_of(env, thrown),
             abbreviate(to_readable_text(env, thrown), 1000),
             env->IsInstanceOf(thrown, env->FindClass("java/lang/LinkageError")) == JNI_TRUE};
    last_.is_made_by_case = std::ranges::count(scene_.manifest.created_throwables, last_.name) > 0;
    return last_;
  }

  // The messages of the VM's own exceptions may differ from tier to tier.
  std::string message_of(JNIEnv* env, jthrowable thrown, const Kind& kind) const {
    if (!kind.is_made_by_case) return "";
    auto* message = static_cast<jstring>(env->CallObjectMethod(thrown, get_message_));
    return take_exception(env) == nullptr ? utf8_of(env, message) : "";
  }

  std::string uncaught(JNIEnv* env) {
    jobjectArray all = scene_.surroundings.take_uncaught();
    std::vector<std::string> lines(env->GetArrayLength(all));
    for (jsize i = 0; std::string & line : lines) {
      const LocalFrame frame(env);
      auto* thrown = static_cast<jthrowable>(env->GetObjectArrayElement(all, i++));
      const Kind& kind = kind_of(env, thrown);
      const std::string message = message_of(env, thrown, kind);
      line = message.empty() ? kind.name : kind.name + ": " + printable_line(message);
    }
    std::ranges::sort(lines);
    return fmt::format("{}", fmt::join(lines, "\n"));
  }

  Scene& scene_;
  jmethodID get_message_ =
      JavaClass(current_env(), "java/lang/Throwable").method("getMessage", "()Ljava/lang/String;");
  Kind last_;
};

}  // namespace

std::unique_ptr<Observer> observe_ending(Scene& scene) {
  return std::make_unique<EndingObserver>(scene);
}

}  // namespace deoptcheck
