#include "fuzz/reduce/reducer.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "fuzz/reduce/passes.h"
#include "fuzz/reduce/plain_trap.h"
#include "fuzz/reduce/signature.h"
#include "fuzz/source/words.h"
#include "support/error.h"

namespace deoptcheck::fuzz {
namespace {

using ReducerClock = std::chrono::steady_clock;

// A failure under `async` depends on timing, so one green run says little.
constexpr int kTriesOfTimedFailure = 3;
// A candidate may loop for ever, so it gets only some multiple of the original's time.
constexpr double kLeastCandidateSeconds = 2;
constexpr double kCandidateSlack = 3;
constexpr size_t kMostPinnedPlaces = 12;
// The first, and one that comes after a peeled round of a loop.
constexpr std::array kPlainVisits = {1, 4};

struct Failure {
  RunResult result;
  std::shared_ptr<const PreparedCase> prepared;
  size_t check = 0;
  VmConfig vm;
};

// The first failure among the runs, or the first with that symptom if one is given.
std::optional<Failure> first_failure(Workbench& bench, Workbench& compiler,
                                     const CaseLocation& location, const Selection& selection,
                                     const std::string& symptom, std::string* error = nullptr) {
  Workbench::Plan plan = bench.plan(location, selection, compiler);
  for (const Run& run : plan.runs()) {
    if (run.test) throw InputError(run.test->file.string() + ": a jtreg test cannot be reduced");
    const bool is_timed = !run.refused && run.combination.trigger == Trigger::kAsync;
    for (int left = is_timed ? kTriesOfTimedFailure : 1; left > 0; --left) {
      RunResult result = plan.execute(run);
      if (is_vm_failure(result) && (symptom.empty() || symptom_of(result) == symptom)) {
        const auto check = static_cast<size_t>(run.check - run.prepared->checks.data());
        return Failure{std::move(result), run.prepared, check, *run.vm};
      }
      if (result.verdict() == Verdict::kError && error != nullptr) *error = result.message;
      if (result.verdict() != Verdict::kPass) break;
    }
  }
  return std::nullopt;
}

void set_run(CaseFiles& files, Tier tier, Trigger trigger) {
  files.description["tiers"] = Description::array({name_of(tier)});
  files.description["triggers"] = Description::array({name_of(trigger)});
}

// The case with nothing but the run that failed, and with all of that run's VM options.
CaseFiles isolated(CaseFiles files, const Failure& failure) {
  Description& description = files.description;
  if (description.contains("checks")) {
    Description check = description["checks"][failure.check];

    check.erase("tiers");
    check.erase("triggers");
    description["checks"] = Description::array({check});
  } else {
    description["main"] = failure.prepared->built.manifest.entry_class;
  }

  set_run(files, *failure.result.tier, *failure.result.trigger);
  for (const std::string& option : failure.vm.options) description["vmOptions"].push_back(option);
  files.forget_expectations();
  files.forget_mechanisms();
  return files;
}

// The options are in the case by now.
Settings settings_for(Settings settings, const Failure& failure) {
  settings.vms = {path_to_name(failure.vm)};
  settings.vm_options.clear();
  settings.option_sets.clear();
  settings.seed += failure.result.repetition;
  return settings;
}

// Keeps the smallest case so far that has the symptom.
class Shrinker {
 public:
  Shrinker(const Layout& layout, const ReductionTask& task, const Failure& original,
           ReducerClock::time_point deadline, Workbench& compiler)
      : task_(task),
        compiler_(compiler),
        deadline_(deadline),
        symptom_(symptom_of(original.result)),
        latest_(original.result),
        bench_(layout, candidate_settings(original)),
        outliner_(layout, task.settings.compile_with) {}

  // Says whether it came to an end in time.
  bool shrink(const CaseFiles& start) {
    history_.push_back(start);
    attempt(start);
    // First, since one site is far cheaper to try than all, and may fail where all do not.
    narrow_trigger();
    if (history_.size() == 1) return false;
    for (size_t steps = 0; steps != history_.size() && has_time();) {
      steps = history_.size();
      for (const char* list : {"/vmOptions", "/dontInline", "/checks/0/dontInline"}) {
        shrink_list(Description::json_pointer(list));
      }
      for (const Pass pass : all_passes()) run(pass);
      shrink_list(Description::json_pointer("/checks/0/warmup"));
      narrow_trigger();
    }
    return has_time();
  }

