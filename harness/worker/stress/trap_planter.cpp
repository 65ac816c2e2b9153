#include "harness/worker/stress/trap_planter.h"

#include "harness/worker/trial/gdb_mark.h"

namespace deoptcheck {
namespace {

// The compiler stops speculating in a method that has lost its code some hundred times.
constexpr int kMostTrapsOfARoot = 64;
// The VM also declines while another thread has it compile the same method.
constexpr int kMostRefusalsOfARoot = 4;
// Of compiling: so much at any rate, and then a share of the program's own time.
constexpr double kFreeSeconds = 0.6;
constexpr double kShareOfOwnTime = 0.5;
// With so many traps behind it, code may use only half of that, which leaves room for new code.
constexpr double kTrapsOfHalfShare = 8;
// Until a branch that has not been taken makes way. Each trap of the same code adds as much.
constexpr double kPatienceSeconds = 5e-3;
constexpr int kTriesOfAHook = 3;
constexpr uint64_t kLatestVisit = 48;

}  // namespace

bool is_allowed_place(const StressOrders& orders, const Scope& place) {
  return orders.places.empty() || std::ranges::any_of(orders.places, [&](const Scope& allowed) {
           return allowed.method == place.method && (allowed.bci < 0 || allowed.bci == place.bci);
         });
}

TrapPlanter::TrapPlanter(Vm& vm, const StressOrders& orders, StressHooks& hooks, HookTable& table,
                         Chronicle& chronicle)
    : vm_(vm),
      orders_(orders),
      hooks_(hooks),
      table_(table),
      chronicle_(chronicle),
      random_(orders.seed, "traps") {}

TrapPlanter::Root& TrapPlanter::root_for(StressedMethod& method, int loop_bci) {
  // A VM compiles a main for its loops' sake, though nothing will call it again.
  const bool is_entered_again =
      loop_bci >= 0 || method.hooks.name.find(".main([") == std::string::npos;
  return roots_.try_emplace({&method, loop_bci}, Root{&method, loop_bci, is_entered_again})
      .first->second;
}

// The log names each call that the compiler came to, and a hook is a call.
void TrapPlanter::note_code(const std::shared_ptr<const CompileReport>& report) {
  StressedMethod* method = table_.find(report->method);
  if (method == nullptr || !method->is_chosen ||
      (orders_.tier == Tier::kOsr && report->loop_bci < 0))
    return;
  Root& root = root_for(*method, report->loop_bci);
  root.live = -1;
  root.hooks.clear();
  root.under_locks.clear();
  root.is_spent = false;
  std::set<const StressedMethod*> unlocked;
  for (const std::vector<Scope>& lock : report->locks)
    unlocked.insert(table_.find(lock.front().method));
  for (const Scope& scope : report->branches_and_calls) {
    const StressedMethod* holder = table_.find(scope.method);
    const int hook = holder != nullptr ? holder->hooks.hook_at(scope.bci) : -1;
    if (hook < 0) continue;
    if (is_allowed_place(orders_, holder->place_of_hook(hook))) {
      root.hooks.push_back(hook);
      if (unlocked.contains(holder)) root.under_locks.insert(hook);
    }
    if (std::vector<Root*>& all = holders_[holder]; std::ranges::count(all, &root) == 0)
      all.push_back(&root);
  }
  std::erase(newest_, &root);
  if (!root.hooks.empty()) newest_.push_back(&root);
}

void TrapPlanter::note_trap(const DeoptRecord& trap) {
  if (trap.trap_reason.empty() || !StressHooks::is_branch(trap.scopes.front().method)) return;
  for (const Scope& scope : trap.scopes) {
    const StressedMethod* holder = table_.find(scope.method);
    if (holder == nullptr) continue;
    const int hook = holder->hooks.hook_at(scope.bci);
    tries_[hook] += kTriesOfAHook;
    if (const auto root = by_live_hook_.find(hook); root != by_live_hook_.end())
      root->second->has_trapped = true;
    return;
  }
}

void TrapPlanter::plant_around(const StressedMethod& method) {
  const auto known = holders_.find(&method);
  if (known == holders_.end()) return;
  // Planting adds to the list.
  for (Root* root : std::vector(known->second.rbegin(), known->second.rend())) {
    if (root->is_entered_again && is_free(*root) && plant(*root)) return;
  }
}

// Only code that never polls needs this, and that is the code of a loop.
bool TrapPlanter::plant_anywhere() {
  constexpr size_t kNewestRoots = 4;
  for (size_t i = 0; i < std::min(newest_.size(), kNewestRoots); ++i) {
    Root& root = *newest_[newest_.size() - 1 - i];
    if (root.loop_bci >= 0 && is_free(root) && plant(root)) return true;
  }
  return false;
}

bool TrapPlanter::plant_in_main(StressedMethod& main) {
  const HookedMethod& hooks = main.hooks;
  if (hooks.hook_bcis.empty()) return false;
  if (orders_.tier != Tier::kOsr) return compile(root_for(main, -1), hooks.first_hook, 1);
  if (hooks.loop_bcis.empty()) return false;
  const auto inside = std::ranges::lower_bound(hooks.hook_bcis, hooks.loop_bcis.front());
  return inside != hooks.hook_bcis.end() &&
         compile(root_for(main, hooks.loop_bcis.front()), hooks.hook_at(*inside), 1);
}

bool TrapPlanter::has_missed(int hook) const {
  const auto root = by_live_hook_.find(hook);
  return root != by_live_hook_.end() && !root->second->has_trapped;
}

void TrapPlanter::follow_up(int hook) {
  const auto known = by_live_hook_.find(hook);
  if (known == by_live_hook_.end()) return;
  Root& root = *known->second;
  by_live_hook_.erase(known);
  if (root.live != hook) return;
  root.live = -1;
  if (!root.has_trapped) tries_[hook] += kTriesOfAHook;
  if (root.is_entered_again && !plant(root) && root.has_trapped) compile(root, -1, 0);
}

bool TrapPlanter::is_free(const Root& root) const {
  return root.live < 0 || root.age.seconds() > kPatienceSeconds * root.traps * root.traps;
}

// Removed locks are so rare that each place under one is tried, whatever the time.
bool TrapPlanter::is_owed(const Root& root, int hook) const {
  const auto tries = tries_.find(hook);
  return (tries == tries_.end() || tries->second < kTriesOfAHook) &&
         root.under_locks.contains(hook);
}

bool TrapPlanter::can_afford(const Root& root) const {
  if (root.traps >= kMostTrapsOfARoot || root.refusals >= kMostRefusalsOfARoot) return false;
  if (orders_.budget > 0) return traps_ < orders_.budget;
  if (std::ranges::any_of(root.under_locks, [&](int hook) { return is_owed(root, hook); }))
    return true;
  const double allowed = kFreeSeconds + kShareOfOwnTime * (clock_.seconds() - spent_seconds_);
  return spent_seconds_ * (1 + root.traps / kTrapsOfHalfShare) < allowed;
}

// Among those that were tried least, one in a method with no proof in optimized code comes first.
int TrapPlanter::choose_hook(const Root& root) {
  const auto rank_of = [&](int hook) {
    return std::tuple(!is_owed(root, hook), tries_[hook],
                      table_.holder_of(hook)->is_proven_optimized);
  };
  std::vector<int> hooks = root.hooks;
  random_.shuffle(hooks);
  const auto best = std::ranges::min_element(hooks, {}, rank_of);
  if (best == hooks.end()) return -1;
  // Other code may keep other state at a proven place, so new code gets one trap in any case.
  const bool is_worth_it =
      tries_[*best] < kTriesOfAHook || root.traps == 0 || !orders_.places.empty();
  return is_worth_it ? *best : -1;
}

bool TrapPlanter::plant(Root& root) {
  if (root.is_spent || !can_afford(root)) return false;
  const int hook = choose_hook(root);
  root.is_spent = hook < 0;
  if (root.is_spent) return false;
  // A place that was not reached is tried at its first visit.
  const bool is_later = tries_[hook] % kTriesOfAHook == 0 && random_.below(2) == 0;
  return compile(root, hook, 1 + static_cast<int32_t>(is_later ? random_.below(kLatestVisit) : 0));
}

bool TrapPlanter::compile(Root& root, int live, int32_t visit) {
  const Stopwatch work;
  const HookedMethod& hooks = root.method->hooks;
  ++root.traps;
  const std::optional<VmMethod> method =
      root.method->id != nullptr ? compilable_method(current_env(), root.method->id) : std::nullopt;
  if (!method) return false;
  bool has_code = false;
  hooks_.shape_code(root.loop_bci >= 0 || hooks.polls.empty() ? -1 : hooks.polls.front(), live,
                    visit, [&] {
                      const Tier tier = root.loop_bci >= 0 ? Tier::kOsr : Tier::kOptimized;
                      if (vm_.is_compiled(*method, tier)) vm_.discard_code(*method);
                      has_code = tier == Tier::kOsr ? vm_.compile_loop(*method, root.loop_bci)
                                                    : vm_.compile(*method, tier);
                    });
  for (const auto& report : vm_.take_reports()) note_code(report);
  spent_seconds_ += work.seconds();
  if (!has_code) ++root.refusals;
  if (!has_code || live < 0) return has_code;

  ++traps_;
  ++tries_[live];
  root.live = live;
  root.has_trapped = false;
  root.age = Stopwatch();
  by_live_hook_[live] = &root;
  chronicle_.news().planted.push_back(table_.holder_of(live)->place_of_hook(live));
  if (!orders_.places.empty()) deoptcheck_before_deoptimization();
  return true;
}

}  // namespace deoptcheck
