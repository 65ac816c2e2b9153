#include "fuzz/campaign/campaign.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "fuzz/campaign/run_choice.h"
#include "support/hash.h"
#include "support/text.h"

namespace deoptcheck::fuzz {
namespace {

// Few hooks leave the optimizer free, and compile quickly.
constexpr int kFuzzedSites = 12;
// A run may rightly prove nothing, as when its loop is too short. Then a few more are drawn.
constexpr int kRunsForAProof = 3;

template <typename Kind>
std::set<std::string> names_of(const std::vector<Kind>& kinds) {
  std::set<std::string> names;
  for (const Kind kind : kinds) names.emplace(name_of(kind));
  return names;
}

// What all the shards of a campaign share, and the report does not say otherwise.
std::string plan_digest(Description identity, uint64_t first) {
  for (const char* key : {"--shard", "the VMs", "the VMs' builds"}) identity.erase(key);
  identity["--first"] = first;
  return Hash().add(identity.dump()).hex();
}

int oldest_release(const std::vector<VmConfig>& vms) {
  return std::ranges::min_element(vms, {}, [](const VmConfig& vm) { return vm.identity.release; })
      ->identity.release;
}

CampaignOptions completed(CampaignOptions options) {
  make_directory(options.out);
  options.out = fs::absolute(options.out).lexically_normal();
  Settings& settings = options.settings;
  if (settings.artifacts.empty()) settings.artifacts = options.out / "artifacts";
  if (settings.site_budget == 0) settings.site_budget = kFuzzedSites;
  const size_t columns =
      std::max<size_t>(settings.vms.size(), 1) * std::max<size_t>(settings.option_sets.size(), 1);
  settings.idle_workers = 4 * columns * static_cast<size_t>(options.jobs);
  return options;
}

}  // namespace

Campaign::Campaign(const Layout& layout, CampaignOptions options, Listener listener)
    : layout_(layout),
      options_(completed(std::move(options))),
      listener_(std::move(listener)),
      generator_(Library::read(options_.feature_directory.empty() ? layout.data("features")
                                                                  : options_.feature_directory),
                 options_.features),
      bench_(layout, options_.settings),
      triage_(options_.out / "findings"),
      next_(options_.shard.index) {
  if (!options_.mutated_cases.empty()) {
    mutator_.emplace(generator_, options_.mutated_cases, layout, options_.settings.compile_with);
  }
  report_.seed = options_.settings.seed;
  report_.shard = options_.shard;
  report_.vms = bench_.session().describe_vms();
  report_.allow_unproven = options_.allows_unproven;
  report_.settings = options_.reported_settings;
  report_.selection = options_.selection.as_flags();
  report_.plan = plan_digest(identity(), options_.first);
  std::set<std::string> built_in;
  if (options_.feature_directory.empty()) built_in.insert("the feature files");
  const auto is_built_in = [&](const CaseLocation& one) {
    return one.path.string().starts_with(layout.builtin_cases().string());
  };
  if (mutator_ && std::ranges::all_of(options_.mutated_cases, is_built_in))
    built_in.insert("--mutate");
  journal_.emplace(
      options_.out / "journal.jsonl", identity(), [this](const Record& record) { replay(record); },
      built_in);
  counts_.resumed = counts_.programs;
  counts_.unvouched = std::ssize(unvouched_);
}

// A finding stays one, whatever build it was made on. A green program speaks for its own build
// alone.
void Campaign::replay(const Record& record) {
  if (resumed_.contains(record.number)) return;
  if (record.is_unvouched &&
      std::ranges::none_of(record.results, [&](const RunResult& one) { return is_finding(one); })) {
    unvouched_.insert(record.number);
    return;
  }
  unvouched_.erase(record.number);
  resumed_.insert(record.number);
  count(record, false);
}

// What must stay the same for the results of two sittings to belong together.
Description Campaign::identity() {
  Description json = {{"--seed", report_.seed},
                      {"--shard", fmt::format("{}/{}", options_.shard.index, options_.shard.count)},
                      {"--features", options_.features},
                      {"--mutate", mutator_ ? mutator_->fingerprint() : ""},
                      {"--mutants", options_.mutant_percent},
                      {"--budget", options_.settings.site_budget},
                      {"--tier", names_of(options_.selection.tiers)},
                      {"--trigger", names_of(options_.selection.triggers)},
                      {"--runs", options_.runs},
                      {"--timeout", options_.settings.timeout_seconds},
                      {"--sweep-group", options_.settings.sweep_group},
                      {"--firings", options_.settings.firings},
                      {"--compile-with", !options_.settings.compile_with.empty()},
                      {"the JVM's variables", options_.reported_settings.environment},
                      {"the feature files", generator_.library().fingerprint()}};
  for (const VmConfig& vm : bench_.session().vms()) {
    json["the VMs"].push_back(valid_utf8(
        trim(fmt::format("{} {} {}", vm.id, vm.option_set, fmt::join(vm.options, " ")))));
  }
  for (const VmDescription& vm : report_.vms) json["the VMs' builds"].push_back(vm.build);
  return json;
}

void Campaign::search() {
  std::exception_ptr problem;
  const auto work = [&] {
    try {
      while (const std::optional<uint64_t> number = take_number()) {
        const Record record = examine(*number);
        const std::lock_guard lock(mutex_);
        journal_->append(record);
        started_.erase(*number);
        count(record, true);
        listener_.on_progress(*this);
      }
    } catch (const Cancelled&) {
      // The program that was under way is not in the journal, so the next sitting runs it.
      const std::lock_guard lock(mutex_);
      report_.complete = false;
    } catch (const std::exception&) {
      const std::lock_guard lock(mutex_);
      problem = std::current_exception();
      is_over_ = true;
    }
  };
  {
    std::vector<std::jthread> threads;
    for (int job = 1; job < options_.jobs; ++job) threads.emplace_back(work);
    work();
  }
  if (problem) std::rethrow_exception(problem);
  for (const auto& [name, seconds] : running()) report_.interrupted.push_back(name);
}

void Campaign::show_progress() {
  const std::lock_guard lock(mutex_);
  listener_.on_progress(*this);
}

std::vector<std::pair<std::string, double>> Campaign::running() const {
  std::vector<std::pair<std::string, double>> programs;
  programs.reserve(started_.size());
  for (const auto& [number, start] : started_) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    programs.emplace_back(name_of_program(number), elapsed.count());
  }
  return programs;
}

