#include "harness/judge/stress_judge.h"

#include <fmt/format.h>

#include "harness/judge/ruling.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

using End = Performance::End;

// A failure that did not come back may be the workload's own, and then one of these may show it.
constexpr int kPlainRunsAgainstChance = 5;
// How many times as long as without stress a sound run may take.
constexpr double kCostOfStress = 10;

// A stack trace and the notice of a crash say most in their first lines, and anything else in its
// last.
std::string telling_part_of(std::string_view output) {
  constexpr size_t kLines = 6;
  constexpr size_t kBytes = 1000;
  const size_t crash = output.rfind("# A fatal error has been detected");
  std::vector<std::string_view> lines =
      split(trim(output.substr(crash == std::string_view::npos ? 0 : crash)), '\n');
  size_t frames = 0;
  std::erase_if(lines, [&](std::string_view line) {
    frames = line.starts_with("\tat ") ? frames + 1 : 0;
    return frames > 2 || line == "#";
  });
  if (crash != std::string_view::npos) lines.resize(std::min(lines.size(), kLines));
  if (lines.size() > kLines) lines.erase(lines.begin(), lines.end() - kLines);
  return abbreviate(fmt::format("{}", fmt::join(lines, "\n")), kBytes);
}

std::string account_of(const Performance& performance) {
  if (performance.crash) return performance.crash->message;
  const std::string output = telling_part_of(performance.output);
  return "it " + performance.ending + (output.empty() ? "" : '\n' + output);
}

class StressHearing {
 public:
  using Step = std::variant<RunResult, Manner>;

  StressHearing(const StressCharge& charge, const std::vector<Performance>& performances)
      : charge_(charge), all_(performances), stressed_(judged_performance(performances)) {}

  Step decide() const {
    if (charge_.is_plain_first) {
      const Performance* plain = first(Manner::kPlain);
      if (plain == nullptr) return Manner::kPlain;
      if (plain->end != End::kWell) return of_plain_failure(*plain);
    }
    if (stressed_ == nullptr) return Manner::kStressed;
    if (stressed_->end == End::kKilled) return rule(Reason::kKilled, account_of(*stressed_));
    if (stressed_->went_well()) return of_evidence();
    if (stressed_->end == End::kDeclined && !stressed_->crash)
      return rule(Reason::kCannotBearStress, "under stress " + account_of(*stressed_));
    if (stressed_->vms.empty() && !stressed_->crash && !charge_.is_plain_first)
      return rule(Reason::kFailsAlready, "no VM was started, and " + account_of(*stressed_));
    if (!charge_.has_controls) {
      if (stressed_->crash) return blame();
      return rule(
          Reason::kNoControl,
          "only a run without stress could show whose fault it is that " + account_of(*stressed_));
    }
    return of_failure();
  }

 private:
  const Performance* first(Manner manner) const {
    const auto found = std::ranges::find(all_, manner, &Performance::manner);
    return found != all_.end() ? &*found : nullptr;
  }

  int64_t count(Manner manner) const {
    return std::ranges::count(all_, manner, &Performance::manner);
  }

  const Performance& last(Manner manner) const {
    return *std::find_if(all_.rbegin(), all_.rend(),
                         [&](const Performance& one) { return one.manner == manner; });
  }

  RunResult of_plain_failure(const Performance& plain) const {
    if (plain.end == End::kDeclined)
      return rule(Reason::kRequirement, "it skips itself: " + telling_part_of(plain.output));
    if (plain.end == End::kKilled) return rule(Reason::kKilled, account_of(plain));
    return rule(Reason::kFailsAlready, "it fails without stress too: " + account_of(plain));
  }

  Step of_failure() const {
    const Performance* plain = first(Manner::kPlain);
    if (plain == nullptr) return Manner::kPlain;
    if (plain->end != End::kWell) return of_plain_failure(*plain);
    if (stressed_->end == End::kOverTime &&
        kCostOfStress * plain->seconds > charge_.timeout_seconds && charge_.timeout_seconds > 0) {
      return rule(Reason::kTooSlow,
                  fmt::format("it {}, but takes {:.1f} s without stress: give a longer --timeout",
                              stressed_->ending, plain->seconds));
    }
    // A crash that spoils nothing may be one that the workload brings about on purpose.
    const bool may_be_meant = stressed_->crash && stressed_->end == End::kWell;
    if (stressed_->crash && !may_be_meant) return blame();

    const Performance* sham = first(Manner::kSham);
    if (sham == nullptr) return Manner::kSham;
    if (may_be_meant) return sham->crash ? of_evidence() : blame();
    if (sham->end != End::kWell) {
      return rule(Reason::kCannotBearStress,
                  "the agent and its hooks upset it even when nothing is deoptimized: " +
                      account_of(*sham));
    }
    if (std::ranges::any_of(stressed_->vms, &StressedVm::watches_compiler)) {
      const Performance* traced = first(Manner::kTraced);
      if (traced == nullptr) return Manner::kTraced;
      if (traced->end != End::kWell) {
        return rule(
            Reason::kCannotBearStress,
            "it has a WhiteBox, and needs its code to run compiled: " + account_of(*stressed_));
      }
    }
    return stressed_->end == End::kBadly ? unless_flaky() : blame();
  }

