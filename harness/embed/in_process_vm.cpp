#include <deoptcheck/embed.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <thread>

#include "harness/host/formats/value_reader.h"
#include "harness/host/target/scratch.h"
#include "harness/host/target/vm_install.h"
#include "harness/worker/vm/java_values.h"
#include "harness/worker/vm/vm.h"
#include "own_layout.h"

namespace deoptcheck {
namespace {

// The VM lasts as long as the process, so this is never destroyed.
struct HostedVm {
  embed::VmOptions options;
  std::thread::id thread = std::this_thread::get_id();
  Scratch scratch;
  std::unique_ptr<Vm> vm;
};
HostedVm* hosted = nullptr;

Vm& hosted_vm() {
  if (hosted->thread != std::this_thread::get_id()) {
    throw InputError("the VM can be used only by the thread that started it");
  }
  return *hosted->vm;
}

JNIEnv* hosted_env() {
  hosted_vm();
  return current_env();
}

// A test program that ends here has not run its other tests, so it must not seem to have passed.
void end_hosting_process(std::optional<int> exit_status) {
  if (!exit_status) return;
  std::fflush(nullptr);
  fmt::print(stderr, "deoptcheck: the VM exited with status {}\n", *exit_status);
  ::_exit(*exit_status != 0 ? *exit_status : 1);
}

void host_vm(const embed::VmOptions& options) {
  const Layout layout = layout_of_this_library();
  std::vector<std::string> words = options.vm_options;
  const VmInstall install = locate_vm(options.vm.empty() ? default_vm_path() : fs::path(options.vm),
                                      take_vm_variant(words));
  for (const std::string& entry : options.class_path) {
    if (!fs::exists(entry)) throw InputError(entry + ": is on the class path, but does not exist");
  }
  if (!options.class_path.empty()) {
    words.push_back(fmt::format("-Djava.class.path={}", fmt::join(options.class_path, ":")));
  }
  hosted = new HostedVm;
  hosted->options = options;
  Start start;
  start.launch.family = install.family().name();
  start.launch.vm_library = install.library;
  start.launch.shim = layout.shim();
  start.launch.runtime_jar = layout.runtime_jar();
  start.launch.options = words;
  start.directory = hosted->scratch.new_directory();
  hosted->vm = maker_for(start.launch).create(start, end_hosting_process);
}

Tier internal_tier(embed::Tier tier) {
  return tier == embed::Tier::kBaseline ? Tier::kBaseline : Tier::kOptimized;
}

// By way of JSON, so that arguments are checked against the method's types as a case's are.
struct ArgumentJson {
  std::string_view type;

