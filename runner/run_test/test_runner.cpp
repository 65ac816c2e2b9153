#include "runner/run_test/test_runner.h"

#include <fmt/format.h>

#include "harness/host/formats/art_test.h"
#include "harness/host/formats/folders.h"
#include "harness/host/launch/run_step.h"
#include "runner/gate/interrupt.h"
#include "runner/gate/sharding.h"
#include "runner/run_test/test_console.h"
#include "runner/run_test/test_plan.h"
#include "support/error.h"
#include "support/output_guard.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

using Purpose = LaunchFacts::Purpose;

constexpr int kBadFileStatus = 2;

// ART's list is an array, and the gate's an object. The gate says what is wrong with any other.
bool is_art_skip_list(const fs::path& file) {
  try {
    const std::string text = read_file(file, JsonNode::kMaxBytes);
    const auto pass_over = [](const JsonNode& /*entry*/) {};
    return JsonNode::parse_list(text, file, "knownFailures", pass_over).kind() ==
           JsonNode::Kind::kArray;
  } catch (const InputError&) {
    return false;
  }
}

// Fills in what follows from the flags. It refuses nothing, since the gate is not open yet.
void complete(TestRequest& request) {
  BenchSettings& bench = request.bench;
  if (request.tests.empty()) request.tests = {"-"};
  if (bench.will_update || bench.run.dev) bench.purpose = Purpose::kRun;
  if (request.build_only) bench.purpose = Purpose::kBuild;
  if (bench.run.dev) request.gate.jobs = 1;
  bench.cancelled = runner::stop_requested;
  for (const fs::path& file : request.known_failures) {
    (is_art_skip_list(file) ? bench.skip_list : request.gate.known_failures) = file;
  }
}

std::vector<fs::path> inputs_of(const TestRequest& request) {
  std::vector<fs::path> inputs = request.known_failures;
  std::ranges::copy(request.bench.libcore, std::back_inserter(inputs));
  for (const std::string& word : request.tests) {
    for (const fs::path& test : directories_named(word)) {
      inputs.insert(inputs.end(), {test, art_known_failures_of(test)});
    }
  }
  return inputs;
}

void require_sense(TestRequest& request) {
  request.bench.run.require_sense();
  std::ranges::for_each(request.bench.libcore, require_regular_file);
  for (const fs::path& file : request.known_failures) {
    if (file == request.bench.skip_list || file == request.gate.known_failures) continue;
    throw InputError("--known-failures takes at most one list of ART's and one of deoptcheck's");
  }
  for (const auto& [format, file] : request.gate.reports.files()) {
    if (file.empty() || request.bench.purpose == Purpose::kCompare) continue;
    throw InputError(fmt::format(
        "{}: --build-only, --update and --dev compare nothing, so there is nothing to report",
        format->flag));
  }
}

void guard_work_directories(const std::vector<PlannedTest>& tests,
                            const std::vector<fs::path>& inputs) {
  OutputGuard guard;
  for (const fs::path& input : inputs) guard.reads(input);
  for (const PlannedTest& test : tests) guard.clears("--output-path", test.work);
  guard.check();
}

// The flags that can change a verdict.
CommandWords deciding_flags(const BenchSettings& bench) {
  CommandWords words = bench.script_flags;
  if (bench.no_skips) words.emplace_back("--no-skips");
  return words;
}

// The command that repeats a test, up to the test's own path.
std::string repeat_command(const BenchSettings& bench, const TestSite& site) {
  CommandWords words = {"deoptcheck", "run-test", "--vm", site.vm.given};
  append(words, deciding_flags(bench));
  if (!site.target->name().empty()) append(words, {"--target", site.target->name()});
  if (bench.timeout_seconds != BenchSettings().timeout_seconds) {
    append(words, {"--timeout", fmt::to_string(bench.timeout_seconds)});
  }
  for (const auto& [flag, path] :
       {std::pair{"--compile-with", bench.compile_with}, {"--known-failures", bench.skip_list}}) {
    if (!path.empty()) append(words, {flag, fs::absolute(path)});
  }
  for (const fs::path& jar : bench.libcore) append(words, {"--libcore", fs::absolute(jar)});
  return as_shell_line(words, shell_quote);
}

RunResult run_one_test(const TestRequest& request, const PlannedTest& test, const RunName& name,
                       TestBench& bench, const TestConsole& console) {
  const auto start = std::chrono::steady_clock::now();
  const TestLaunch launch =
      bench.launch(test.path, test.work, [&](auto news) { console.say(test.path, news); });
  RunResult result = judge_launch(name, launch.facts);
  const bool was_skipped = result.verdict() == Verdict::kSkipped && !has_succeeded(result);
  const bool is_wanted = !has_succeeded(result) || request.build_only;
  if (launch.work && !was_skipped &&
      (request.never_clean || (is_wanted && !request.always_clean))) {
    launch.work->keep();
    result.artifacts.push_back(launch.work->path());
  }
  result.reproduce =
      repeat_command(request.bench, bench.site()) + ' ' + shell_quote(name.case_path);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  console.tell_end(result, launch);
  return result;
}

// As in ART, 1 stands for nearly all that is not a success.
int run_test_status(int gate_status, const Report& report, Purpose purpose) {
  if (gate_status != 2) return gate_status;
  bool has_success = false;
  bool has_unreadable_file = false;
  report.results.for_each([&](const RunResult& result) {
    has_success |= has_succeeded(result);
    has_unreadable_file |= result.reason() == Reason::kBadCase;
  });
  if (has_unreadable_file) return kBadFileStatus;
  const bool went_well =
      has_success && report.complete && report.summary.count(Verdict::kError) == 0;
  return went_well && purpose != Purpose::kCompare ? 0 : 1;
}

}  // namespace

int run_tests(TestRequest request) {
  complete(request);
  const std::vector<fs::path> inputs = inputs_of(request);
  TestConsole console(request.bench, request.quiet);
  std::optional<runner::Gate> gate;
  try {
    gate.emplace(request.gate, inputs, console);
  } catch (const InputError& error) {
    fmt::print(stderr, "deoptcheck: {}\n", printable(error.what()));
    return kBadFileStatus;
  }
  require_sense(request);
  const std::vector<PlannedTest> tests = plan_tests(request.tests, request.output_path);
  guard_work_directories(tests, inputs);

  Report& report = gate->report();
  if (request.shard) report.shard = runner::parse_shard(*request.shard);
  TestBench bench(request.bench);
  report.vms = {bench.site().describe()};
  report.cases = digest_of_tests(tests);
  report.settings.vm_options = deciding_flags(request.bench);
  report.settings.compile_with = request.bench.compile_with;
  report.settings.timeout_seconds = request.bench.timeout_seconds;

  std::vector<RunName> names;
  names.reserve(tests.size());
  for (const PlannedTest& test : tests) {
    names.push_back({{test.name, "main", report.vms.front().id, "", {}, {}}, test.path});
  }
  gate->run(names, [&](size_t place) {
    return run_one_test(request, tests[place], names[place], bench, console);
  });
  return run_test_status(gate->finish(), report, request.bench.purpose);
}

}  // namespace deoptcheck::run_test
