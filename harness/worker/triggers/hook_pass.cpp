#include "harness/worker/triggers/hook_pass.h"

#include <algorithm>

#include "support/on_exit.h"

namespace deoptcheck {
namespace {

constexpr int kMostMisses = 8;
constexpr int64_t kVisitsWorthAProfile = 1000;
constexpr int64_t kLongestGap = int64_t{1} << 30;
constexpr int32_t kGapWhenBusy = 16;
// A thread that has started tracing may block, or end, before its next hook.
constexpr double kLongestTraceSeconds = 2e-3;
// Of the program's own time, beyond the allowance.
constexpr double kShareOfProgram = 0.25;
// In a method that may be called only once, one site in so many fires at its first visit.
constexpr uint64_t kOddsOfFirstVisit = 8;

}  // namespace

HookPass::HookPass(Trial& trial, PassCompiler& compiler, const std::vector<int>& sites)
    : trial_(trial), driver_(trial.driver()), compiler_(compiler) {
  driver_.begin_census(trial.index().manifest().site_count);
  for (const int site : sites) driver_.make_due(site, 1);
  driver_.set_visit_listener([this](int site, bool is_due) { visit(site, is_due); });
}

void HookPass::wait_for_turn() {
  // A thread that this one has blocked would never leave.
  for (const Stopwatch waited; is_busy_.test_and_set() && waited.seconds() < 10;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (firing_) close_trace();
}

void HookPass::exclusively(const std::function<void()>& work) {
  wait_for_turn();
  work();
  is_busy_.clear();
}

void HookPass::end() {
  wait_for_turn();
  fates_.erase(kHereSite);
  trial_.observation().coverage = coverage_of(fates_, trial_.index());
}

void HookPass::visit(int site, bool is_due) {
  if (is_busy_.test_and_set()) {
    if (is_due) driver_.make_due(site, kGapWhenBusy);
    return;
  }
  const Stopwatch work;
  const OnExit leave([&] {
    spent_seconds_ += work.seconds();
    is_busy_.clear();
  });
  const LocalFrame frame(current_env());
  const bool was_tracing = firing_.has_value();
  if (was_tracing && (firing_->thread == std::this_thread::get_id() ||
                      firing_->age.seconds() > kLongestTraceSeconds)) {
    close_trace();
  }
  if (!is_due) return;
  const int64_t visits = sites_[site].due_at;
  const bool is_over_budget =
      trial_.experiment().site_budget > 0 && std::ssize(fates_) >= trial_.experiment().site_budget;
  const SiteMiss at_first = is_over_budget ? SiteMiss::kOverBudget
                            : has_time()   ? SiteMiss::kNotVisited
                                           : SiteMiss::kOutOfTime;
  if (fates_.try_emplace(site, at_first).first->second == SiteMiss::kOverBudget) return;
  schedule(site, visits);
  if (was_tracing || !has_time()) return;

  const MethodInfo* info = compiler_.meet_current_method();
  if (info == nullptr || !is_ready(site, *info, visits)) return;
  Method& method = methods_[info];
  method.has_fired = true;
  method.interpreted_call = visits_of(info->first_site);
  trial_.begin_step(Phase::kOnePass, trial_.index().describe_site(site));
  firing_ = Firing{site};
  driver_.report_each_visit(true);
  driver_.start_tracing_at(site, trial_.firing_trace());
}

// Whether this frame is likely to be compiled. If not, a later one will be.
bool HookPass::is_ready(int site, const MethodInfo& info, int64_t visits) {
  if (trial_.tier() == Tier::kInterpreter) return true;
  Method& method = methods_[&info];
  const bool counts_calls = site != kHereSite && trial_.tier() != Tier::kOsr;
  if (visits == 1 && site != kHereSite) {
    const bool is_first_chance =
        compiler_.was_compiled_ahead(info) && !method.has_fired && trial_.tier() != Tier::kOsr;
    if (is_first_chance)
      return !trial_.has_proof() || trial_.random().below(kOddsOfFirstVisit) == 0;
    if (site != info.first_site) return false;
  }
  if (is_profiling(site, info, visits)) return false;
  const PassCompiler::Code code = compiler_.ensure_code(info);
  if (code == PassCompiler::Code::kRefused && fates_[site]) fates_[site] = SiteMiss::kNotCompiled;
  if (code == PassCompiler::Code::kNew) method.interpreted_call = visits_of(info.first_site);
  return code == PassCompiler::Code::kOld &&
         (!counts_calls || visits_of(info.first_site) != method.interpreted_call);
}

// A hot method is compiled once more, now with the profile that its code would usually have.
bool HookPass::is_profiling(int site, const MethodInfo& info, int64_t visits) {
  if (trial_.tier() != Tier::kOptimized || !trial_.vm().can().speculates) return false;
  std::optional<std::pair<int, int64_t>>& until = methods_[&info].profiled_until;
  if (!until && visits >= kVisitsWorthAProfile) {
    until = {site, visits + kVisitsWorthAProfile};
    compiler_.start_profiling(info);
  }
  return until && visits_of(until->first) < until->second;
}

void HookPass::close_trace() {
  const int site = std::exchange(firing_, std::nullopt)->site;
  driver_.report_each_visit(false);
  tracer().stop_tracing(current_env());
  const Testimony testimony = trial_.witness().take_testimony();
  trial_.record(testimony);
  const SiteFate now = fate_of(site, testimony, trial_.tier());
  if (fates_[site]) fates_[site] = now;
  if (now && site != kHereSite) ++sites_[site].misses;
  if (now || !trial_.vm().can().keeps_code_across_tracing) compiler_.doubt_code();
  if (trial_.tier() != Tier::kInterpreter) driver_.set_hook_compiled(true);
  trial_.begin_step(Phase::kOnePass);
}

void HookPass::schedule(int site, int64_t visits) {
  Site& state = sites_[site];
  const bool is_settled = !fates_[site] || state.misses >= kMostMisses;
  const int64_t most = is_settled ? 256 + 16 * visits : 2 + visits / 2;
  const auto gap = static_cast<int32_t>(1 + trial_.random().below(std::min(most, kLongestGap)));
  state.due_at = visits + gap;
  driver_.make_due(site, gap);
}

int64_t HookPass::visits_of(int site) const {
  const auto state = sites_.find(site);
  return (state != sites_.end() ? state->second.due_at : 1) + driver_.visits_past_due(site);
}

bool HookPass::has_time() const {
  const double own_seconds = clock_.seconds() - spent_seconds_;
  return spent_seconds_ < trial_.request().pace.allowance_seconds + kShareOfProgram * own_seconds;
}

}  // namespace deoptcheck
