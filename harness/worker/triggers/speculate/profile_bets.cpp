#include "harness/model/opcodes.h"
#include "harness/worker/triggers/speculate/ways.h"

namespace deoptcheck {
namespace {

struct PlacedBet {
  const MethodInfo* method;
  Bet bet;

  int site() const { return method->first_site + bet.instruction; }
};

std::set<std::string> reasons_at(const PlacedBet& placed,
                                 const std::shared_ptr<const CompileReport>& report) {
  const Scope place{placed.method->full_name(), placed.method->bcis[placed.bet.instruction]};
  std::set<std::string> reasons;
  for (size_t i = 0; report && i < report->traps.size(); ++i) {
    if (report->traps[i].place == place) reasons.insert(report->traps[i].reason);
  }
  return reasons;
}

class Bettor {
 public:
  Bettor(Speculator& speculator, UntouchedBody& body)
      : speculator_(speculator), trial_(speculator.trial()), body_(body) {}

  void run() {
    std::vector<PlacedBet> bets;
    for (const MethodInfo* method : body_.compiled().methods()) {
      const Profile* profile = body_.profile_of(*method);
      for (size_t i = 0; profile != nullptr && i < profile->bets().size(); ++i)
        bets.push_back({method, profile->bets()[i]});
    }
    speculator_.choose<PlacedBet>(
        bets, [](const PlacedBet& one) -> auto& { return *one.method; });
    for (const PlacedBet& placed : bets) {
      const std::vector<Code> contexts = speculator_.contexts_of(placed.site(), body_.compiled());
      if (!contexts.empty() && speculator_.is_out_of_time()) {
        speculator_.ledger().miss(*placed.method, SiteMiss::kOutOfTime);
        continue;
      }
      for (const Code& code : contexts) try_bet(placed, code);
    }
  }

 private:
  // Tracing takes every frame out of compiled code, so the call under it comes first: the trap is
  // then still there for the next, unless it came before Deopt.here() or after the trace was full.
  void try_bet(const PlacedBet& placed, const Code& code) {
    if (!compile_with(placed, code)) return;
    const bool has_trapped =
        call(placed, code, 0, trial_.entry().calls_here ? kHereSite : kCallerSite);
    const bool has_code =
        trial_.vm().is_compiled(*body_.compiled().find(*code.method), trial_.tier());
    if (has_trapped || (!has_code && !compile_with(placed, code))) return;
    for (int arguments = 0; arguments <= trial_.body().warmup_count(); ++arguments) {
      if (call(placed, code, arguments, std::nullopt)) return;
    }
  }

  bool compile_with(const PlacedBet& placed, const Code& code) {
    body_.forget_traps();
    Profile* profile = body_.profile_of(*placed.method);
    if (profile == nullptr || body_.compiled().find(*code.method) == nullptr) return false;
    const std::vector<Bet>& bets = profile->bets();
    const auto bet = std::ranges::find(bets, placed.bet);
    if (bet == bets.end()) return false;
    profile->place(bet - bets.begin());
    const auto report = body_.compile(code, *placed.method);
    profile->restore();

    // A branch has a trap on one side only, so the bet's takes the place of any other.
    const int opcode = placed.method->opcodes[placed.bet.instruction];
    const bool replaces = is_conditional(opcode) || is_switch(opcode);
    const std::set<std::string> usual = reasons_at(placed, replaces ? nullptr : code.report);
    for (const std::string& reason : reasons_at(placed, report)) {
      if (!usual.contains(reason))
        speculator_.ledger().plant(placed.site(), reason, placed.bet.claim);
    }
    return true;
  }

  bool call(const PlacedBet& placed, const Code& code, int arguments,
            std::optional<int> tracing_site) {
    const Speculation speculation{
        Forcing::kProfile, fmt::format("with a profile which says that {} in {}", placed.bet.claim,
                                       trial_.index().describe_site(placed.site()))};
    std::vector<OwnDeopt> traps;
    body_.compiled().hurry(code,
                           [&] { traps = trial_.speculate(speculation, arguments, tracing_site); });
    TrapLedger& ledger = speculator_.ledger();
    for (const OwnDeopt& trap : traps) {
      const std::optional<int> site = ledger.site_of(trap);
      if (site)
        ledger.take(*site, trap.deopt.reason, site == placed.site() ? placed.bet.claim : "");
    }
    return !traps.empty();
  }

  Speculator& speculator_;
  Trial& trial_;
  UntouchedBody& body_;
};

}  // namespace

void bet_on_profiles(Speculator& speculator, UntouchedBody& body) {
  Bettor(speculator, body).run();
}

}  // namespace deoptcheck
