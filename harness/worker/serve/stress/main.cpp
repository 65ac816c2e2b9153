// What a stressed command's VM loads in the place of JNI_CreateJavaVM.

#include <dlfcn.h>

#include "harness/model/worker_files.h"
#include "harness/vms/hotspot/worker/hotspot_vm.h"
#include "harness/worker/serve/link.h"
#include "harness/worker/stress/stressor.h"
#include "harness/worker/vm/tracer.h"
#include "support/local_socket.h"

namespace deoptcheck {
namespace {

using CreateVm = jint (*)(JavaVM** vm, JNIEnv** env, JavaVMInitArgs* arguments);

// No sound VM keeps a thread waiting for a safepoint for so long.
constexpr double kLongestStallSeconds = 90;

// The VM may end on any thread at any time, so this is never destroyed.
struct StressedProcess {
  explicit StressedProcess(int fd) : link(fd) {}

  Link link;
  Progress progress;
  std::unique_ptr<Vm> vm;
  std::optional<Stressor> stressor;
  std::atomic<bool> is_ending = false;
};
StressedProcess* stressed = nullptr;

void JNICALL on_death(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/) {
  stressed->is_ending = true;
  stressed->progress.begin({}, 0);
  try {
    stressed->stressor->end();
  } catch (const VmError&) {
    // The last proofs are lost.
  }
  stressed->vm->clean_up();
}

void begin_stress(JNIEnv* env, const StressOrders& orders, const Launch& launch,
                  HotSpotOptions options, StressedVm& facts) {
  const LocalFrame frame(env);
  for (const char* name :
       {"deoptcheck/driver/WhiteBoxNatives", "deoptcheck/Java/sun/hotspot/WhiteBox",
        "deoptcheck/Java/jdk/test/whitebox/WhiteBox"}) {
    define_harness_class(env, orders, name);
  }
  stressed->vm = adopt_hotspot_vm(launch, {env, std::move(options), nullptr});
  Vm& vm = *stressed->vm;
  facts.id = vm.identity().name + '-' + vm.identity().version;
  facts.description = vm.identity().description;
  facts.lack = vm.lack(orders.tier);
  Link& link = stressed->link;
  Stressor::Ties ties{
      {[packages = orders.packages](const std::string& name, bool /*is_of_jdk*/) {
         return is_chosen_class(packages, name);
       },
       [&link](const ClassToHook& original) { return link.hook(original); },
       orders.has(Trigger::kSpeculate) && !facts.watches_compiler},
      [&link](const StressNews& news) { link.send(news); },
      [] { stressed->progress.begin({}, stressed->is_ending ? 0 : kLongestStallSeconds); },
      [&link] { link.send(Stalled{}); }};
  facts.control =
      stressed->stressor.emplace(vm, orders, std::move(ties), facts.watches_compiler).control();
  jvmtiEnv* jvmti = tracer().new_jvmti();
  jvmtiEventCallbacks callbacks{};
  callbacks.VMDeath = on_death;
  shim::check(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
  shim::check(jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr),
              "SetEventNotificationMode");
  link.watch(stressed->progress, Link::Orphan::kLives);
}

jint create_stressed_vm(const StressWelcome& welcome, CreateVm create, const char* library,
                        JavaVM** vm, JNIEnv** env, const JavaVMInitArgs& given) {
  Launch launch;
  launch.compilation = Compilation::kShared;
  std::vector<JavaVMOption> all;
  if (welcome.orders.manner != Manner::kPlain) all.push_back(printing_option());
  for (const JavaVMOption& option : std::span(given.options, given.nOptions)) {
    // Such as "exit" and "abort", which name a function.
    if (option.extraInfo != nullptr && *option.optionString != '-') {
      all.push_back(option);
    } else {
      launch.options.emplace_back(option.optionString);
    }
  }
  HotSpotOptions options = stressed_options(welcome, launch.options);
  launch.options.insert(launch.options.end(), welcome.orders.options.begin(),
                        welcome.orders.options.end());
  StressedVm facts{library, "", "", options.words, {}, has_own_white_box(launch.options)};
  for (std::string& word : facts.options) all.push_back({word.data(), nullptr});
  JavaVMInitArgs arguments{given.version, static_cast<jint>(all.size()), all.data(),
                           given.ignoreUnrecognized};
  const jint status = create(vm, env, &arguments);
  if (status != JNI_OK || welcome.orders.manner == Manner::kPlain) return status;
  try {
    begin_stress(*env, welcome.orders, launch, std::move(options), facts);
  } catch (const std::exception& error) {
    (*env)->ExceptionClear();
    facts.lack = {Reason::kSetUp, fmt::format("{} cannot be stressed: {}", library, error.what())};
  }
  stressed->link.send(facts);
  return status;
}

}  // namespace
}  // namespace deoptcheck

// Any other VM than HotSpot, and one that outlives the runner, starts as it would have.
extern "C" JNIEXPORT jint deoptcheck_create_vm(const char* directory, deoptcheck::CreateVm create,
                                               JavaVM** vm, JNIEnv** env,
                                               JavaVMInitArgs* arguments) {
  using namespace deoptcheck;
  Dl_info found{};
  ::dladdr(reinterpret_cast<void*>(create), &found);
  void* library = ::dlopen(found.dli_fname, RTLD_NOW | RTLD_NOLOAD);
  const bool is_hotspot = library != nullptr && ::dlsym(library, "gHotSpotVMStructs") != nullptr;
  Fd link = is_hotspot && stressed == nullptr ? connect_to(fs::path(directory) / kStressSocketName)
                                              : Fd();
  if (!link) return create(vm, env, arguments);
  stressed = new StressedProcess(link.release());
  const std::optional<ToWorker> first = stressed->link.receive();
  const auto* welcome = first ? std::get_if<StressWelcome>(&*first) : nullptr;
  return welcome != nullptr
             ? create_stressed_vm(*welcome, create, found.dli_fname, vm, env, *arguments)
             : create(vm, env, arguments);
}