  std::string operator()(std::nullptr_t) const { return "null"; }
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(int32_t value) const { return std::to_string(value); }
  std::string operator()(int64_t value) const { return std::to_string(value); }
  std::string operator()(float value) const { return (*this)(static_cast<double>(value)); }
  std::string operator()(double value) const {
    return canonical_text({"D", std::bit_cast<int64_t>(value)});
  }
  std::string operator()(const std::string& text) const {
    return type.starts_with('[') ? text : json_string(text);
  }
};

embed::Value public_value(const Value& value) {
  switch (value.type.empty() ? 'V' : value.type.front()) {
    case 'V':
      return nullptr;
    case 'Z':
      return value.bits != 0;
    case 'J':
      return value.bits;
    case 'F':
      return std::bit_cast<float>(static_cast<uint32_t>(value.bits));
    case 'D':
      return std::bit_cast<double>(value.bits);
    case 'L':
      return utf16_to_utf8(value.text).value_or(canonical_text(value));
    case '[':
      return canonical_text(value);
    default:
      return static_cast<int32_t>(value.bits);
  }
}

}  // namespace

struct embed::Method::State {
  std::string name;
  Signature signature;
  JavaClass holder;
  VmMethod method;
};

embed::Value embed::Method::call(const std::vector<Value>& args) const {
  JNIEnv* env = hosted_env();
  const auto& [types, result_type] = state_->signature;
  if (args.size() != types.size()) {
    throw InputError(fmt::format("{} is given {} arguments", state_->name, args.size()));
  }
  const LocalFrame frame(env);
  std::vector<jvalue> values;
  for (size_t i = 0; i < args.size(); ++i) {
    const JsonNode json = JsonNode::parse(std::visit(ArgumentJson{types[i]}, args[i]),
                                          fmt::format("argument {} of {}", i + 1, state_->name));
    values.push_back(to_java(env, read_argument(json, types[i]), types[i]));
  }
  const jvalue result = call_method(env, state_->holder.get(), nullptr, state_->method.id,
                                    result_type.front(), values.data());
  if (jthrowable thrown = take_exception(env)) {
    const std::string class_name = class_name_of(env, thrown);
    throw JavaException(class_name, utf16_to_utf8(to_java_text(env, thrown)).value_or(class_name));
  }
  return public_value(from_java(env, result, result_type));
}

void embed::Method::compile(Tier tier, const std::vector<Value>& args, int warmup_calls) const {
  deoptcheck::Vm& vm = hosted_vm();
  const deoptcheck::Tier wanted = internal_tier(tier);
  if (const std::optional<Refusal> lack = vm.lack(wanted)) throw InputError(lack->message);
  const auto warm_up = [&](int calls) {
    for (int i = 0; i < calls; ++i) {
      try {
        call(args);
      } catch (const JavaException&) {
        // The path that throws is then the one to compile.
      }
    }
  };
  vm.discard_code(state_->method);
  // The first call loads the classes that the method needs.
  warm_up(std::min(warmup_calls, 1));
  if (tier == Tier::kOptimized) vm.start_profiling(state_->method, wanted);
  warm_up(warmup_calls - 1);
  vm.discard_code(state_->method);
  if (!vm.compile(state_->method, wanted)) {
    throw InputError(
        fmt::format("the VM did not compile {} as {} code", state_->name, name_of(wanted)));
  }
}

bool embed::Method::is_compiled(Tier tier) const {
  return hosted_vm().is_compiled(state_->method, internal_tier(tier));
}

embed::Vm& embed::Vm::start(const VmOptions& options) {
  static std::mutex starting;
  static Vm handle;
  const std::lock_guard lock(starting);
  if (hosted == nullptr) host_vm(options);
  if (!hosted->vm)
    throw InputError("a VM has failed to start in this process, which cannot try again");
  const VmOptions& first = hosted->options;
  if (first.vm != options.vm || first.vm_options != options.vm_options ||
      first.class_path != options.class_path) {
    throw InputError("this process already has a VM with other options, and JNI allows no second");
  }
  return handle;
}

embed::Method embed::Vm::method(const std::string& class_name, const std::string& name,
                                const std::string& descriptor) {
  std::string path = class_name;
  std::ranges::replace(path, '.', '/');
  const std::string full_name = class_name + '.' + name + descriptor;
  JavaClass holder(env(), path.c_str());
  std::optional<VmMethod> method =
      compilable_method(env(), holder.static_method(name.c_str(), descriptor.c_str()));
  if (!method) throw InputError(full_name + " has no bytecode of its own: call it through env()");
  return Method(std::make_shared<const Method::State>(Method::State{
      full_name, parse_signature(descriptor), std::move(holder), std::move(*method)}));
}

int embed::Vm::tracing_mode() const { return static_cast<int>(tracer().tracing_mode()); }

std::vector<embed::Deopt> embed::Vm::take_deopts() {
  std::vector<Deopt> deopts;
  for (const DeoptRecord& record : hosted_vm().take_evidence()) {
    if (record.scopes.empty()) continue;
    const Tier from =
        record.tier == deoptcheck::Tier::kBaseline ? Tier::kBaseline : Tier::kOptimized;
    deopts.push_back(
        {record.scopes.back().method, record.scopes.back().bci, from, record.trap_reason});
  }
  return deopts;
}

JNIEnv* embed::Vm::env() const { return hosted_env(); }

embed::ScopedTracing::ScopedTracing(Vm& vm)
    : env_(vm.env()), has_started_(tracer().start_tracing(env_, {})) {}

embed::ScopedTracing::~ScopedTracing() {
  if (has_started_) tracer().stop_tracing(env_);
}

}  // namespace deoptcheck