  const std::vector<CaseFiles>& history() const { return history_; }
  int tries() const { return static_cast<int>(tried_.size()); }

 private:
  Settings candidate_settings(const Failure& original) {
    Settings settings = settings_for(task_.settings, original);
    const bool hangs = original.result.verdict() == Verdict::kTimeout;
    settings.timeout_seconds =
        kLeastCandidateSeconds + (hangs ? 0 : kCandidateSlack * original.result.seconds);
    // A budget would draw other sites for each candidate.
    settings.site_budget = 0;
    settings.diagnoses = false;
    settings.artifacts = scratch_.path() / "artifacts";
    return settings;
  }

  bool has_time() const { return ReducerClock::now() < deadline_; }
  const CaseFiles& best() const { return history_.back(); }

  bool attempt(const CaseFiles& candidate) {
    if (!has_time() || !tried_.insert(candidate.fingerprint()).second) return false;
    const CaseLocation location{task_.location.name, scratch_.path() / "candidate"};
    candidate.write(location.path);
    std::optional<Failure> failure = first_failure(bench_, compiler_, location, {}, symptom_);
    fs::remove_all(bench_.session().settings().artifacts);
    if (!failure) return false;
    if (candidate.lines() < best().lines()) {
      task_.report(fmt::format("{} lines after {} tries", candidate.lines(), tries()));
    }
    latest_ = std::move(failure->result);
    latest_case_ = failure->prepared;
    history_.push_back(candidate);
    best().write(task_.out);
    return true;
  }

  // After a success the next change has moved up to the same place in the new list.
  void run(Pass pass) {
    for (size_t next = 0; has_time();) {
      const std::vector<Change> changes = pass(outliner_.outline(best()));
      while (next < changes.size() && !attempt(edited(best(), changes[next]))) ++next;
      if (next >= changes.size()) return;
    }
  }

  void shrink_list(const Description::json_pointer& list) {
    if (!best().description.contains(list)) return;
    for (size_t i = best().description[list].size(); i > 0; --i) {
      CaseFiles candidate = best();
      Description& items = candidate.description[list];
      items.erase(i - 1);
      if (items.empty()) candidate.description[list.parent_pointer()].erase(list.back());
      attempt(candidate);
    }
  }

  // From many sites to none if compiling is enough, or else to one: the VM's own trap if that will
  // do, or a single Deopt.here().
  void narrow_trigger() {
    for (const Trigger simpler : {Trigger::kAround, Trigger::kTrap}) {
      if (latest_.trigger == simpler) return;
      CaseFiles candidate = best();
      set_run(candidate, *latest_.tier, simpler);
      if (attempt(candidate)) return;
    }
    if (latest_.trigger == Trigger::kInside) return;

    const Outline outline = outliner_.outline(best());
    if (latest_.trigger == Trigger::kSpeculate && make_trap_plain(outline)) return;
    Change unmarked;
    std::vector<const Node*> places;
    for (const Node& node : outline.nodes) {
      if (node.role != Role::kStatement) continue;
      const std::string text = outline.text(node);
      if (node.kind == "EXPRESSION_STATEMENT" && text.ends_with("Deopt.here();")) {
        unmarked.push_back(replacement(node));
      } else {
        places.push_back(&node);
      }
    }
    for (const Node* place : nearest(outline, places)) {
      Change change = unmarked;
      change.push_back(replacement(*place, "deoptcheck.Deopt.here(); " + outline.text(*place)));
      CaseFiles pinned = edited(outline.files, change);
      set_run(pinned, *latest_.tier, Trigger::kInside);
      if (attempt(pinned)) return;
    }
  }

