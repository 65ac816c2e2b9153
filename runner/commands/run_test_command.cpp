#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "harness/host/launch/run_script.h"
#include "runner/commands/commands.h"
#include "runner/commands/report_flags.h"
#include "runner/run_test/run_flags.h"
#include "runner/run_test/test_runner.h"
#include "support/text.h"

namespace deoptcheck::runner {
namespace {

int run_script_step_command(const std::vector<std::string>& arguments) {
  CLI::App command;
  run_test::RunOptions options;
  run_test::BuiltTest test;
  run_test::add_run_flags(command, options);
  command.add_option("--name", test.name)->required();
  command.add_option("--work", test.work)->required();
  command.add_flag("--loads-library", test.needs.loads_library);
  command.add_flag("--uses-runtime", test.needs.uses_runtime);
  command.add_flag("--asks-about-frames", test.needs.asks_about_frames);
  command.add_option("--missing-native", test.needs.missing_native);
  command.allow_extras();
  command.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  const std::vector<std::string> unknown = command.remaining();
  return run_test::run_script_step(options, test, unknown.empty() ? "" : unknown.front());
}

}  // namespace

void add_run_test_command(CLI::App& app, Action& chosen) {
  CLI::App* command =
      app.add_subcommand("run-test", "Run ART's test directories as its run-test does");
  auto flags = std::make_shared<run_test::TestRequest>();
  run_test::BenchSettings& settings = flags->bench;
  // Many tests sleep, and one job is mostly waiting for the compiler.
  flags->gate.jobs = available_processors() + 2;
  command->add_option("DIR", flags->tests, "Test directories (default: the current one)");
  command
      ->add_option("-j,--jobs", flags->gate.jobs,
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
      ->allow_extra_args(false);
  command
      ->add_option("--known-failures", flags->known_failures,
                   "Failures that are tolerated, or ART's list of tests to skip (default: "
                   "knownfailures.json beside each test)")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command->add_flag("--no-skips", settings.no_skips, "Also run the tests on ART's list");
  command->add_flag("--update", settings.will_update, "Write the output into the expected files");
  command->add_flag("--build-only", flags->build_only, "Build, and keep what was built");
  command->add_flag("--never-clean", flags->never_clean, "Keep the work files of every test");
  command->add_flag("--always-clean", flags->always_clean, "Do not keep those of a failed test");
  command->add_option("--output-path", flags->output_path, "Where the work files go")
      ->type_name("DIR");
  command->add_flag("--quiet", flags->quiet, "Tell only of tests that fail or are skipped");
  command
      ->add_option("--shard", flags->shard, "Run every Nth test, starting with the Ith; I from 0")
      ->type_name("I/N");
  add_report_flags(*command, flags->gate.reports);
  run_test::add_run_flags(*command, settings.run);
  command->callback([&chosen, command, flags] {
    flags->bench.script_flags = run_test::given_run_flags(*command);
    chosen = [flags] { return run_test::run_tests(*flags); };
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
    if (command != "run-test") return run_script_step_command({words.begin() + 1, words.end()});
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    return chosen();
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return 0;
    withdraw_reports_of_bad_command(app);
    return 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "deoptcheck: {}\n", printable(error.what()));
    return 1;
  }
}

}  // namespace deoptcheck::runner
