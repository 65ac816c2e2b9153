#include "harness/host/stress/narrowing.h"

namespace deoptcheck {
namespace {

bool has_removals(const Deopt& deopt) { return deopt.removed != Removed(); }

class Narrower {
 public:
  Narrower(Narrowed failed, int most_runs, const Retrial& retry)
      : best_(std::move(failed)), runs_left_(most_runs), retry_(retry) {}

  Narrowed run() {
    if (!halve(methods())) {
      if (best_.orders.trigger == Trigger::kStress && best_.orders.places.empty())
        try_way(Trigger::kAsync);
      return std::move(best_);
    }
    if (best_.orders.trigger == Trigger::kStress && !try_way(Trigger::kSpeculate))
      try_way(Trigger::kSweep);
    if (best_.orders.places.size() == 1) halve(places());
    return std::move(best_);
  }

 private:
  // The likeliest first: those of frames that had something to rebuild, and then the latest.
  std::vector<Scope> places() const {
    const StressTally& tally = best_.failure.tally;
    std::set<std::string> rebuilt;
    for (const Deopt& deopt : tally.deopts()) {
      if (has_removals(deopt) && (deopt.forced_by || deopt.evidence != kEvidenceOfLog))
        rebuilt.insert(deopt.method);
    }
    std::vector<Scope> all = tally.places();
    std::stable_partition(all.begin(), all.end(),
                          [&](const Scope& place) { return rebuilt.contains(place.method); });
    return all;
  }

  std::vector<Scope> methods() const {
    std::vector<Scope> all;
    std::set<std::string> met;
    for (const Scope& place : places()) {
      if (met.insert(place.method).second) all.push_back({place.method});
    }
    return all;
  }

  bool fails_under(const StressOrders& orders) {
    if (runs_left_ == 0) return false;
    --runs_left_;
    std::optional<Performance> failure = retry_(orders);
    if (!failure) return false;
    best_ = {orders, *std::move(failure)};
    return true;
  }

  bool try_way(Trigger way) {
    StressOrders orders = best_.orders;
    orders.trigger = way;
    return fails_under(orders);
  }

  bool fails_at(std::span<const Scope> places) {
    StressOrders orders = best_.orders;
    orders.places.assign(places.begin(), places.end());
    return fails_under(orders);
  }

  // Whether it failed with some of them alone. Ever larger stretches from the start are tried, and
  // the one that fails is halved.
  bool halve(const std::vector<Scope>& all) {
    std::span<const Scope> guilty;
    for (size_t start = 0, size = 1; guilty.empty() && start < all.size();
         start += size, size *= 4) {
      const auto stretch = std::span(all).subspan(start, std::min(size, all.size() - start));
      if (fails_at(stretch)) guilty = stretch;
    }
    // A failure that depends on timing may stay away from both halves once.
    for (int idle_rounds = 0; guilty.size() > 1 && idle_rounds < 2;) {
      const auto front = guilty.first(guilty.size() / 2);
      const auto back = guilty.subspan(front.size());
      if (fails_at(front)) {
        guilty = front;
      } else if (fails_at(back)) {
        guilty = back;
      } else {
        ++idle_rounds;
      }
    }
    return !guilty.empty();
  }

  Narrowed best_;
  int runs_left_;
  const Retrial& retry_;
};

}  // namespace

Narrowed narrow(Narrowed failed, int most_runs, const Retrial& retry) {
  return Narrower(std::move(failed), most_runs, retry).run();
}

std::optional<Deopt> guilty_deopt(const Narrowed& narrowed) {
  if (narrowed.orders.places.size() != 1) return std::nullopt;
  const Scope& place = narrowed.orders.places.front();
  std::optional<Deopt> guilty;
  for (const Deopt& deopt : narrowed.failure.tally.latest()) {
    const bool is_there = deopt.method == place.method &&
                          (place.bci < 0 || deopt.bci == place.bci) &&
                          (deopt.forced_by || deopt.evidence != kEvidenceOfLog);
    if (is_there && (!guilty || has_removals(deopt) || !has_removals(*guilty))) guilty = deopt;
  }
  return guilty;
}

}  // namespace deoptcheck
