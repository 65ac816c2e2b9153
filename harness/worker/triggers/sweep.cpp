#include <algorithm>
#include <numeric>

#include "harness/worker/inspect/frame_check.h"
#include "harness/worker/trial/compiled_body.h"
#include "harness/worker/trial/removals.h"
#include "harness/worker/triggers/census.h"
#include "harness/worker/triggers/site_fates.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {
namespace {

// Where each deoptimization costs a recompilation, fewer hooks make that cheap.
constexpr size_t kGroupSize = 256;
constexpr size_t kGroupSizeWhenRecompiling = 16;
constexpr int kFiringsOwedAProof = 30;
constexpr jint kVisitsOfAHotSite = 100'000;
// Of the allowance: code that took all of it to compile is still worth some firings.
constexpr double kShareOwedToCode = 0.1;

class Sweep {
 public:
  explicit Sweep(Trial& trial)
      : trial_(trial), experiment_(trial.experiment()), index_(trial.index()), removals_(index_) {}

  void run() {
    survey_ = load_and_survey(trial_);
    refuse_slow_body(trial_);
    if (experiment_.tier != Tier::kBaseline && trial_.vm().can().speculates)
      removals_.learn(CompiledBody(trial_, survey_).codes(), Variant::kRepeatable);
    census_ = take_census(trial_, survey_);
    const std::vector<int> near =
        experiment_.focus ? index_.sites_around(*experiment_.focus) : std::vector<int>();
    for (const int site : census_.reached) {
      if (near.empty() || std::ranges::count(near, site) > 0) fates_[site] = SiteMiss::kOverBudget;
    }
    std::vector<std::vector<int>> groups = choose_groups();
    for (std::vector<int>& group : groups) {
      if (must_stop()) break;
      if (groups.size() > 1 || group.size() < fates_.size()) {
        trial_.load(Variant::kSweep, group);
        trial_.call_first();
      }
      sweep_group(group);
    }
    if (!trial_.has_proof()) sweep_surest_site();
  }

  const SiteFates& fates() const { return fates_; }

 private:
  std::vector<std::vector<int>> choose_groups() {
    std::vector<int> sites;
    sites.reserve(fates_.size());
    for (const auto& [site, fate] : fates_) sites.push_back(site);
    if (experiment_.site_budget > 0 && experiment_.site_budget < std::ssize(sites)) {
      trial_.random().shuffle(sites);
      sites.resize(experiment_.site_budget);
      std::ranges::sort(sites);
    }
    size_t size =
        trial_.vm().can().keeps_code_across_tracing ? kGroupSize : kGroupSizeWhenRecompiling;
    if (experiment_.sweep_group > 0) size = experiment_.sweep_group;
    const int first_hot = put_hot_sites_last(sites);
    std::vector<std::vector<int>> groups;
    for (const int site : sites) {
      if (groups.empty() || groups.back().size() == size || site == first_hot)
        groups.emplace_back();
      groups.back().push_back(site);
      fates_[site] = SiteMiss::kOutOfTime;
    }
    trial_.random().shuffle(groups);
    return groups;
  }

  // The hooks of an inner loop would slow down the calls for all the other sites. Gives the first
  // site that is worth a group apart, or -1.
  int put_hot_sites_last(std::vector<int>& sites) const {
    const auto hot = std::stable_partition(sites.begin(), sites.end(), [&](int site) {
      return census_.visits[site] < kVisitsOfAHotSite;
    });
    return hot != sites.end() ? *hot : -1;
  }

  // A budget may pick only sites that lie behind a trap, or outside the loops.
  void sweep_surest_site() {
    if (census_.reached.empty()) return;
    const auto site = fates_.find(surest_site(census_, trial_));
    if (site == fates_.end() || site->second != SiteMiss::kOverBudget) return;
    std::vector<int> group = {site->first};
    trial_.load(Variant::kSweep, group);
    trial_.call_first();
    sweep_group(group);
  }

  // Every site's first visit comes before any site's later ones, in case time runs out.
  void sweep_group(std::vector<int>& group) {
    trial_.random().shuffle(group);
    std::vector<Visit> firings;
    std::map<int, int64_t> latest;
    for (int round = 0; round < 3; ++round) {
      for (const int site : group) {
        const int64_t visit = visit_for(round, census_.visits[site], trial_);
        if (visit > latest[site]) firings.emplace_back(site, latest[site] = visit);
      }
    }
    FrameCheck frames(trial_, {firings.begin(), firings.end()});
    CompiledBody body(trial_, survey_);
    const Stopwatch since_compiled;
    for (const Visit& visit : firings) {
      if (must_stop() &&
          since_compiled.seconds() > trial_.request().pace.allowance_seconds * kShareOwedToCode)
        return;
      note(body, visit.first, frames.fire(body, visit));
    }
  }

  void note(CompiledBody& body, int site, const Testimony& testimony) {
    ++firings_;
    const bool has_code =
        experiment_.tier == Tier::kOsr || body.is_compiled(index_.method_of_site(site));
    SiteFate& fate = fates_[site];
    if (fate && fate != SiteMiss::kChangedByHook) {
      fate = has_code ? fate_of(site, testimony, experiment_.tier) : SiteMiss::kNotCompiled;
      const auto proof = std::ranges::find(testimony.proven, site, &OwnDeopt::site);
      if (!fate && !removals_.are_kept_in(proof->code)) fate = SiteMiss::kChangedByHook;
    }
    body.restore_after(testimony);
    if (census_.is_busy()) trial_.driver().set_hook_compiled(true);
  }

  bool must_stop() const {
    return trial_.is_out_of_time() && (trial_.has_proof() || firings_ >= kFiringsOwedAProof);
  }

  Trial& trial_;
  const Experiment& experiment_;
  const CaseIndex& index_;
  Removals removals_;
  Survey survey_;
  Census census_;
  SiteFates fates_;
  int64_t firings_ = 0;
};

}  // namespace

void run_sweep(Trial& trial) {
  Sweep sweep(trial);
  sweep.run();
  trial.driver().set_hook_compiled(false);
  trial.observation().coverage = coverage_of(sweep.fates(), trial.index());
}

}  // namespace deoptcheck
