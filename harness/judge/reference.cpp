#include "harness/judge/reference.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/controls.h"
#include "harness/judge/outcome_text.h"

namespace deoptcheck {
namespace {

// The first call may initialize classes that no warm-up does, so it counts a little for the pace.
constexpr double kFirstCallWeight = 0.01;
// A run calls a program some twenty times at the least.
constexpr double kSlowestRepeatedSeconds = 3;
constexpr double kRepeatsInATimeout = 20;
constexpr size_t kMostLeftOutShown = 20;

constexpr std::array kEnding = {Channel::kException, Channel::kExitStatus};

bool end_alike(const Outcome& first, const Outcome& second) {
  return std::ranges::all_of(kEnding, [&](Channel one) { return first[one] == second[one]; });
}

const Rehearsed* first_rehearsal(const Rehearsals& rehearsals, Calling calling) {
  for (const auto& one : rehearsals) {
    if (one->asked.calling == calling && !one->asked.disturbance) return one.get();
  }
  return nullptr;
}

const Observation* completed(const Rehearsed& rehearsed) {
  const auto* observed = std::get_if<Observation>(&rehearsed.reply);
  return observed != nullptr && !observed->obstacle && !observed->outcomes.empty() ? observed
                                                                                   : nullptr;
}

std::string why_incomplete(const Rehearsed& rehearsed) {
  if (const auto* death = std::get_if<Death>(&rehearsed.reply)) return death->message;
  const std::optional<Refusal>& obstacle = std::get<Observation>(rehearsed.reply).obstacle;
  return obstacle ? obstacle->message : "it gave no outcome";
}

// Folds rehearsals into answers, one after the other.
class Tally {
 public:
  // False if it showed nothing new.
  bool add(const Observation& observed) {
    bool is_new = false;
    std::set<Slot> met;
    for (const SeenOutcome& seen : observed.outcomes) {
      const Slot slot{seen.occasion, seen.load};
      const Outcome& sample = *samples_.try_emplace(slot, &seen.outcome).first->second;
      is_new |= widen(unstable_[seen.occasion], sample, seen.outcome);
      const bool is_from_another_vm = met.insert(slot).second;
      if (is_from_another_vm) widen(between_vms_[seen.occasion], sample, seen.outcome);
      if (!seen.occasion.is_first) lend_to_first_call(slot, seen.outcome);
    }
    return is_new;
  }

  Answers answers() const {
    Answers all;
    for (const auto& [slot, sample] : samples_) {
      Answer& answer = all[slot.first];
      answer.unstable = unstable_.at(slot.first);
      if (std::ranges::count(answer.outcomes, *sample) == 0) answer.outcomes.push_back(*sample);
    }
    return all;
  }

  // What changes in static fields alone is left out, which costs less than a single pass does.
  bool drifts() const {
    const auto lines_of = [](const Mask& mask) {
      std::set<std::pair<Channel, size_t>> lines;
      for (const auto& [channel, unstable] : mask) {
        if (channel != Channel::kStatics) lines.emplace(channel, SIZE_MAX);
        for (const auto& [line, words] : unstable.lines) lines.emplace(channel, line);
      }
      return lines;
    };
    return std::ranges::any_of(between_vms_, [&](const auto& entry) {
      return !entry.first.is_first &&
             !std::ranges::includes(lines_of(entry.second), lines_of(unstable_.at(entry.first)));
    });
  }

 private:
  using Slot = std::pair<Occasion, int>;

  // First calls are few, so they learn from the later ones wherever the lines correspond.
  void lend_to_first_call(const Slot& later, const Outcome& outcome) {
    const Occasion first{later.first.arguments, true};
    const auto known = samples_.find({first, later.second});
    const Outcome& sample = *samples_.at(later);
    if (known == samples_.end() || sample == outcome) return;
    const bool correspond = std::ranges::all_of(all_channels(), [&](Channel channel) {
      return spec_of(channel).parts != Parts::kLines ||
             std::ranges::count(sample[channel], '\n') ==
                 std::ranges::count((*known->second)[channel], '\n');
    });
    if (correspond) widen(unstable_[first], sample, outcome);
  }

