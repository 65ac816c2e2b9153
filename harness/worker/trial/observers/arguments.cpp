#include "harness/worker/trial/observers/observer.h"

namespace deoptcheck {
namespace {

// Of all that a case can be given, only arrays and its own objects can change.
class ArgumentsObserver : public Observer {
 public:
  explicit ArgumentsObserver(Scene& scene) : scene_(scene) {}

  void before(JNIEnv* env, const Call& call) override {
    const auto [given, is_new] = given_.try_emplace(call.arguments);
    if (!is_new || scene_.body.is_program) return;
    const std::vector<Value>& arguments = scene_.body.arguments.at(call.arguments);
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!arguments[i].elements.empty())
        given->second[i] = scene_.portraits.of(env, call.values[i].l);
    }
  }

  void after(JNIEnv* env, const Call& call, SeenOutcome& seen) override {
    for (const auto& [index, given] : given_[call.arguments]) {
      const std::string now = scene_.portraits.of(env, call.values[index].l);
      if (now != given)
        seen.outcome[Channel::kArguments] +=
            fmt::format("{}{}{}\n", index + 1, kNamedValueMark, now);
    }
  }

 private:
  Scene& scene_;
  std::map<int, std::map<size_t, std::string>> given_;
};

}  // namespace

std::unique_ptr<Observer> observe_arguments(Scene& scene) {
  return std::make_unique<ArgumentsObserver>(scene);
}

}  // namespace deoptcheck
