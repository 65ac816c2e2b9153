#include "runner/run_test/test_runner.h"

#include <fmt/format.h>

#include "harness/host/build/dexer.h"
#include "harness/host/execute/worker.h"
#include "harness/host/formats/art_test.h"
#include "runner/run_test/run_step.h"
#include "runner/run_test/work_directory.h"
#include "support/error.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

// In one write, since other tests print too.
void print_whole(const std::string& text) { std::fputs(printable(text).c_str(), stderr); }

std::string info_of(const fs::path& test) {
  const std::string info = read_file(test / "info.txt", kMiB);
  std::string text = "#################### info\n";
  for (const std::string_view line : split(trim(without_byte_order_mark(info)), '\n')) {
    text += fmt::format("# {}\n", line.substr(0, line.find('\r')));
  }
  return text;
}

std::string how_it_ended(const Captured& output) {
  if (!output.cut_short.empty()) return "run " + output.cut_short + '\n';
  if (output.status.signal != 0) return "run " + output.status.describe() + '\n';
  return output.ok() ? "" : fmt::format("run exit status: {}\n", output.status.code);
}

}  // namespace

TestRunner::TestRunner(TestSettings settings)
    : settings_(std::move(settings)),
      site_(settings_.run, scratch_),
      jdks_(trusted_jdks(settings_.compile_with)),
      dexer_(settings_.run.jvm ? fs::path() : find_dexer(site_.vm.home)),
      builder_(site_.layout, jdks_, user_cache_directory(), scratch_.path()) {}

TestEnd TestRunner::run(const fs::path& test, const fs::path& output_path) {
  try {
    return carry_out(test, output_path);
  } catch (const std::runtime_error& error) {
    print_whole(fmt::format("{0}: {1}\n{0}: FAILED!\n", test.string(), error.what()));
    return TestEnd::kFailed;
  }
}

TestEnd TestRunner::carry_out(const fs::path& test, const fs::path& output_path) {
  if (!fs::exists(test / "info.txt"))
    throw InputError("missing file " + (test / "info.txt").string());
  const ExpectedOutput expected(test, settings_.update);
  Case source;
  source.name = art_test_name(test);
  source.path = test;
  source.compile_only = settings_.libcore;
  read_art_sources(source, !settings_.run.jvm);
  if (const std::string reason = reason_not_to_start(source); !reason.empty())
    return skip(test, reason);

  say(test, "building...");
  WorkDirectory work(test, output_path);
  BuiltTest built{source.name, work.path(), {}};
  std::string errors;
  std::string unmet;
  try {
    build(source, built);
  } catch (const BuildError& error) {
    errors = error.what();
    unmet = need_of_libcore(source, error);
  }
  if (unmet.empty() && site_.own_natives.empty()) unmet = built.needs.unmet();
  if (!unmet.empty()) return skip(test, unmet);

  Captured output;
  if (!errors.empty()) {
    (expected.is_merged() ? output.out : output.err) = errors + '\n';
  } else if (!settings_.build_only) {
    say(test, "running...");
    output = execute(test, built, listening_for(expected));
    if (const std::string reason = reason_to_skip(built); !reason.empty())
      return skip(test, reason);
  }
  const TestEnd end = judge(test, built, expected, output, errors.empty());
  const bool is_wanted = end == TestEnd::kFailed || settings_.build_only;
  if (settings_.never_clean || (is_wanted && !settings_.always_clean)) {
    work.keep();
    print_whole(fmt::format("{} files left in {} on host\n", built.name, work.path().string()));
  }
  return end;
}

std::string TestRunner::reason_not_to_start(const Case& source) const {
  if (!settings_.no_skips) {
    const fs::path& given = settings_.known_failures;
    std::string listed =
        art_known_failure(given.empty() ? art_known_failures_of(source.path) : given, source.name,
                          settings_.run.variants());
    if (!listed.empty()) return listed;
  }
  if (fs::exists(source.path / "run.py")) return "it has a run.py, which is not run";
  return source.unsupported;
}