  std::map<Slot, const Outcome*> samples_;
  std::map<Occasion, Mask> unstable_;
  std::map<Occasion, Mask> between_vms_;
};

Refusal refusal_for(const Charge& charge, const Death& death) {
  const std::string message = "in the reference interpreter, " + death.message;
  switch (death.cause) {
    case Death::Cause::kCrashed:
      if (charge.reference_is_under_test) return {Reason::kCrashed, message};
      break;
    case Death::Cause::kExited:
      break;
    case Death::Cause::kHung:
    case Death::Cause::kOverTime:
      return {Reason::kTooSlow, "the reference interpreter did not come to an end: " +
                                    death.message + "; a longer --timeout allows more"};
    case Death::Cause::kKilled:
      return {Reason::kKilled, message};
  }
  return {Reason::kFailsInInterpreter, message};
}

// Why the reference gives no answer at all.
std::optional<Refusal> trouble_with(const Charge& charge, const Rehearsed& reference) {
  if (const auto* death = std::get_if<Death>(&reference.reply)) return refusal_for(charge, *death);
  const auto& observed = std::get<Observation>(reference.reply);
  if (observed.obstacle) return observed.obstacle;
  if (observed.outcomes.empty()) {
    if (!observed.trace_problem.empty() && charge.reference_is_under_test) {
      return Refusal{Reason::kBadTrace, observed.trace_problem};
    }
    return Refusal{Reason::kBadCase,
                   "the body reads the tracing mode, but never reaches Deopt.here()"};
  }
  const SeenOutcome& first = observed.outcomes.front();
  const auto thrown = charge.stated.find(Channel::kException);
  const bool is_stated = thrown != charge.stated.end();
  if (first.is_linkage_error && !charge.is_meant_to_fail &&
      (!is_stated || thrown->second != first.outcome[Channel::kException])) {
    return Refusal{Reason::kBadCase, "the case does not load: " + first.exception_text};
  }
  const bool fails = !end_alike(first.outcome, {});
  if (charge.is_meant_to_fail && !fails) {
    return Refusal{charge.reference_is_under_test ? Reason::kWrongOutcome : Reason::kBadCase,
                   "the program is meant to fail, but the interpreter runs it to a good end"};
  }
  if (charge.is_program && !is_stated && fails && !charge.is_meant_to_fail) {
    return Refusal{Reason::kFailsInInterpreter, "the program fails in the interpreter too: " +
                                                    contrast({}, first, true).message};
  }
  return std::nullopt;
}

// What is stated cannot be left out, nor can how a call ends, nor all that a check does.
std::optional<Refusal> too_unstable(const Charge& charge, const Answer& answer) {
  const Outcome steady = without(answer.unstable, answer.outcomes.front());
  for (const auto& [channel, unstable] : answer.unstable) {
    const bool is_all = channel == Channel::kResult && steady == Outcome();
    if (!is_all && !charge.stated.contains(channel) && std::ranges::count(kEnding, channel) == 0)
      continue;
    return Refusal{
        Reason::kUnstable,
        fmt::format("{} is nondeterministic: it disagrees with itself in the interpreter, on {}",
                    charge.name.check,
                    describe({{channel, unstable}}, answer.outcomes.front()).front())};
  }
  return std::nullopt;
}

// The JDK prints each of its warnings once, and another JDK has others.
std::string without_jdk_warnings(std::string_view output) {
  std::vector<std::string_view> lines = lines_in(output);
  std::erase_if(lines, [](std::string_view line) { return line.starts_with("WARNING: "); });
  return fmt::format("{}", fmt::join(lines, "\n"));
}

// An expected file decides, but how its lines end is the editor's doing.
void impose_stated(const Charge& charge, const Outcome& plain, Answers& answers) {
  for (const auto& [channel, text] : charge.stated) {
    if (spec_of(channel).parts == Parts::kLines && same_but_for_blanks(text, plain[channel]))
      continue;
    if (channel == Channel::kStderr &&
        same_but_for_blanks(text, without_jdk_warnings(plain[channel])))
      continue;
    for (auto& [occasion, answer] : answers) {
      if (occasion.arguments != 0) continue;
      answer.unstable.erase(channel);
      for (Outcome& outcome : answer.outcomes) outcome[channel] = text;
    }
  }
}

bool runs_as_it_is(const Charge& charge) { return charge.is_program && !charge.needs_tracing; }

// A later call that has lost its voice, as by closing a writer that it keeps, would prove nothing.
bool shows_as_much(const Outcome& later, const Outcome& first) {
  const auto size_of = [](const std::string& output) {
    return std::ranges::count_if(lines_in(output),
                                 [](std::string_view line) { return !line.empty(); });
  };
  return size_of(later[Channel::kStdout]) >= size_of(first[Channel::kStdout]) &&
         size_of(without_jdk_warnings(later[Channel::kStderr])) >=
             size_of(without_jdk_warnings(first[Channel::kStderr]));
}

// Whether the program is the same program when it is called again and again.
bool repeats_faithfully(const Consensus& once, const Consensus& repeated) {
  const Answer& plain = once.answers.begin()->second;
  const Answer& first = *answer_for(repeated.answers, {0, true});
  Outcome changed = first.outcomes.front();
  // One has all static fields, and the other those that changed.
  changed[Channel::kStatics] = plain.outcomes.front()[Channel::kStatics];
  const auto agree_under = [&](const Mask& mask) {
    return without(mask, changed) == without(mask, plain.outcomes.front());
  };
  if (repeated.drifts || !(agree_under(plain.unstable) || agree_under(first.unstable)))
    return false;
  return std::ranges::all_of(repeated.answers, [&](const auto& entry) {
    const Answer& answer = entry.second;
    return std::ranges::none_of(kEnding,
                                [&](Channel one) { return answer.unstable.contains(one); }) &&
           std::ranges::all_of(answer.outcomes, [&](const Outcome& one) {
             return end_alike(one, changed) &&
                    one[Channel::kUncaught] == changed[Channel::kUncaught] &&
                    shows_as_much(one, changed);
           });
  });
}

Briefing in_one_pass(const Charge& charge, const Rehearsals& rehearsals, std::string why) {
  Briefing briefing = brief(charge, rehearsals, Calling::kOnePass);
  if (auto* approach = std::get_if<Approach>(&briefing)) approach->why_one_pass = std::move(why);
  return briefing;
}

Briefing brief_for_program(const Charge& charge, const Rehearsals& rehearsals) {
  Briefing as_it_is = brief(charge, rehearsals, Calling::kAsItIs);
  if (charge.name.tier == Tier::kTiered || !std::holds_alternative<Approach>(as_it_is))
    return as_it_is;
  const double seconds = std::get<Approach>(as_it_is).reference_seconds;
  const double slowest = charge.timeout_seconds > 0
                             ? std::max(1.0, charge.timeout_seconds / kRepeatsInATimeout)
                             : kSlowestRepeatedSeconds;
  if (seconds > slowest)
    return in_one_pass(charge, rehearsals, "it is too slow to call many times");

  const Rehearsed* again = first_rehearsal(rehearsals, Calling::kRepeated);
  if (again == nullptr) return Rehearsal{.limit_seconds = patience_for(seconds)};
  if (const auto* death = std::get_if<Death>(&again->reply)) {
    const Refusal refusal = refusal_for(charge, *death);
    if (refusal.reason == Reason::kCrashed || refusal.reason == Reason::kKilled) return refusal;
  }
  if (completed(*again) == nullptr) {
    const auto* observed = std::get_if<Observation>(&again->reply);
    return in_one_pass(charge, rehearsals,
                       observed != nullptr && observed->obstacle
                           ? observed->obstacle->message
                           : "it cannot be run twice in one VM");
  }
  if (repeats_faithfully(consensus_of(rehearsals, Calling::kAsItIs),
                         consensus_of(rehearsals, Calling::kRepeated))) {
    return brief(charge, rehearsals, Calling::kRepeated);
  }
  // It may only print a time.
  for (const Calling calling : {Calling::kAsItIs, Calling::kRepeated}) {
    if (controls_asked(rehearsals, calling) == 0) return plan_control(rehearsals, calling, seconds);
  }
  return in_one_pass(charge, rehearsals, "it does something else when it is run again in one VM");
}

}  // namespace

Consensus consensus_of(const Rehearsals& rehearsals, Calling calling) {
  Consensus consensus;
  Tally tally;
  const Outcome* plain = nullptr;
  for (const auto& one : rehearsals) {
    if (one->asked.calling != calling || one->asked.ignores_gc_calls) continue;
    const std::optional<Disturbance>& disturbance = one->asked.disturbance;
    if (disturbance) consensus.control_seconds += one->seconds;
    const Observation* observed = completed(*one);
    if (observed == nullptr) {
      consensus.last_loss = why_incomplete(*one);
      continue;
    }
    if (plain == nullptr) plain = &observed->outcomes.front().outcome;
    // A clock that leaps, or less room, may rightly make a program give up.
    if (disturbance && (disturbance->skews_clock || disturbance->has_less_heap) &&
        !end_alike(*plain, observed->outcomes.front().outcome))
      continue;
    const bool is_new = tally.add(*observed);
    if (!disturbance) continue;
    ++consensus.controls;
    consensus.quiet_controls = is_new ? 0 : consensus.quiet_controls + 1;
  }
  consensus.answers = tally.answers();
  consensus.drifts = tally.drifts();
  return consensus;
}

Briefing brief(const Charge& charge, const Rehearsals& rehearsals, Calling calling) {
  const Calling source = rehearsed_as(calling);
  const Rehearsed* reference = first_rehearsal(rehearsals, source);
  if (reference == nullptr) return Rehearsal{.calling = source};
  if (std::optional<Refusal> trouble = trouble_with(charge, *reference)) return *trouble;

  Approach approach{.calling = calling, .answers = consensus_of(rehearsals, source).answers};
  const Answers plain =
      runs_as_it_is(charge) ? consensus_of(rehearsals, Calling::kAsItIs).answers : approach.answers;
  for (const auto& [occasion, answer] : plain) {
    if (occasion.arguments != 0) continue;
    if (std::optional<Refusal> refusal = too_unstable(charge, answer)) return *refusal;
  }
  impose_stated(charge, answer_for(plain, {0, true})->outcomes.front(), approach.answers);
  const auto& observed = std::get<Observation>(reference->reply);
  approach.reference_seconds =
      std::max(observed.pace_seconds,
               (charge.is_program ? 1 : kFirstCallWeight) * observed.first_call_seconds);
  return approach;
}

Briefing brief(const Charge& charge, const Rehearsals& rehearsals) {
  return runs_as_it_is(charge) ? brief_for_program(charge, rehearsals)
                               : brief(charge, rehearsals, Calling::kRepeated);
}

std::variant<Rehearsal, Refusal, Outcome> answer_to_record(Charge charge,
                                                           const Rehearsals& rehearsals) {
  constexpr int kControlsOfARecord = 3;
  const Calling calling = runs_as_it_is(charge) ? Calling::kAsItIs : Calling::kRepeated;
  charge.stated.clear();
  Briefing briefing = brief(charge, rehearsals, calling);
  if (const auto* rehearsal = std::get_if<Rehearsal>(&briefing)) return *rehearsal;
  if (const auto* refusal = std::get_if<Refusal>(&briefing)) return *refusal;
  const Approach& approach = std::get<Approach>(briefing);
  if (controls_asked(rehearsals, calling) < kControlsOfARecord) {
    return plan_control(rehearsals, calling, approach.reference_seconds);
  }
  const Channel recorded = charge.is_program ? Channel::kStdout : Channel::kResult;
  charge.stated[recorded] = "";
  const Outcome& plain = answer_for(approach.answers, {0, true})->outcomes.front();
  for (const auto& [occasion, answer] : approach.answers) {
    if (occasion.arguments != 0) continue;
    Answer all = answer;
    for (const Outcome& other : answer.outcomes) widen(all.unstable, plain, other);
    if (std::optional<Refusal> refusal = too_unstable(charge, all)) return *refusal;
  }
  if (!plain[Channel::kExitStatus].empty())
    return Refusal{Reason::kBadCase, charge.name.check + " calls System.exit"};
  Outcome stated;
  for (const Channel channel : {recorded, Channel::kException}) stated[channel] = plain[channel];
  return stated;
}

std::vector<std::string> left_out_of(const Answers& answers) {
  std::vector<std::string> all;
  std::set<std::string> named;
  for (const auto& [occasion, answer] : answers) {
    for (std::string& line : describe(answer.unstable, answer.outcomes.front())) {
      if (occasion.arguments > 0) line = fmt::format("in warm-up {}, {}", occasion.arguments, line);
      if (named.insert(line.substr(0, line.find(": "))).second) all.push_back(std::move(line));
    }
  }
  if (const size_t count = all.size(); count > kMostLeftOutShown) {
    all.resize(kMostLeftOutShown);
    all.push_back(fmt::format("and {} more", count - kMostLeftOutShown));
  }
  return all;
}

}  // namespace deoptcheck
