#include "harness/worker/trial/fuses.h"

#include "support/on_exit.h"
#include "support/text.h"

namespace deoptcheck {

Fuses::Fuses(Vm& vm, const std::string& runtime_jar)
    : vm_(vm),
      fuses_(current_env(), "deoptcheck/driver/Fuses"),
      left_(fuses_.static_field("left", "I")) {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  runtime_jar_ = GlobalRef(env, java_string(env, utf8_to_utf16(runtime_jar)));
  const VmMethod hook = compilable_method(env, fuses_.static_method("at", "(I)V")).value();
  vm.set_inlining(hook, Inlining::kAlways);
  with_branch_at(0, [&] {
    vm.start_profiling(hook, Tier::kOptimized);
    fuses_.call("trainHook");
  });
}

void Fuses::with_branch_at(int site, const std::function<void()>& compile) {
  const GlobalRef branch = new_branch();
  make_live(site, branch.get());
  const OnExit leave([&] { make_live(-1, branch.get()); });
  compile();
}

// The hook's own code has other constants.
void Fuses::reach_interpreter() {
  vm_.discard_code(compilable_method(current_env(), fuses_.static_method("at", "(I)V")).value());
}

void Fuses::light(int32_t visit) const {
  current_env()->SetStaticIntField(fuses_.get(), left_, visit);
}

int32_t Fuses::visits() const {
  const int64_t left = current_env()->GetStaticIntField(fuses_.get(), left_);
  return left <= 0 && left > INT32_MIN ? static_cast<int32_t>(-left) : INT32_MAX;
}

GlobalRef Fuses::new_branch() {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  jobject defined = env->CallStaticObjectMethod(
      fuses_.get(), fuses_.static_method("newBranchClass", "(Ljava/lang/String;)Ljava/lang/Class;"),
      runtime_jar_.get());
  check_java(env, "adding a branch");
  const JavaClass type(env, defined);
  const VmMethod burn = compilable_method(env, type.method("burn", "(I)V")).value();
  vm_.start_profiling(burn, Tier::kOptimized);
  vm_.set_inlining(burn, Inlining::kAlways);
  jobject branch = env->AllocObject(type.get());
  check_java(env, "adding a branch");
  env->CallStaticVoidMethod(
      fuses_.get(), fuses_.static_method("trainBranch", "(Ldeoptcheck/driver/Fuses$Fuse;)V"),
      branch);
  check_java(env, "adding a branch");
  return {env, branch};
}

void Fuses::make_live(int site, jobject branch) const {
  JNIEnv* env = current_env();
  env->SetStaticObjectField(fuses_.get(),
                            fuses_.static_field("FUSE", "Ldeoptcheck/driver/Fuses$Fuse;"), branch);
  env->SetStaticIntField(fuses_.get(), fuses_.static_field("LIVE", "I"), site);
}

}  // namespace deoptcheck
