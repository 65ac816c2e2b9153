#include "harness/worker/triggers/speculate/ways.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {
namespace {

// Of the allowance.
constexpr double kShareOfScouting = 0.1;
constexpr double kShareOfBets = 0.35;
constexpr double kShareOfCalls = 0.2;
constexpr double kShareOfBranches = 0.35;

std::vector<int> places_in(const UntouchedBody& body) {
  std::vector<int> sites;
  for (const MethodInfo* method : body.compiled().methods()) {
    const auto holds_it = [&](const Code& code) { return code.holds(*method); };
    if (std::ranges::none_of(body.compiled().codes(), holds_it)) continue;
    std::ranges::copy(trap_places(*method, body.profile_of(*method) != nullptr),
                      std::back_inserter(sites));
  }
  return sites;
}

}  // namespace

void require_traps(Trial& trial) {
  if (!trial.vm().can().speculates)
    trial.give_up(Reason::kVmLacks, "this VM's compiler plants no uncommon traps");
}

void run_speculate(Trial& trial) {
  require_traps(trial);
  trial.observation().profile_trouble = trial.vm().profile_trouble();
  Speculator speculator(trial);
  if (const std::optional<Scope>& focus = trial.experiment().focus)
    return inspect_traps(speculator, *focus);

  const std::vector<AnsweredCall> other_calls = find_other_calls(speculator, kShareOfScouting);

  Survey survey;
  std::vector<int> places;
  {
    // It keeps its classes alive, and with them whatever their static fields hold.
    UntouchedBody body(speculator);
    survey = body.survey();
    places = places_in(body);
    speculator.allow(kShareOfBets);
    bet_on_profiles(speculator, body);
    speculator.allow(kShareOfCalls);
    make_other_calls(speculator, body, other_calls);
  }
  speculator.allow(kShareOfBranches);
  add_branches(speculator, survey, std::move(places));
  trial.observation().traps = speculator.ledger().table();
}

}  // namespace deoptcheck