  Step unless_flaky() const {
    if (count(Manner::kStressed) == 1) return Manner::kStressed;
    if (!last(Manner::kStressed).went_well()) return blame();
    if (const Performance& plain = last(Manner::kPlain); plain.end != End::kWell)
      return rule(Reason::kUnstable,
                  "now and then it fails without stress too: " + account_of(plain));
    if (count(Manner::kPlain) < kPlainRunsAgainstChance) return Manner::kPlain;
    return blame();
  }

  RunResult blame() const {
    const Reason reason = stressed_->crash                ? Reason::kCrashed
                          : stressed_->end == End::kBadly ? Reason::kWrongOutcome
                                                          : Reason::kHung;
    const char* lead =
        first(Manner::kPlain) != nullptr ? "it passes without stress, but under stress " : "";
    RunResult result = rule(reason, lead + account_of(*stressed_));
    result.diagnosis.symptom = stressed_->crash ? stressed_->crash->symptom : "fails under stress";
    if (count(Manner::kStressed) > 1) result.repeated_alone = !last(Manner::kStressed).went_well();
    return result;
  }

  bool is_owed_kind(const Deopt& deopt) const {
    const Tier tier = charge_.name.tier.value();
    const Trigger trigger = charge_.name.trigger.value();
    const bool is_toggle = deopt.evidence != kEvidenceOfLog;
    return (tier == Tier::kTiered || deopt.from == tier) &&
           (trigger == Trigger::kStress ||
            (trigger == Trigger::kSpeculate ? deopt.forced_by.has_value() : is_toggle));
  }

  RunResult of_evidence() const {
    const std::vector<StressedVm>& vms = stressed_->vms;
    if (vms.empty())
      return rule(Reason::kNoEvidence, "it started no HotSpot VM that could be stressed");
    const std::string& library = charge_.required_library;
    if (!library.empty() && std::ranges::count(vms, library, &StressedVm::library) == 0)
      return rule(Reason::kSetUp,
                  fmt::format("it ran {}, and not the VM of --vm", vms.back().library));
    for (const StressedVm& vm : vms) {
      if (vm.lack && vm.lack->reason == Reason::kSetUp)
        return rule(Reason::kSetUp, vm.lack->message);
      if (vm.control == Control::kNoEvidence) {
        return rule(
            Reason::kStayedCompiled,
            "no evidence of deoptimization: a known frame stayed compiled when tracing started");
      }
    }
    if (std::ranges::none_of(stressed_->tally.deopts(),
                             [&](const Deopt& one) { return is_owed_kind(one); }))
      return without_proof();
    const MethodCounts methods = stressed_->tally.methods();
    if (100 * methods.proven < charge_.least_percent_proven * methods.compiled) {
      return rule(Reason::kTooFewProven,
                  fmt::format("{} of {} compiled methods are proven, which is less than {}%",
                              methods.proven, methods.compiled, charge_.least_percent_proven));
    }
    return rule(std::nullopt, "");
  }

  RunResult without_proof() const {
    const std::vector<StressedVm>& vms = stressed_->vms;
    if (std::ranges::all_of(vms, [](const StressedVm& vm) { return vm.lack.has_value(); }))
      return rule(vms.back().lack->reason, vms.back().lack->message);
    if (stressed_->tally.main_is_refused()) {
      return rule(Reason::kRuledOut,
                  "its options keep main from being compiled, and no other frame of its code was "
                  "caught compiled");
    }
    if (stressed_->tally.methods().compiled == 0)
      return rule(Reason::kNotCompiled,
                  "the VM compiled none of the methods that were to be stressed");
    return rule(Reason::kNotCaught,
                "no frame of the methods that were to be stressed was caught compiled");
  }

  RunResult rule(std::optional<Reason> reason, std::string message) const {
    RunResult result(charge_.name, reason ? verdict_for(*reason) : Verdict::kPass, reason);
    result.message = std::move(message);
    if (is_red(result.verdict())) result.diagnosis.symptom = name_of(*reason);
    if (stressed_ == nullptr) return result;
    const StressTally& tally = stressed_->tally;
    result.deopts = tally.deopts();
    result.traps = tally.traps();
    result.methods = tally.methods();
    result.unproven_methods = tally.unproven_methods();
    return result;
  }

  const StressCharge& charge_;
  const std::vector<Performance>& all_;
  const Performance* stressed_;
};

}  // namespace

std::variant<RunResult, Manner> judge(const StressCharge& charge,
                                      const std::vector<Performance>& performances) {
  return StressHearing(charge, performances).decide();
}

const Performance* judged_performance(const std::vector<Performance>& performances) {
  const auto found = std::ranges::find(performances, Manner::kStressed, &Performance::manner);
  return found != performances.end() ? &*found : nullptr;
}

const StressedVm* judged_vm(const Performance& performance, const std::string& library) {
  const std::vector<StressedVm>& vms = performance.vms;
  const auto found = std::ranges::find(vms, library, &StressedVm::library);
  return found != vms.end() ? &*found : vms.empty() ? nullptr : &vms.back();
}

}  // namespace deoptcheck
