#include <numeric>

#include "harness/model/java_source.h"
#include "harness/worker/trial/own_objects.h"
#include "harness/worker/triggers/speculate/samples.h"
#include "harness/worker/triggers/speculate/ways.h"
#include "harness/worker/vm/portrait.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

// In visits of sites. A call may take so many times as long as those that were seen, and a little.
constexpr int32_t kMostStepsOfASample = 1'000'000;
constexpr int64_t kStepFactor = 2;
constexpr int64_t kSpareSteps = 3000;
constexpr size_t kSamplesToWalk = 4;

// One call in the interpreter: how it ended, and by which instructions.
struct Walk {
  Outcome outcome;
  std::vector<int> sites;
  int64_t steps = 0;

  auto path() const { return std::pair(sites, outcome[Channel::kException]); }
};

// Asks the interpreter about other calls. The sweep's hooks count their steps, and end long ones.
class Scout {
 public:
  explicit Scout(Speculator& speculator) : speculator_(speculator), trial_(speculator.trial()) {
    trial_.driver().set_hook_compiled(true);
    trial_.load(Variant::kSweep);
    for (int arguments = 0; arguments <= trial_.body().warmup_count(); ++arguments)
      trial_.call_first(arguments);
    for (const auto& [info, id] : trial_.classes().initialized_methods()) {
      if (const auto method = compilable_method(current_env(), id))
        trial_.vm().discard_code(*method);
    }
  }
  ~Scout() { trial_.driver().set_hook_compiled(false); }
  Scout(const Scout&) = delete;
  Scout& operator=(const Scout&) = delete;

  // A new path costs a compilation, so of the values that lead along one, the nearest and the
  // farthest are kept.
  void explore(const Samples& samples, std::vector<AnsweredCall>& found) {
    const std::string name = samples.method->full_name();
    std::set<std::pair<std::vector<int>, std::string>> known_paths;
    std::set<int64_t> constants;
    int64_t steps = 0;
    for (size_t i = 0; i < std::min(samples.seen.size(), kSamplesToWalk); ++i) {
      const std::optional<Walk> seen = walk({name, samples.seen[i]}, kMostStepsOfASample);
      if (!seen) return speculator_.ledger().miss(*samples.method, SiteMiss::kOutOfTime);
      known_paths.insert(seen->path());
      steps = std::max(steps, seen->steps);
      for (const int site : seen->sites) {
        const std::vector<int64_t>& named = trial_.index().method_of_site(site).constants;
        constants.insert(named.begin(), named.end());
      }
    }
    const auto limit = static_cast<int32_t>(kStepFactor * steps + kSpareSteps);
    std::map<std::pair<size_t, std::pair<std::vector<int>, std::string>>, std::vector<size_t>> kept;
    for (Variation& variation :
         variations_of(samples.seen, *samples.method,
                       std::vector(constants.begin(), constants.end()), trial_.random())) {
      if (speculator_.is_out_of_time())
        return speculator_.ledger().miss(*samples.method, SiteMiss::kOutOfTime);
      OtherCall call{name, std::move(variation.arguments)};
      std::optional<Walk> first = walk(call, limit);
      const std::optional<Walk> second = first ? walk(call, limit) : std::nullopt;
      if (!second || second->outcome != first->outcome) continue;
      std::vector<size_t>& alike = kept[{variation.changed, first->path()}];
      const bool replaces = alike.size() == 2 && !known_paths.contains(first->path());
      if (!replaces) alike.push_back(found.size());
      (replaces ? found[alike.back()] : found.emplace_back()) = {std::move(call),
                                                                 std::move(first->outcome)};
    }
  }

 private:
  // Nothing if it takes too long, or meets a limit of the VM's, which compiled code need not meet.
  std::optional<Walk> walk(const OtherCall& call, int32_t most_steps) {
    Driver& driver = trial_.driver();
    driver.begin_census(trial_.index().manifest().site_count);
    driver.limit_steps(most_steps);
    SeenOutcome seen = trial_.call(call, Phase::kInterpreted);
    const bool was_stopped = driver.has_run_out_of_steps();
    const std::vector<jint> visits = driver.end_census();
    const std::string& thrown = seen.outcome[Channel::kException];
    if (was_stopped || seen.is_linkage_error || thrown == "java.lang.OutOfMemoryError" ||
        thrown == "java.lang.StackOverflowError") {
      return std::nullopt;
    }
    Walk done{
        std::move(seen.outcome), {}, std::accumulate(visits.begin(), visits.end(), int64_t{0})};
    for (int site = kCallerSite + 1; site < std::ssize(visits); ++site) {
      if (visits[site] > 0) done.sites.push_back(site);
    }
    return done;
  }

