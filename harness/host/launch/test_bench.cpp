#include "harness/host/launch/test_bench.h"

#include <fmt/format.h>

#include "harness/host/art_tests/test_build.h"
#include "harness/host/build/dexer.h"
#include "harness/host/execute/worker.h"
#include "harness/host/formats/art_scripts.h"
#include "harness/host/formats/art_test.h"
#include "harness/host/formats/folders.h"
#include "harness/host/launch/run_script.h"
#include "support/error.h"

namespace deoptcheck::run_test {
namespace {

using Purpose = LaunchFacts::Purpose;

BuildGoal::Mode build_mode_of(const RunOptions& options) {
  if (options.jvm) return BuildGoal::Mode::kJvm;
  return options.host ? BuildGoal::Mode::kHost : BuildGoal::Mode::kTarget;
}

// What is thrown while a test's own files are at work is the test's fault, and not the machine's.
class BadTest : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename Action>
auto blaming_test(const std::function<bool()>& cancelled, Action action) {
  try {
    return action();
  } catch (const BuildError&) {
    throw;
  } catch (const InputError& error) {
    if (cancelled()) throw Cancelled();
    throw BadTest(error.what());
  }
}

}  // namespace

TestBench::TestBench(BenchSettings settings)
    : settings_(std::move(settings)),
      site_(settings_.run, scratch_),
      dexer_(site_.vm.family().runs_dex() ? find_dexer(site_.vm.home) : fs::path()),
      builder_(site_.layout, trusted_jdks(settings_.compile_with), user_cache_directory(),
               scratch_.path(), settings_.cancelled) {}

TestLaunch TestBench::launch(const fs::path& test, const fs::path& work, const Teller& tell) {
  TestLaunch launch;
  LaunchFacts& facts = launch.facts;
  facts.purpose = settings_.purpose;
  try {
    const std::optional<Case> source =
        blaming_test(settings_.cancelled, [&] { return read(test, facts); });
    if (!source) return launch;
    tell("building...");
    launch.work = std::make_unique<WorkDirectory>(test, work);
    const BuiltTest built =
        blaming_test(settings_.cancelled, [&] { return build(*source, launch.work->path()); });
    if (facts.purpose == Purpose::kBuild) return launch;
    tell("running...");
    run(test, built, launch);
  } catch (const BuildError& error) {
    facts.build_error = error.what();
  } catch (const UnsupportedTest& reason) {
    facts.refusal = Refusal{Reason::kUnsupported, reason.what()};
  } catch (const BadTest& error) {
    facts.refusal = Refusal{Reason::kBadCase, error.what()};
  } catch (const std::runtime_error& error) {
    facts.refusal = Refusal{Reason::kSetUp, error.what()};
  }
  return launch;
}

std::optional<Case> TestBench::read(const fs::path& test, LaunchFacts& facts) const {
  const ExpectedOutput expected(test);
  std::vector<fs::path> required = {test / "info.txt"};
  if (!settings_.will_update) std::ranges::copy(expected.files(), std::back_inserter(required));
  for (const fs::path& file : required) {
    if (has_entry(file)) continue;
    facts.build_error = "missing file " + file.string();
    return {};
  }

  Case source;
  source.name = art_test_name(test);
  source.path = test;
  read_art_sources(source, site_.vm.family().runs_dex());
  if (!source.unsupported.empty()) {
    facts.refusal = Refusal{Reason::kUnsupported, source.unsupported};
  }
  if (!settings_.no_skips) {
    const fs::path& given = settings_.skip_list;
    const std::string listed = art_known_failure(
        given.empty() ? art_known_failures_of(test) : given, source.name, settings_.run.variants());
    if (!listed.empty()) facts.refusal = Refusal{Reason::kListed, listed};
  }
  if (facts.refusal) return {};

  // A pipe or a dead link is found here, before anything would wait on it.
  files_below(test, {});
  for (const std::string_view script : kShellScriptsOfTests) {
    if (has_entry(test / script)) read_script(test / script);
  }
  if (facts.purpose == Purpose::kCompare) std::ignore = expected.read();
  return source;
}

BuiltTest TestBench::build(const Case& source, const fs::path& work) {
  TestBuild build(
      builder_, source, work,
      {build_mode_of(settings_.run), site_.launcher->release(), dexer_, settings_.libcore});
  build.run();
  const ArtTestNeeds& needs = build.needs();
  if (!dexer_.empty() && (needs.loads_library || needs.uses_runtime))
    fs::copy_file(builder_.build_runtime_dex(dexer_), work / kRuntimeDexName);
  return {source.name, work, needs};
}

void TestBench::run(const fs::path& test, const BuiltTest& built, TestLaunch& launch) const {
  LaunchFacts& facts = launch.facts;
  const Listening listening = listening_for(ExpectedOutput(test));
  RunPlan plan;
  if (has_entry(test / "run") && !has_entry(test / "run.py")) {
    ScriptRun script = run_script(site_, settings_.run, built, settings_.script_flags, listening);
    launch.output = std::move(script.output);
    facts.script = std::move(script.facts);
    facts.refusal = std::move(script.refusal);
  } else {
    PlacedTest placed(site_, built);
    plan = blaming_test(settings_.cancelled, [&] {
      return plan_run({site_.layout, test, built.work, {}, settings_.cancelled},
                      site_.launcher->with_libraries(settings_.run), placed.location());
    });
    launch.output = placed.run(plan, listening);
    facts.refusal = noted_unsupported(built.work);
  }
  facts.end = launch.output.end;
  if (settings_.will_update && !settings_.run.dev && ran_soundly(facts)) {
    blaming_test(settings_.cancelled, [&] { ExpectedOutput(test, plan).update(launch.output); });
  }
  // The steps that were not taken may have been meant to change the output.
  if (facts.purpose != Purpose::kCompare || (facts.refusal && plan.steps.size() > 1)) return;
  // The build or the run may have made the expected files.
  const ExpectedOutput& expected = launch.expected.emplace(built.work, plan);
  expected.save(launch.output);
  try {
    facts.outputs = expected.read();
  } catch (const InputError& error) {
    facts.refusal = Refusal{Reason::kBadCase, error.what()};
  }
  expected.fill_in(launch.output, facts.outputs);
  if (!facts.refusal) facts.check = expected.run_check(listening_for(expected));
}

Listening TestBench::listening_for(const ExpectedOutput& expected) const {
  using Streams = Listening::Streams;
  const Streams compared = expected.is_merged() ? Streams::kMerged : Streams::kApart;
  const std::chrono::milliseconds limit(static_cast<int64_t>(settings_.timeout_seconds * 1000));
  return {settings_.run.dev ? Streams::kPassedOn : compared,
          std::chrono::steady_clock::now() + limit, settings_.cancelled};
}

}  // namespace deoptcheck::run_test
