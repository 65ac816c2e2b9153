#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <thread>

#include "harness/host/execute/worker.h"
#include "harness/host/formats/art_test.h"
#include "runner/commands/commands.h"
#include "runner/gate/interrupt.h"
#include "runner/gate/scheduler.h"
#include "runner/run_test/run_step.h"
#include "runner/run_test/test_runner.h"
#include "support/error.h"
#include "support/text.h"

namespace deoptcheck::runner {
namespace {

using run_test::TestEnd;

struct RunTestFlags {
  run_test::TestSettings settings;
  std::vector<std::string> tests;
  fs::path output_path;
  // Many tests sleep, and one job is mostly waiting for the compiler.
  int jobs = available_processors() + 2;
};

// As in ART, 802 stands for 802-deoptimization.
fs::path test_directory_of(const std::string& word) {
  const fs::path path = word == "-" ? "." : word;
  if (fs::is_directory(path)) return (fs::absolute(path) / "").lexically_normal().parent_path();
  std::vector<fs::path> found;
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(fs::absolute(path).parent_path(), none)) {
    const std::string name = entry.path().filename();
    if (entry.is_directory() && name.starts_with(path.filename().string() + '-')) {
      found.push_back(entry.path().lexically_normal());
    }
  }
  if (found.size() == 1) return found.front();
  throw InputError(word + (found.empty() ? ": no such test directory"
                                         : ": several test directories start with that"));
}

int run_tests(const RunTestFlags& flags) {
  flags.settings.run.require_sense();
  std::vector<fs::path> tests;
  for (const std::string& word : flags.tests) tests.push_back(test_directory_of(word));
  if (tests.empty()) tests.push_back(test_directory_of("-"));

  catch_interrupts();
  run_test::TestRunner runner(flags.settings);
  std::vector<std::optional<TestEnd>> ends(tests.size());
  std::atomic<size_t> next{0};
  const auto work = [&] {
    try {
      for (size_t i = next++; i < tests.size() && !stop_requested(); i = next++) {
        const bool shares_path = tests.size() > 1 && !flags.output_path.empty();
        ends[i] = runner.run(
            tests[i], shares_path ? flags.output_path / tests[i].filename() : flags.output_path);
      }
    } catch (const Cancelled&) {
      // That test has no end.
    }
  };
  {
    std::vector<std::jthread> threads;
    const size_t jobs = flags.settings.run.dev ? 1 : std::min<size_t>(flags.jobs, tests.size());
    while (threads.size() < jobs) threads.emplace_back(work);
  }

  const auto count = [&](std::optional<TestEnd> end) { return std::ranges::count(ends, end); };
  const bool is_complete = count(std::nullopt) == 0;
  if (!is_complete || (tests.size() > 1 && !flags.settings.quiet)) {
    fmt::print(stderr, "{} {}, {} failed, {} skipped{}\n", count(TestEnd::kSucceeded),
               flags.settings.build_only ? "built" : "succeeded", count(TestEnd::kFailed),
               count(TestEnd::kSkipped), is_complete ? "" : "; interrupted before the rest");
  }
  return is_complete && count(TestEnd::kFailed) == 0 ? 0 : 1;
}

}  // namespace

void add_run_test_command(CLI::App& app, Action& chosen) {
  CLI::App* command =
      app.add_subcommand("run-test", "Run ART's test directories as its run-test does");
  auto flags = std::make_shared<RunTestFlags>();
  run_test::TestSettings& settings = flags->settings;
  command->add_option("DIR", flags->tests, "Test directories (default: the current one)");
  command
      ->add_option("-j,--jobs", flags->jobs,
                   "Tests at a time (default: two more than the processors)")
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
  command->add_option("--timeout", settings.timeout_seconds, "For each test (default: 600)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e7).description(""));
  command->add_option("--compile-with", settings.compile_with, "The JDK whose javac is used")
      ->type_name("HOME");
  command
      ->add_option("--libcore", settings.libcore,
                   "Class files of Android's library, to compile against")
      ->type_name("JAR")
      ->allow_extra_args(false)
      ->check(CLI::ExistingFile.description(""));
  command
      ->add_option("--known-failures", settings.known_failures,
                   "ART's list of tests to skip (default: knownfailures.json beside each test)")
      ->type_name("FILE")
      ->check(CLI::ExistingFile.description(""));
  command->add_flag("--no-skips", settings.no_skips, "Also run the tests on that list");
  command->add_flag("--update", settings.update, "Write the output into the expected files");
  command->add_flag("--build-only", settings.build_only, "Build, and keep what was built");
  command->add_flag("--never-clean", settings.never_clean, "Keep the work files of every test");
  command->add_flag("--always-clean", settings.always_clean, "Do not keep those of a failed test");
  command->add_option("--output-path", flags->output_path, "Where the work files go")
      ->type_name("DIR");
  command->add_flag("--quiet", settings.quiet, "Tell only of tests that fail or are skipped");
  settings.run.add_to(*command);
  command->callback([&chosen, command, flags] {
    flags->settings.script_flags = run_test::RunOptions::words_of(*command);
    chosen = [flags] { return run_tests(*flags); };
  });
}

std::optional<int> run_test_if_asked(CLI::App& app, const Action& chosen, int argc, char** argv) {
  const std::string command = argc > 1 ? argv[1] : "";
  if (command != "run-test" && command != run_test::kRunStepCommand) return std::nullopt;
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) {
    const bool is_value = i > 1 && std::string_view(argv[i - 1]).ends_with("runtime-option");
    words.push_back(is_value ? argv[i] : run_test::with_usual_dashes(argv[i]));
  }
  try {
    if (command != "run-test") return run_test::run_step_command({words.begin() + 1, words.end()});
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    return chosen();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "deoptcheck: {}\n", printable(error.what()));
    return 1;
  }
}

}  // namespace deoptcheck::runner