void TestRunner::build(const Case& source, BuiltTest& built) {
  BuiltCase made;
  fs::path runtime_dex;
  {
    const std::lock_guard lock(building_);
    made = builder_.build(source, site_.release, dexer_, Product::kPlain);
    built.needs = made.manifest.art_test;
    if (!dexer_.empty() && (built.needs.loads_library || built.needs.uses_runtime)) {
      runtime_dex = builder_.build_runtime_dex(dexer_);
    }
  }
  const auto place = [&](const fs::path& jar, const std::string& name) {
    if (jar.empty()) return;
    fs::copy_file(jar, built.work / name, fs::copy_options::overwrite_existing);
    // From Android 14, ART refuses a dex file that can be written to.
    fs::permissions(built.work / name, fs::perms::owner_read | fs::perms::others_read);
  };
  place(made.jar, built.name + ".jar");
  place(made.extra_jar, built.name + "-ex.jar");
  place(runtime_dex, kRuntimeDexName);
  if (settings_.run.jvm && !made.extra_jar.empty()) {
    // On a JVM, tests load these classes from a directory.
    fs::create_directories(built.work / "classes-ex");
    run_command(site_.target->command_in(built.work / "classes-ex", {},
                                         {jdks_.front().home / "bin/jar", "xf", made.extra_jar}));
  }
}

Listening TestRunner::listening_for(const ExpectedOutput& expected) const {
  using Streams = Listening::Streams;
  const Streams compared = expected.is_merged() ? Streams::kMerged : Streams::kApart;
  const std::chrono::milliseconds limit(static_cast<int64_t>(settings_.timeout_seconds * 1000));
  return {settings_.run.dev ? Streams::kPassedOn : compared,
          std::chrono::steady_clock::now() + limit};
}

Captured TestRunner::execute(const fs::path& test, const BuiltTest& built,
                             const Listening& listening) const {
  if (!fs::exists(test / "run")) return run_on_vm(site_, settings_.run, built, listening);
  return run_by_script(site_, settings_.run, built, settings_.script_flags, listening);
}

TestEnd TestRunner::judge(const fs::path& test, const BuiltTest& built,
                          const ExpectedOutput& expected, const Captured& output,
                          bool was_built) const {
  if (was_built && settings_.build_only) {
    say(test, "built, and not run");
    return TestEnd::kSucceeded;
  }
  if (settings_.update || settings_.run.dev) {
    // What a failed run printed is no expectation.
    if (!was_built || !output.ok()) {
      print_whole(fmt::format("{}{}{}{}: FAILED!\n", output.out, output.err, how_it_ended(output),
                              test.string()));
      return TestEnd::kFailed;
    }
    if (!settings_.run.dev) expected.update(output);
    say(test, settings_.run.dev ? "run exit status: 0" : "updated");
    return TestEnd::kSucceeded;
  }
  if (expected.accepts(output, built.work, listening_for(expected)) && output.ok()) {
    const bool has_checks = !settings_.run.jvm && built.name.find("-checker-") != std::string::npos;
    say(test, has_checks ? "succeeded! (its CHECK comments were not matched)" : "succeeded!");
    return TestEnd::kSucceeded;
  }
  print_whole(fmt::format("{}{}: FAILED!\n\n{}{}\n",
                          was_built ? how_it_ended(output) : "the build failed\n", test.string(),
                          info_of(test), expected.differences(built.work)));
  return TestEnd::kFailed;
}

TestEnd TestRunner::skip(const fs::path& test, const std::string& reason) {
  print_whole(fmt::format("{}: skipped: {}\n", test.string(), reason));
  return TestEnd::kSkipped;
}

void TestRunner::say(const fs::path& test, std::string_view news) const {
  if (!settings_.quiet) print_whole(fmt::format("{}: {}\n", test.string(), news));
}

}  // namespace deoptcheck::run_test