  bool make_trap_plain(const Outline& outline) {
    if (!latest_case_) return false;
    const std::shared_ptr<const PreparedCase> prepared = latest_case_;
    const RunResult failure = latest_;
    const ForcedTrap trap{outline, *prepared, failure};
    if (!failure.other_call.empty()) {
      return std::ranges::any_of(with_plain_call(trap),
                                 [&](const CaseFiles& one) { return attempt(one); });
    }
    if (!failure.wrong_after) return false;
    std::vector<const Node*> places;
    for (const Node& node : outline.nodes) {
      if (node.role == Role::kStatement || node.role == Role::kBody) places.push_back(&node);
    }
    for (const int visit : kPlainVisits) {
      for (const Node* place : nearest(outline, places)) {
        const std::optional<CaseFiles> candidate = with_plain_branch(trap, *place, visit);
        if (candidate && attempt(*candidate)) return true;
      }
    }
    return false;
  }

  std::vector<const Node*> nearest(const Outline& outline, std::vector<const Node*> places) const {
    std::ranges::stable_sort(places, {}, [&](const Node* n) { return distance(outline, *n); });
    places.resize(std::min(places.size(), kMostPinnedPlaces));
    return places;
  }

  // In lines, from where the failure says that it was deoptimized.
  int64_t distance(const Outline& outline, const Node& node) const {
    const std::optional<Deopt>& deopt = latest_.wrong_after;
    if (!deopt || fs::path(node.file).filename() != deopt->source_file)
      return std::numeric_limits<int>::max();
    const std::string& source = outline.files.sources.at(node.file);
    return std::abs(1 + std::count(source.data(), source.data() + node.start, '\n') - deopt->line);
  }

  const ReductionTask& task_;
  Workbench& compiler_;
  ReducerClock::time_point deadline_;
  std::string symptom_;
  RunResult latest_;
  std::shared_ptr<const PreparedCase> latest_case_;
  Scratch scratch_;
  Workbench bench_;
  Outliner outliner_;
  std::vector<CaseFiles> history_;
  std::set<std::string> tried_;
};

}  // namespace

std::optional<Reduction> reduce(const Layout& layout, const ReductionTask& task) {
  Workbench compiler(layout, task.settings);
  return reduce(layout, task, compiler);
}

std::optional<Reduction> reduce(const Layout& layout, const ReductionTask& task,
                                Workbench& compiler) {
  const auto deadline =
      ReducerClock::now() + std::chrono::milliseconds(static_cast<int64_t>(task.seconds * 1000));
  const CaseFiles given = CaseFiles::read(task.location);
  Settings settings = task.settings;
  settings.diagnoses = false;
  std::string error;
  std::optional<Failure> original;
  {
    Workbench bench(layout, settings);
    original = first_failure(bench, compiler, task.location, task.selection, "", &error);
  }
  if (!original && !error.empty()) throw InputError(error);
  if (!original) return std::nullopt;
  const std::string symptom = symptom_of(original->result);
  task.report(
      fmt::format("{} lines; {}; {}", given.lines(), describe_run(original->result), symptom));

  Shrinker shrinker(layout, task, *original, deadline, compiler);
  bool is_minimal = shrinker.shrink(isolated(given, *original));

  // Candidates ran on a short timeout, so the result must fail under the user's own. If it does
  // not, earlier ones are tried, in ever longer strides.
  const std::vector<CaseFiles>& history = shrinker.history();
  settings = settings_for(task.settings, *original);
  for (size_t left = history.size(), stride = 1; left > 0; stride *= 2, is_minimal = false) {
    const CaseFiles& files = history[left - 1];
    files.write(task.out);
    settings.site_budget = left == 1 ? task.settings.site_budget : 0;
    Workbench fresh(layout, settings);
    if (auto failure =
            first_failure(fresh, compiler, {task.location.name, task.out}, {}, symptom)) {
      return Reduction{
          files,       failure->result, *failure->prepared, failure->prepared->checks[0],
          failure->vm, given.lines(),   shrinker.tries(),   is_minimal};
    }
    left = left > stride ? left - stride : left > 1 ? 1 : 0;
  }
  throw InputError(fmt::format(
      "{}: it failed once, but not again when compared with the interpreter: either the failure is "
      "rare, or the case expects what the interpreter does not give either",
      task.location.path.string()));
}

}  // namespace deoptcheck::fuzz
