#include "harness/worker/trial/subject.h"

#include "harness/worker/vm/java_values.h"

namespace deoptcheck {

Subject::Subject(Driver& driver, const Body& body, const CaseIndex& index, Variant variant,
                 const std::vector<int>& live_sites)
    : scene_{body, index.manifest(), driver.surroundings()},
      classes_(driver, body, index, variant, live_sites),
      signature_(parse_signature(body.entry.caller_descriptor)) {
  for (const auto& observe : kObservers) observers_.push_back(observe(scene_));
}

// Leaves an exception pending if the class does not load, as the call would.
void Subject::find_target(JNIEnv* env) {
  jclass holder = classes_.load(scene_.manifest.caller_class());
  if (env->ExceptionCheck() == JNI_TRUE) return;
  holder_ = GlobalRef(env, holder);
  const Entry& entry = scene_.body.entry;
  target_ = env->GetStaticMethodID(holder, entry.name.c_str(), entry.caller_descriptor.c_str());
}

SeenOutcome Subject::call(int arguments, bool may_be_quiet,
                          const std::function<void()>& on_return) {
  JNIEnv* env = current_env();
  const Surroundings& surroundings = scene_.surroundings;
  const bool is_program = scene_.body.is_program;
  const std::vector<Value>& given = scene_.body.arguments.at(arguments);
  const LocalFrame frame(env, 32 + 2 * static_cast<jint>(given.size()));
  surroundings.restore_statics();
  std::vector<jvalue> values;
  values.reserve(given.size());
  for (size_t i = 0; i < given.size(); ++i)
    values.push_back(to_java(env, given[i], signature_.parameters[i]));
  Call call{arguments, values};
  for (const auto& observer : observers_) observer->before(env, call);
  if (!was_quiet_) surroundings.begin_call();

  if (target_ == nullptr) find_target(env);
  if (target_ != nullptr) {
    call.result = call_static(env, static_cast<jclass>(holder_.get()), target_,
                              signature_.result.front(), values.data());
  }
  call.thrown = take_exception(env);
  if (is_program) end_program(call);
  on_return();

  was_quiet_ = call.is_quiet = may_be_quiet && !is_program && !surroundings.is_eventful();
  if (!is_program && surroundings.is_eventful()) surroundings.end_call();
  if (!call.is_quiet) call.exit_status = surroundings.exit_status();
  if (call.exit_status) call.thrown = nullptr;
  SeenOutcome seen;
  seen.occasion = {arguments, called_with_.insert(arguments).second};
  for (const auto& observer : observers_) observer->after(env, call, seen);
  return seen;
}

void Subject::end_program(const Call& call) const {
  const Surroundings& surroundings = scene_.surroundings;
  if (surroundings.exit_status()) return;
  if (call.thrown != nullptr) surroundings.dispatch(call.thrown);
  if (!surroundings.exit_status() && !surroundings.join_other_threads()) {
    throw CaseUnsupported("it waits for its main thread to end");
  }
  surroundings.end_call();
}

}  // namespace deoptcheck
