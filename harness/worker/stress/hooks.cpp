#include "harness/worker/stress/hooks.h"

#include "support/on_exit.h"

namespace deoptcheck {
namespace {

constexpr const char* kHooksName = "java/lang/DeoptcheckHooks";
constexpr const char* kFuseName = "java/lang/DeoptcheckHooks$Fuse";
constexpr const char* kHarnessName = "java/lang/DeoptcheckHooks$Harness";
constexpr const char* kNativesName = "deoptcheck/driver/StressNatives";
constexpr const char* kFuseType = "Ljava/lang/DeoptcheckHooks$Fuse;";
constexpr std::string_view kFirstBranchName = "java/lang/DeoptcheckHooks$Branch0000000";
constexpr int kHookSlots = 1 << 16;
constexpr int kNoHook = INT32_MAX;
constexpr int kEveryHook = -1;

jclass define_in_boot_loader(JNIEnv* env, const std::string& name, const std::string& bytes) {
  jclass type =
      env->DefineClass(name.c_str(), nullptr, reinterpret_cast<const jbyte*>(bytes.data()),
                       static_cast<jsize>(bytes.size()));
  check_java(env, "defining " + name);
  return type;
}

JavaClass defined_hooks(const StressOrders& orders) {
  for (const char* name : {kFuseName, kHarnessName, kNativesName, kHooksName})
    define_harness_class(current_env(), orders, name);
  return {current_env(), kHooksName};
}

// A full heap or stack is the program's own affair, and the hook then proves nothing.
template <typename Action>
void unless_vm_refuses(Action action) {
  try {
    action();
  } catch (const VmError&) {
    current_env()->ExceptionClear();
  }
}

}  // namespace

void define_harness_class(JNIEnv* env, const StressOrders& orders, const std::string& name) {
  env->DeleteLocalRef(define_in_boot_loader(env, name, orders.classes.at(name)));
}

StressHooks::StressHooks(Vm& vm, const StressOrders& orders)
    : vm_(vm),
      branch_class_(orders.classes.at(std::string(kFirstBranchName))),
      type_(defined_hooks(orders)) {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  instance_ = this;
  left_ = GlobalRef(env, env->GetStaticObjectField(type_.get(), type_.static_field("LEFT", "[I")));
  const JavaClass natives(env, kNativesName);
  natives.register_native("due", "(I)V", reinterpret_cast<void*>(on_due));
  natives.register_native("burnt", "(I)V", reinterpret_cast<void*>(on_burnt));
  natives.register_native("compileAhead", "(Ljava/lang/reflect/Method;)V",
                          reinterpret_cast<void*>(on_main));
  env->SetStaticObjectField(
      type_.get(), type_.static_field("harness", fmt::format("L{};", kHarnessName).c_str()),
      env->AllocObject(natives.get()));
  if (vm.lack(Tier::kTiered)) return;
  std::vector<VmMethod> hooks;
  for (const char* name : {"at", "poll"}) {
    hooks.push_back(compilable_method(env, type_.static_method(name, "(I)V")).value());
    vm.set_inlining(hooks.back(), Inlining::kAlways);
  }
  // Their own code would keep the constants, so it goes again.
  shape_code(0, 0, -1, [&] {
    for (const VmMethod& hook : hooks) vm.start_profiling(hook, Tier::kOptimized);
    type_.call("trainHooks");
  });
  for (const VmMethod& hook : hooks) vm.discard_code(hook);
}

void StressHooks::make_due(int hook, int32_t visits) {
  current_env()->SetIntArrayRegion(static_cast<jintArray>(left_.get()), hook & (kHookSlots - 1), 1,
                                   &visits);
}

void StressHooks::shape_code(int polled, int live, int32_t visit,
                             const std::function<void()>& compile) {
  JNIEnv* env = current_env();
  if (live >= 0) {
    const GlobalRef branch = new_branch();
    env->SetIntField(branch.get(), JavaClass(env, kFuseName).field("left", "I"), visit);
    env->SetStaticObjectField(type_.get(), type_.static_field("FUSE", kFuseType), branch.get());
  }
  set_constants(polled >= 0 ? polled : kNoHook, live);
  const OnExit leave([this] { set_constants(kEveryHook, -1); });
  compile();
}

bool StressHooks::is_branch(const std::string& method) {
  return method.starts_with("java.lang.DeoptcheckHooks$Branch");
}

VmMethod StressHooks::known_method() const {
  vm_.set_inlining(compilable_method(current_env(), type_.static_method("inlined", "()V")).value(),
                   Inlining::kAlways);
  return compilable_method(current_env(), type_.static_method("known", "()V")).value();
}

GlobalRef StressHooks::new_branch() {
  constexpr size_t kDigits = 7;
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  const std::string name = fmt::format(
      "{}{:07}", kFirstBranchName.substr(0, kFirstBranchName.size() - kDigits), ++branches_);
  std::string bytes = branch_class_;
  bytes.replace(bytes.find(kFirstBranchName), name.size(), name);
  const JavaClass type(env, define_in_boot_loader(env, name, bytes));
  const std::optional<VmMethod> burn = compilable_method(env, type.method("burn", "(I)V"));
  jobject branch = env->AllocObject(type.get());
  check_java(env, "adding a branch");
  if (!burn) throw VmError("no memory for a branch");
  vm_.start_profiling(*burn, Tier::kOptimized);
  vm_.set_inlining(*burn, Inlining::kAlways);
  env->CallStaticVoidMethod(
      type_.get(), type_.static_method("trainBranch", fmt::format("({})V", kFuseType).c_str()),
      branch);
  check_java(env, "adding a branch");
  return {env, branch};
}

void StressHooks::set_constants(int polled, int live) const {
  JNIEnv* env = current_env();
  env->SetStaticIntField(type_.get(), type_.static_field("POLLED", "I"), polled);
  env->SetStaticIntField(type_.get(), type_.static_field("LIVE", "I"), live);
}

void StressHooks::on_due(JNIEnv* /*env*/, jobject /*harness*/, jint hook) {
  unless_vm_refuses([&] { instance_->listener_.due(hook); });
}

void StressHooks::on_burnt(JNIEnv* /*env*/, jobject /*harness*/, jint hook) {
  unless_vm_refuses([&] { instance_->listener_.burnt(hook); });
}

void StressHooks::on_main(JNIEnv* env, jobject /*harness*/, jobject method) {
  unless_vm_refuses([&] { instance_->listener_.compile_ahead(env->FromReflectedMethod(method)); });
}

}  // namespace deoptcheck
