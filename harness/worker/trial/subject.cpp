#include "harness/worker/trial/subject.h"

#include "harness/worker/trial/own_objects.h"
#include "harness/worker/vm/java_values.h"

namespace deoptcheck {

Subject::Callee::Callee(const Body& body, const Manifest& manifest, Surroundings& surroundings)
    : scene{body, manifest, surroundings},
      signature(parse_signature(body.entry.caller_descriptor)) {
  for (const auto& observe : kObservers) observers.push_back(observe(scene));
}

Subject::Subject(Driver& driver, const Body& body, const CaseIndex& index, Variant variant,
                 const std::vector<int>& live_sites)
    : index_(index),
      surroundings_(driver.surroundings()),
      heap_(driver.heap()),
      classes_(driver, body, index, variant, live_sites),
      caller_(body, index.manifest(), surroundings_) {}

// Leaves an exception pending if the class does not load, as the call would.
void Subject::find_caller(JNIEnv* env) {
  jclass holder = classes_.load(index_.manifest().caller_class());
  if (env->ExceptionCheck() == JNI_TRUE) return;
  caller_.holder = GlobalRef(env, holder);
  const Entry& entry = caller_.scene.body.entry;
  caller_.id = env->GetStaticMethodID(holder, entry.name.c_str(), entry.caller_descriptor.c_str());
}

Subject::OtherCallee& Subject::find_other(const std::string& name) {
  OtherCallee& other = others_[name];
  if (other.callee) return other;
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  const MethodInfo& info = *index_.find(name);
  jclass holder = classes_.load(info.class_name);
  check_java(env, name);
  const auto find = info.is_static ? &JNIEnv::GetStaticMethodID : &JNIEnv::GetMethodID;
  auto* id = (env->*find)(holder, info.name.c_str(), info.descriptor.c_str());
  check_java(env, name);

  other.body.entry = {info.name, info.descriptor, info.descriptor};
  Callee& callee = other.callee.emplace(other.body, index_.manifest(), surroundings_);
  callee.holder = GlobalRef(env, holder);
  callee.id = id;
  callee.has_receiver = !info.is_static;
  std::vector<std::string>& parameters = callee.signature.parameters;
  if (callee.has_receiver) parameters.insert(parameters.begin(), signature_of(holder));
  return other;
}

SeenOutcome Subject::call(int arguments, bool may_be_quiet,
                          const std::function<void()>& on_return) {
  SeenOutcome seen = call(caller_, arguments, may_be_quiet, on_return);
  seen.occasion = {arguments, called_with_.insert(arguments).second};
  return seen;
}

SeenOutcome Subject::call(const OtherCall& other) {
  // A program often sets its fields up in main.
  if (others_.empty() && caller_.scene.body.is_program) surroundings_.keep_statics_as_they_are();
  OtherCallee& found = find_other(other.method);
  found.body.arguments.push_back(other.arguments);
  return call(*found.callee, found.body.warmup_count(), false, [] {});
}

SeenOutcome Subject::call(Callee& callee, int arguments, bool may_be_quiet,
                          const std::function<void()>& on_return) {
  JNIEnv* env = current_env();
  const bool is_program = callee.scene.body.is_program;
  const std::vector<Value>& given = callee.scene.body.arguments.at(arguments);
  const LocalFrame frame(env, 32 + 3 * static_cast<jint>(given.size()));
  surroundings_.restore_statics();
  heap_.keep();
  std::vector<jvalue> values;
  values.reserve(given.size());
  for (size_t i = 0; i < given.size(); ++i)
    values.push_back(copy_in(env, given[i], callee.signature.parameters[i], classes_));
  Call call{arguments, values};
  for (const auto& observer : callee.observers) observer->before(env, call);
  if (!was_quiet_) surroundings_.begin_call();

  if (callee.id == nullptr) find_caller(env);
  if (callee.id != nullptr) {
    call.result =
        call_method(env, static_cast<jclass>(callee.holder.get()),
                    callee.has_receiver ? values.front().l : nullptr, callee.id,
                    callee.signature.result.front(), values.data() + (callee.has_receiver ? 1 : 0));
  }
  call.thrown = take_exception(env);
  heap_.release_if_needed();
  if (is_program) end_program(call);
  on_return();

  was_quiet_ = call.is_quiet = may_be_quiet && !is_program && !surroundings_.is_eventful();
  if (!is_program && surroundings_.is_eventful()) surroundings_.end_call();
  if (!call.is_quiet) call.exit_status = surroundings_.exit_status();
  if (call.exit_status) call.thrown = nullptr;
  SeenOutcome seen;
  for (const auto& observer : callee.observers) observer->after(env, call, seen);
  return seen;
}

void Subject::end_program(const Call& call) const {
  if (surroundings_.exit_status()) return;
  if (call.thrown != nullptr) surroundings_.dispatch(call.thrown);
  if (!surroundings_.exit_status() && !surroundings_.join_other_threads()) {
    throw CaseUnsupported("it waits for its main thread to end");
  }
  surroundings_.end_call();
}

}  // namespace deoptcheck
