#include <numeric>

#include "harness/worker/triggers/speculate/samples.h"
#include "harness/worker/triggers/speculate/ways.h"

namespace deoptcheck {
namespace {

// In visits of sites. A call may take so many times as long as those that were seen, and a little.
constexpr int32_t kMostStepsOfASample = 1'000'000;
constexpr int64_t kStepFactor = 2;
constexpr int64_t kSpareSteps = 3000;
constexpr size_t kSamplesToWalk = 4;

// The sites that a call visited, and the exception that ended it.
using Path = std::pair<std::vector<int>, std::string>;

// One call in the interpreter.
struct Walk {
  Outcome outcome;
  std::vector<int> sites;
  int64_t steps = 0;

  Path path() const { return {sites, outcome[Channel::kException]}; }
};

// Asks the interpreter about other calls. The sweep's hooks count their steps, and end long ones.
class Scout {
 public:
  explicit Scout(Speculator& speculator) : speculator_(speculator), trial_(speculator.trial()) {
    trial_.driver().set_hook_compiled(true);
    trial_.load(Variant::kSweep);
    trial_.call_first();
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

  // A new path costs a compilation, so of the values that lead along one, the first two and the
  // last are kept.
  void explore(const Samples& samples, std::vector<AnsweredCall>& found) {
    const MethodInfo& method = *samples.method;
    const std::optional<Usual> usual = walk_samples(samples);
    if (!usual) return speculator_.ledger().miss(method, SiteMiss::kOutOfTime);
    const auto is_usual = [&](const Arguments& arguments) {
      const std::optional<Walk> one =
          speculator_.is_out_of_time() ? std::nullopt
                                       : walk({method.full_name(), arguments}, usual->most_steps);
      return one && usual->paths.contains(one->path());
    };
    std::vector<Variation> variations = edges_of(samples.seen.front(), method, is_usual);
    std::ranges::move(variations_of(samples.seen, method, usual->constants, trial_.random()),
                      std::back_inserter(variations));

    std::map<std::pair<size_t, Path>, std::vector<size_t>> kept;
    for (Variation& variation : variations) {
      if (speculator_.is_out_of_time())
        return speculator_.ledger().miss(method, SiteMiss::kOutOfTime);
      OtherCall call{method.full_name(), std::move(variation.arguments)};
      std::optional<Walk> first = walk(call, usual->most_steps);
      const std::optional<Walk> second = first ? walk(call, usual->most_steps) : std::nullopt;
      if (!second || second->outcome != first->outcome) continue;
      std::vector<size_t>& alike = kept[{variation.changed, first->path()}];
      const bool replaces = alike.size() == kCallsOfAPath && !usual->paths.contains(first->path());
      if (!replaces) alike.push_back(found.size());
      (replaces ? found[alike.back()] : found.emplace_back()) = {std::move(call),
                                                                 std::move(first->outcome)};
    }
  }

 private:
  static constexpr size_t kCallsOfAPath = 3;

  // What the calls that were seen do.
  struct Usual {
    std::set<Path> paths;
    std::vector<int64_t> constants;  // of the methods on those paths
    int32_t most_steps = 0;
  };

  std::optional<Usual> walk_samples(const Samples& samples) {
    Usual usual;
    std::set<int64_t> constants;
    for (size_t i = 0; i < std::min(samples.seen.size(), kSamplesToWalk); ++i) {
      const std::optional<Walk> seen =
          walk({samples.method->full_name(), samples.seen[i]}, kMostStepsOfASample);
      if (!seen) return std::nullopt;
      usual.paths.insert(seen->path());
      usual.most_steps =
          std::max(usual.most_steps, static_cast<int32_t>(kStepFactor * seen->steps + kSpareSteps));
      for (const int site : seen->sites) {
        const std::vector<int64_t>& named = trial_.index().method_of_site(site).constants;
        constants.insert(named.begin(), named.end());
      }
    }
    usual.constants.assign(constants.begin(), constants.end());
    return usual;
  }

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

}  // namespace deoptcheck