void Campaign::triage() {
  ReductionTask common;
  common.settings = options_.settings;
  common.seconds = options_.reduce_seconds;
  common.report = listener_.on_triage;
  try {
    if (report_.complete) triage_.settle(layout_, bench_, common);
  } catch (const Cancelled&) {
    report_.complete = false;
  }
}

std::optional<uint64_t> Campaign::take_number() {
  if (options_.settings.cancelled()) throw Cancelled();
  const std::lock_guard lock(mutex_);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  if (is_over_ || (options_.seconds > 0 && elapsed.count() > options_.seconds)) return std::nullopt;
  while (options_.programs == 0 || next_ < options_.programs) {
    const uint64_t number = options_.first + next_;
    next_ += options_.shard.count;
    if (resumed_.contains(number)) continue;
    started_[number] = std::chrono::steady_clock::now();
    return number;
  }
  return std::nullopt;
}

bool Campaign::is_mutant(uint64_t number) const {
  return mutator_ && Random(options_.settings.seed, fmt::format("source {}", number)).below(100) <
                         static_cast<uint64_t>(options_.mutant_percent);
}

std::string Campaign::name_of_program(uint64_t number) const {
  return fmt::format("{}-{}-{}", is_mutant(number) ? "mutant" : "fuzz", options_.settings.seed,
                     number);
}