  Speculator& speculator_;
  Trial& trial_;
};

bool has_own_objects(const Value& value) {
  const bool is_object = value.type.starts_with('L') && value.type != kStringType;
  return is_object || std::ranges::any_of(value.elements, has_own_objects);
}

// As in Main.file(2). Without objects of the case's own, and unless it is huge, it is Java source.
std::string text_of(const OtherCall& call, const Trial& trial) {
  constexpr size_t kShownArgumentBytes = 2000;
  JNIEnv* env = current_env();
  const MethodInfo& method = *trial.index().find(call.method);
  std::vector<std::string> texts;
  for (const Value& value : call.arguments) {
    const LocalFrame frame(env);
    texts.push_back(
        abbreviate(has_own_objects(value)
                       ? Portraits().of(env, copy_in(env, value, value.type, trial.classes()).l)
                       : java_literal(value),
                   kShownArgumentBytes));
  }
  const std::string holder =
      method.is_static ? java_type('L' + method.class_name + ';') : texts.front();
  return fmt::format("{}.{}({})", holder, method.name,
                     fmt::join(texts.begin() + (method.is_static ? 0 : 1), texts.end(), ", "));
}

// Whether it trapped.
bool make_call(Speculator& speculator, const AnsweredCall& answered) {
  Trial& trial = speculator.trial();
  std::string text = text_of(answered.call, trial);
  trial.vm().take_evidence();
  SeenOutcome seen = trial.call(answered.call, Phase::kSpeculating, "in the call " + text);
  ++trial.observation().compared_calls;
  for (const OwnDeopt& trap : trial.take_traps(Forcing::kArguments)) {
    speculator.ledger().take(trap);
    seen.deopts.push_back(trap.deopt);
  }
  if (seen.outcome == answered.answer) return !seen.deopts.empty();
  trial.observation().divergence = {answered.call, std::move(text), answered.answer,
                                    std::move(seen)};
  throw TrialOver();
}

}  // namespace

std::vector<AnsweredCall> find_other_calls(Speculator& speculator, double share) {
  Trial& trial = speculator.trial();
  if (trial.experiment().unsteady_methods.size() >= kMostUnsteadyMethods) return {};
  std::vector<Samples> hot = take_samples(trial);
  std::erase_if(hot, [&](const Samples& samples) {
    return samples.seen.front().empty() ||
           (trial.tier() == Tier::kOsr && samples.method->loop_heads.empty()) ||
           std::ranges::count(trial.experiment().unsteady_methods, samples.method->full_name()) > 0;
  });
  std::vector<AnsweredCall> found;
  if (hot.empty()) return found;
  Scout scout(speculator);
  speculator.allow(share);
  for (const Samples& samples : hot) scout.explore(samples, found);
  return found;
}

void make_other_calls(Speculator& speculator, UntouchedBody& body,
                      const std::vector<AnsweredCall>& calls) {
  Trial& trial = speculator.trial();
  const int budget = trial.experiment().site_budget;
  const MethodInfo* compiled = nullptr;
  for (int traps = 0; const AnsweredCall& answered : calls) {
    const MethodInfo& method = *trial.index().find(answered.call.method);
    if (const bool is_late = speculator.is_out_of_time();
        is_late || (budget > 0 && traps >= budget)) {
      speculator.ledger().miss(method, is_late ? SiteMiss::kOutOfTime : SiteMiss::kOverBudget);
      continue;
    }
    if (compiled != &method) {
      body.forget_traps();
      const std::vector<Code>& codes = body.compiled().codes();
      const auto code = std::ranges::find(codes, &method, &Code::method);
      if (code == codes.end()) continue;
      body.compile(*code, method);
    }
    const bool has_trapped = make_call(speculator, answered);
    compiled = has_trapped ? nullptr : &method;
    traps += has_trapped ? 1 : 0;
  }
}

}  // namespace deoptcheck
