#include "harness/model/opcodes.h"
#include "harness/worker/trial/removals.h"
#include "harness/worker/triggers/speculate/ways.h"

namespace deoptcheck {
namespace {

// Each hook costs the compiler a little, and each group a warm-up.
constexpr size_t kFusesInALoad = 32;
constexpr int kBranchesOwedAProof = 10;

class BranchAdder {
 public:
  BranchAdder(Speculator& speculator, const Survey& survey)
      : speculator_(speculator),
        trial_(speculator.trial()),
        index_(trial_.index()),
        fuses_(trial_.driver().fuses()),
        survey_(survey),
        removals_(index_) {}

  void run(std::vector<int> sites) {
    speculator_.choose<int>(
        sites, [&](const int& site) -> auto& { return index_.method_of_site(site); });
    for (size_t next = 0; next < sites.size(); next += kFusesInALoad) {
      const auto first = sites.begin() + static_cast<ptrdiff_t>(next);
      try_group(
          {first, first + static_cast<ptrdiff_t>(std::min(kFusesInALoad, sites.size() - next))});
    }
    // A budget may pick only sites that never run. The body's first site does.
    const MethodInfo* body = index_.find(trial_.entry());
    if (!trial_.has_proof() && body != nullptr && trial_.tier() != Tier::kOsr &&
        std::ranges::count(sites, body->first_site) == 0) {
      try_group({body->first_site});
    }
  }

 private:
  void try_group(const std::vector<int>& sites) {
    std::optional<CompiledBody> body;
    for (const int site : sites) {
      if (speculator_.is_out_of_time() && (trial_.has_proof() || tried_ >= kBranchesOwedAProof)) {
        speculator_.ledger().miss(index_.method_of_site(site), SiteMiss::kOutOfTime);
        continue;
      }
      if (!body) {
        trial_.load(Variant::kFused, sites);
        trial_.call_first();
        body.emplace(trial_, survey_);
        removals_.learn(body->codes(), Variant::kFused);
      }
      try_site(site, *body);
    }
  }

  // At its first visit, and then at a later one with tracing started right after the trap.
  void try_site(int site, CompiledBody& body) {
    const std::vector<Code> contexts = speculator_.contexts_of(site, body);
    if (contexts.empty()) return;
    ++tried_;
    speculator_.ledger().plant(site, std::string(kAddedBranch));
    bool is_taken = false;
    bool counts = false;
    for (size_t take = 0; take < std::max<size_t>(2, contexts.size()); ++take) {
      if (take == contexts.size() && !is_taken) break;
      const Code& code = contexts[take % contexts.size()];
      fuses_.with_branch_at(site, [&] { body.compile_alone(code, index_.method_of_site(site)); });
      const std::optional<OwnDeopt> trap = take_branch(site, take % 2 == 1, body, code);
      is_taken |= trap.has_value();
      counts |= trap && removals_.are_kept_in(trap->code);
    }
    if (counts) speculator_.ledger().take(site, std::string(kAddedBranch));
    if (is_taken && !counts)
      speculator_.ledger().miss(index_.method_of_site(site), SiteMiss::kChangedByHook);
  }

  std::optional<OwnDeopt> take_branch(int site, bool is_later, CompiledBody& body,
                                      const Code& code) {
    const Speculation speculation{Forcing::kBranch,
                                  "with a never-taken branch in " + index_.describe_site(site)};
    for (int arguments = 0; arguments <= trial_.body().warmup_count(); ++arguments) {
      std::vector<OwnDeopt> traps;
      const auto call = [&](int32_t visit, std::optional<int> tracing_site) {
        fuses_.light(visit);
        body.hurry(code, [&] { traps = trial_.speculate(speculation, arguments, tracing_site); });
      };
      call(is_later ? 0 : 1, std::nullopt);
      if (is_later && fuses_.visits() > 0) call(later_visit(fuses_.visits()), site);
      const auto trap = std::ranges::find(traps, site, &OwnDeopt::site);
      if (trap != traps.end()) return *trap;
    }
    return std::nullopt;
  }

  // The last, or one between.
  int32_t later_visit(int32_t visits) {
    Random& random = trial_.random();
    return visits <= 2 || random.below(2) == 0 ? visits
                                               : 2 + static_cast<int32_t>(random.below(visits - 2));
  }

  Speculator& speculator_;
  Trial& trial_;
  const CaseIndex& index_;
  Fuses& fuses_;
  const Survey& survey_;
  Removals removals_;
  int tried_ = 0;
};

}  // namespace

std::vector<int> trap_places(const MethodInfo& method, bool has_profile) {
  std::vector<int> sites;
  for (int i = 0; i < std::ssize(method.opcodes); ++i) {
    const bool is_worth_it = i == 0 || std::ranges::binary_search(method.targets, i) ||
                             changes_heap(method.opcodes[i - 1]) ||
                             changes_heap(method.opcodes[i]) || sets_local(method.opcodes[i - 1]) ||
                             (!has_profile && is_conditional(method.opcodes[i - 1]));
    if (is_worth_it && !std::ranges::binary_search(method.unhooked, i))
      sites.push_back(method.first_site + i);
  }
  return sites;
}

void add_branches(Speculator& speculator, const Survey& survey, std::vector<int> sites) {
  BranchAdder(speculator, survey).run(std::move(sites));
}

}  // namespace deoptcheck
