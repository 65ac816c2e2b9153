#include "harness/worker/triggers/speculate/samples.h"

#include <algorithm>

#include "harness/worker/trial/own_objects.h"

namespace deoptcheck {
namespace {

// With fewer calls in one run of main, a warm-up gives no profile that the compiler trusts.
constexpr jint kCallsOfAHotMethod = 8;

// Hears Samples.java, for as long as it lives.
class Sampler {
 public:
  explicit Sampler(const CaseIndex& index) : index_(index) {
    JNIEnv* env = current_env();
    const LocalFrame frame(env);
    samples_.register_native("report", "(I[Ljava/lang/Object;)V", reinterpret_cast<void*>(report));
    calls_ = GlobalRef(env, env->NewIntArray(static_cast<jsize>(index.manifest().methods.size())));
    check_java(env, "counting calls");
    env->SetStaticObjectField(samples_.get(), samples_.static_field("calls", "[I"), calls_.get());
    const std::lock_guard lock(mutex_);
    current_ = this;
  }
  ~Sampler() {
    const std::lock_guard lock(mutex_);
    current_ = nullptr;
  }
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;

  std::vector<Samples> of_hot_methods() const {
    const std::vector<MethodInfo>& methods = index_.manifest().methods;
    std::vector<jint> calls(methods.size());
    current_env()->GetIntArrayRegion(static_cast<jintArray>(calls_.get()), 0,
                                     static_cast<jsize>(calls.size()), calls.data());
    const std::lock_guard lock(mutex_);
    std::vector<Samples> hot;
    for (const auto& [method, seen] : seen_) {
      if (calls[method] >= kCallsOfAHotMethod) hot.push_back({&methods[method], seen});
    }
    std::ranges::stable_sort(hot, std::greater(), [&](const Samples& one) {
      return calls[one.method - methods.data()];
    });
    return hot;
  }

 private:
  static void JNICALL report(JNIEnv* env, jclass /*samples*/, jint method, jobjectArray arguments) {
    const std::lock_guard lock(mutex_);
    if (current_ == nullptr) return;
    try {
      std::optional<Value> copy = copy_out(env, arguments, current_->index_);
      if (copy) current_->seen_[method].push_back(std::move(copy->elements));
    } catch (const VmError&) {
      // The stack or the heap is all but full, so this call gives no sample.
    }
  }

  static inline std::mutex mutex_;
  static inline Sampler* current_ = nullptr;

  const CaseIndex& index_;
  JavaClass samples_{current_env(), "deoptcheck/driver/Samples"};
  GlobalRef calls_;
  std::map<jint, std::vector<Arguments>> seen_;
};

}  // namespace

std::vector<Samples> take_samples(Trial& trial) {
  if (trial.body().is_program) {
    const Sampler sampler(trial.index());
    trial.load(Variant::kSampled);
    trial.call_first();
    return sampler.of_hot_methods();
  }
  const MethodInfo* method = trial.index().find(trial.entry());
  if (method == nullptr || !method->is_static || method->freedom == Freedom::kNone) return {};
  return {{method, trial.body().arguments}};
}

}  // namespace deoptcheck