Record Campaign::examine(uint64_t number) {
  Random random(options_.settings.seed, fmt::format("program {}", number));
  const Program program = is_mutant(number)
                              ? mutator_->mutate(random)
                              : generator_.generate(random, oldest_release(bench_.session().vms()));
  const std::string name = name_of_program(number);
  const CaseLocation location{name, options_.out / "programs" / name};
  program.files.write(location.path);

  Record record{number, is_mutant(number) && !is_sound(location), {}};
  if (!record.is_discarded) {
    Workbench::Plan plan = bench_.plan(location, options_.selection);
    for (const VmConfig& vm : bench_.session().vms()) run_on(vm, plan, program, record);
  }
  const auto is_bad = [](const RunResult& result) {
    return is_red(result.verdict()) || result.verdict() == Verdict::kError;
  };
  if (options_.keeps_all || std::ranges::any_of(record.results, is_bad)) return record;
  fs::remove_all(location.path);
  for (RunResult& result : record.results) result.reproduce = repeat_command(number);
  return record;
}

// Whether it builds, and gives the expected results when nothing is compiled.
bool Campaign::is_sound(const CaseLocation& mutant) {
  CaseFiles files = CaseFiles::read(mutant);
  files.description["tiers"] = Description::array({name_of(Tier::kInterpreter)});
  files.description.erase("triggers");

  if (files.description.contains("checks")) {
    for (Description& check : files.description["checks"]) {
      check.erase("tiers");
      check.erase("triggers");
    }
  }
  const CaseLocation interpreted{mutant.name, mutant.path / ".interpreted"};
  files.write(interpreted.path);
  Workbench::Plan plan = bench_.plan(interpreted, {});
  const bool is_sound = std::ranges::all_of(plan.runs(), [&](const Run& run) {
    const Verdict verdict = plan.execute(run).verdict();
    return verdict != Verdict::kError && verdict != Verdict::kFail;
  });
  fs::remove_all(interpreted.path);
  return is_sound;
}

void Campaign::run_on(const VmConfig& vm, Workbench::Plan& plan, const Program& program,
                      Record& record) {
  std::vector<const Run*> runs;
  for (const Run& run : plan.runs()) {
    if (run.vm == &vm) runs.push_back(&run);
  }
  Random random(options_.settings.seed, fmt::format("runs {}", record.number));
  bool is_proven = false;
  for (int made = 0; !runs.empty() && made < options_.runs + (is_proven ? 0 : kRunsForAProof);
       ++made) {
    Run run = *draw_run(runs, program.runs_long, random);
    // A program may catch an exception before it can trap. That deoptimizes it, unlogged on JDK 8.
    if (run.combination.trigger == Trigger::kTrap && vm.identity.release == 8) {
      run.combination.must_prove = false;
    }
    const RunResult& result = record.results.emplace_back(plan.execute(run));
    is_proven |= proven_deopts(result) > 0;
    // The other runs would most likely show the same fault again.
    if (is_finding(result) && result.verdict() != Verdict::kUnproven) return;
  }
}

bool Campaign::is_finding(const RunResult& result) const {
  if (result.verdict() == Verdict::kUnproven) return !options_.allows_unproven;
  return is_red(result.verdict()) || result.verdict() == Verdict::kError;
}

// A green program is not kept, so this writes it again.
std::string Campaign::repeat_command(uint64_t number) const {
  return fmt::format("deoptcheck fuzz --first {1} --programs 1 --keep --out fuzz-{0}-{1} {2}",
                     options_.settings.seed, number, options_.flags);
}

void Campaign::count(const Record& record, bool is_new) {
  if (record.is_discarded) {
    ++counts_.discarded;
    return;
  }
  ++counts_.programs;
  counts_.proven +=
      std::ranges::any_of(record.results, [](const RunResult& r) { return proven_deopts(r) > 0; });
  for (RunResult result : record.results) {
    // The directory may have moved since, as it does between CI jobs.
    result.case_path = options_.out / "programs" / result.case_name;
    if (is_finding(result)) {
      const size_t known = triage_.findings().size();
      const Finding& finding = triage_.add(result);
      result.message += "\nfinding: " + finding.signature;
      if (is_new && triage_.findings().size() > known) listener_.on_finding(finding);
      is_over_ |= is_new && options_.fails_fast;
    }
    report_.add(report_.summary.runs(), result);
  }
}

}  // namespace deoptcheck::fuzz
