#include "harness/host/launch/test_bench.h"

#include <fmt/format.h>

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

void place_jar(const fs::path& jar, const fs::path& copy) {
  if (jar.empty()) return;
  fs::remove(copy);
  fs::copy_file(jar, copy);
  // From Android 14, ART refuses a dex file that can be written to.
  fs::permissions(copy, fs::perms::owner_read | fs::perms::others_read);
}

std::vector<fs::path> scripts_in(const fs::path& directory) {
  std::vector<fs::path> scripts = {directory / "run", directory / "check"};
  std::erase_if(scripts, std::not_fn(has_entry));
  return scripts;
}

void make_scripts_plain(const fs::path& work) {
  for (const fs::path& script : scripts_in(work)) {
    fs::permissions(script, fs::perms::owner_write, fs::perm_options::add);
    write_file(script, read_script(script));
  }
}

void update_expected_output(const fs::path& test, TestLaunch& launch) {
  if (!ran_soundly(launch.facts)) return;
  try {
    ExpectedOutput(test).update(launch.output);
  } catch (const InputError& error) {
    launch.facts.refusal = Refusal{Reason::kBadCase, error.what()};
  }
}

}  // namespace

TestBench::TestBench(BenchSettings settings)
    : settings_(std::move(settings)),
      site_(settings_.run, scratch_),
      jdks_(trusted_jdks(settings_.compile_with)),
      dexer_(site_.vm.family().runs_dex() ? find_dexer(site_.vm.home) : fs::path()),
      builder_(site_.layout, jdks_, user_cache_directory(), scratch_.path(), settings_.cancelled) {}

TestLaunch TestBench::launch(const fs::path& test, const fs::path& work, const Teller& tell) {
  TestLaunch launch;
  LaunchFacts& facts = launch.facts;
  facts.purpose = settings_.purpose;
  Reason blame = Reason::kBadCase;
  try {
    const std::optional<Case> source = read(test, facts);
    if (!source) return launch;
    blame = Reason::kSetUp;
    tell("building...");
    launch.work = std::make_unique<WorkDirectory>(test, work);
    make_scripts_plain(launch.work->path());
    const BuiltTest built = build(*source, launch);
    if (facts.build_error || facts.refusal || facts.purpose == Purpose::kBuild) return launch;
    tell("running...");
    run(test, built, launch);
    if (settings_.will_update && !settings_.run.dev) update_expected_output(test, launch);
  } catch (const std::runtime_error& error) {
    facts.refusal = Refusal{blame, error.what()};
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
  source.compile_only = settings_.libcore;
  read_art_sources(source, site_.vm.family().runs_dex());
  if (has_entry(test / "run.py")) source.unsupported = "it has a run.py, which is not run";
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
  std::ranges::for_each(scripts_in(test), read_script);
  if (facts.purpose == Purpose::kCompare) facts.outputs = expected.read();
  return source;
}

BuiltTest TestBench::build(const Case& source, TestLaunch& launch) {
  BuiltTest built{source.name, launch.work->path(), {}};
  const std::lock_guard lock(building_);
  if (settings_.cancelled()) throw Cancelled();
  BuiltCase made;
  try {
    made = builder_.build(source, site_.launcher->release(), dexer_, Product::kPlain);
  } catch (const BuildError& error) {
    if (const std::string need = need_of_libcore(source, error); !need.empty()) {
      launch.facts.refusal = Refusal{Reason::kUnsupported, need};
    } else {
      launch.facts.build_error = error.what();
    }
    return built;
  } catch (const InputError& error) {
    if (settings_.cancelled()) throw Cancelled();
    launch.facts.refusal = Refusal{Reason::kBadCase, error.what()};
    return built;
  }
  built.needs = made.manifest.art_test;
  if (!site_.launcher->has_own_natives() && !built.needs.unmet().empty()) {
    launch.facts.refusal = Refusal{Reason::kUnsupported, built.needs.unmet()};
    return built;
  }
  place_jar(made.jar, built.work / (built.name + ".jar"));
  place_jar(made.extra_jar, built.work / (built.name + "-ex.jar"));
  if (!site_.vm.family().runs_dex()) {
    if (!made.extra_jar.empty()) unpack_extra_classes(built);
  } else if (built.needs.loads_library || built.needs.uses_runtime) {
    place_jar(builder_.build_runtime_dex(dexer_), built.work / kRuntimeDexName);
  }
  return built;
}

// On a JVM, tests load these classes from a directory.
void TestBench::unpack_extra_classes(const BuiltTest& built) const {
  const fs::path jar = built.work / (built.name + "-ex.jar");
  make_directory(built.work / "classes-ex");
  const CommandOutput output = run_command(site_.target->command_in(
      built.work / "classes-ex", {}, {jdks_.front().home / "bin/jar", "xf", jar}));
  if (!output.status.ok()) {
    throw InputError(fmt::format("{}: cannot unpack: {}", jar.string(), output.text));
  }
}

void TestBench::run(const fs::path& test, const BuiltTest& built, TestLaunch& launch) const {
  LaunchFacts& facts = launch.facts;
  const ExpectedOutput expected(test);
  if (has_entry(test / "run")) {
    ScriptRun script =
        run_script(site_, settings_.run, built, settings_.script_flags, listening_for(expected));
    launch.output = std::move(script.output);
    facts.script = std::move(script.facts);
    facts.refusal = std::move(script.refusal);
  } else {
    launch.output = run_on_vm(site_, built, listening_for(expected));
    facts.refusal = noted_unsupported(built.work);
  }
  facts.end = launch.output.end;
  if (facts.purpose != Purpose::kCompare) return;
  expected.fill_in(launch.output, facts.outputs);
  expected.save(launch.output, built.work);
  if (!facts.refusal) facts.check = expected.run_check(built.work, listening_for(expected));
}

Listening TestBench::listening_for(const ExpectedOutput& expected) const {
  using Streams = Listening::Streams;
  const Streams compared = expected.is_merged() ? Streams::kMerged : Streams::kApart;
  const std::chrono::milliseconds limit(static_cast<int64_t>(settings_.timeout_seconds * 1000));
  return {settings_.run.dev ? Streams::kPassedOn : compared,
          std::chrono::steady_clock::now() + limit, settings_.cancelled};
}

}  // namespace deoptcheck::run_test
