#include "fuzz/reduce/jtreg.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "fuzz/reduce/signature.h"
#include "fuzz/source/words.h"
#include "harness/model/java_source.h"
#include "support/error.h"

namespace deoptcheck::fuzz {
namespace {

constexpr int kJtregWarmupCalls = 20'000;
constexpr int kJtregRepeatedCalls = 12'000;
constexpr int kFirstJdkWithNewWhiteBox = 17;
// jtreg's own limit for a test.
constexpr std::chrono::seconds kJtregTimeout{120};

std::vector<std::string> tier_options(const Reduction& reduction) {
  std::vector<std::string> options = reduction.prepared.source.vm_options;
  const Tier tier = *reduction.failure.tier;
  if (tier == Tier::kBaseline) options.emplace_back("-XX:TieredStopAtLevel=1");
  // Lower thresholds let the code be compiled again soon after each deoptimization.
  if (tier == Tier::kOptimized || tier == Tier::kOsr) {
    options.insert(options.end(), {"-XX:-TieredCompilation", "-XX:CompileThreshold=2000"});
  }
  const std::string& entry_class = reduction.prepared.built.manifest.entry_class;
  if (tier != Tier::kTiered) {
    options.push_back(fmt::format("-XX:CompileCommand=dontinline,{}::{}", entry_class,
                                  reduction.check.entry.name));
  }
  for (const std::string& name : reduction.check.tuning.dont_inline) {
    options.push_back("-XX:CompileCommand=dontinline,*::" + name.substr(name.rfind('.') + 1));
  }
  return options;
}

// Fewer than the harness makes by itself are those of a body that warms itself up.
int warmup_calls_of(const Reduction& reduction) {
  constexpr int kFewCalls = 100;
  const int asked = reduction.check.tuning.warmup_calls.value_or(kJtregWarmupCalls);
  return asked > 0 && asked < kFewCalls ? asked : std::max(asked, kJtregWarmupCalls);
}

std::map<std::string, std::string> driver_values(const Reduction& reduction) {
  const PreparedCheck& check = reduction.check;
  const Trigger trigger = *reduction.failure.trigger;
  std::vector<std::string> warmups;
  for (const std::vector<Value>& args : check.warmups) warmups.push_back(java_list(args));
  if (trigger != Trigger::kTrap || warmups.empty()) warmups.push_back(java_list(check.args));
  std::vector<std::string> parameters;
  for (const std::string& type : parse_signature(check.entry.descriptor).parameters) {
    parameters.push_back(java_type(type) + ".class");
  }
  // A program warms itself up.
  const bool runs_once = reduction.failure.tier == Tier::kTiered;
  const bool repeats = trigger != Trigger::kTrap && !runs_once;
  std::string summary = symptom_of(reduction.failure) + " on " + reduction.vm.id;
  std::erase_if(summary,
                [](char letter) { return letter == '*' || letter == '\\' || letter == '@'; });
  return {
      {"SUMMARY", summary},
      {"CLASS", reduction.prepared.built.manifest.entry_class},
      {"METHOD", check.entry.name},
      {"PARAMETERS", fmt::format("{}", fmt::join(parameters, ", "))},
      {"WARM_UP", fmt::format("{}", fmt::join(warmups, ", "))},
      {"ARGUMENTS", java_list(check.args)},
      {"WARM_UP_CALLS", std::to_string(runs_once ? 0 : warmup_calls_of(reduction))},
      {"TESTED_CALLS", std::to_string(repeats ? kJtregRepeatedCalls : 1)},
      {"FROM_ANOTHER_THREAD",
       trigger == Trigger::kAsync || trigger == Trigger::kSweep || trigger == Trigger::kSpeculate
           ? "true"
           : "false"},
      {"OPTIONS", fmt::format("{}", fmt::join(tier_options(reduction), "\n *      "))},
      {"WHITE_BOX_PACKAGE", reduction.vm.identity.release >= kFirstJdkWithNewWhiteBox
                                ? "jdk.test.whitebox"
                                : "sun.hotspot"},
  };
}

std::string filled(const std::string& text, const std::map<std::string, std::string>& values) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const size_t end = text[at] == '@' ? text.find('@', at + 1) : std::string::npos;
    const auto value =
        end == std::string::npos ? values.end() : values.find(text.substr(at + 1, end - at - 1));
    result += value == values.end() ? text.substr(at, 1) : value->second;
    at = value == values.end() ? at + 1 : end + 1;
  }
  return result;
}

void require_standalone(const Reduction& reduction) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError(fmt::format("--jtreg: the reduced case {}, so it cannot stand alone", cause));
  };
  if (reduction.vm.install.family().runs_dex()) refuse("is not for HotSpot");
  if (!reduction.prepared.source.class_path.empty()) refuse("has a class path");
  for (const auto& [name, text] : reduction.files.sources) {
    if (!name.ends_with(".java")) refuse("has assembled bytecode");
    for (const char* word : {"VMDebug", "throughNative", "TempFiles", "DeoptTest"}) {
      if (has_word(text, word)) refuse(fmt::format("uses {}", word));
    }
  }
}

// The words between "othervm" and the end of the test's heading.
std::vector<std::string> run_arguments(const std::string& driver) {
  constexpr std::string_view kAction = "/othervm ";
  const size_t start = driver.find(kAction) + kAction.size();
  std::string action = driver.substr(start, driver.find("\n */", start) - start);
  std::ranges::replace(action, '\n', ' ');
  std::vector<std::string> words = words_of(action);
  std::erase(words, "*");
  return words;
}

}  // namespace

void write_jtreg_test(const Layout& layout, const Reduction& reduction, const fs::path& directory) {
  require_standalone(reduction);
  fs::remove_all(directory);
  std::map<std::string, std::string> values = driver_values(reduction);
  std::map<std::string, std::string> files = reduction.files.sources;
  const auto names = {"Deopt.java", "WhiteBox.java", "DeoptTest.java"};
  for (const char* name : names) files[name];
  for (const auto& [name, text] : files) values["FILES"] += name + ' ';
  values["FILES"].pop_back();
  for (const std::string name : names) {
    files[name] = filled(read_file(layout.data("jtreg") / (name + ".in"), kMiB), values);
  }
  files["TEST.ROOT"] = "";
  for (const auto& [name, text] : files) {
    make_directory((directory / name).parent_path());
    write_file(directory / name, text);
  }
}

bool jtreg_test_fails(const Reduction& reduction, const fs::path& directory,
                      const Settings& settings) {
  const Scratch scratch;
  const std::string classes = scratch.path();
  const TrustedJdk javac = settings.compile_with.empty() ? default_trusted_jdks().back()
                                                         : trusted_jdk_at(settings.compile_with);
  Command compile{.argv = {javac.home / "bin" / "javac", "-encoding", "UTF-8", "-d", classes}};
  if (const int release = reduction.vm.identity.release; release < javac.release) {
    compile.argv.insert(compile.argv.end(), {"--release", std::to_string(release)});
  }
  for (const fs::path& file : files_below(fs::absolute(directory), {".java"})) {
    compile.argv.push_back(file);
  }
  if (const CommandOutput output = run_command(compile); !output.status.ok()) {
    throw InputError(
        fmt::format("{}: the test does not compile\n{}", directory.string(), output.text));
  }

  const std::string log = classes + "/output.txt";
  const Fd output(::open(log.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  Command run{.argv = {reduction.vm.install.home / "bin" / "java", "-Xbootclasspath/a:" + classes,
                       "-Dtest.classes=" + classes, "-XX:ErrorFile=" + classes + "/error.log",
                       "-XX:ReplayDataFile=" + classes + "/replay.log"},
              .descriptors = {{0, output.get()}, {1, output.get()}, {2, output.get()}},
              .own_process_group = true};
  std::ranges::copy(run_arguments(read_file(directory / "DeoptTest.java", 64 * kMiB)),
                    std::back_inserter(run.argv));
  ChildProcess test(run);
  const auto deadline = std::chrono::steady_clock::now() + kJtregTimeout;
  while (!test.has_ended()) {
    if (settings.cancelled()) throw Cancelled();
    if (std::chrono::steady_clock::now() > deadline) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (test.wait().ok()) return false;
  const std::string text = read_file(log, 64 * kMiB);
  if (has_word(text, "but the interpreter gives") || fs::exists(classes + "/error.log"))
    return true;
  const size_t shown = std::min<size_t>(text.size(), 2000);
  throw InputError(fmt::format("{}: the test does not run\n{}", directory.string(),
                               text.substr(text.size() - shown)));
}

}  // namespace deoptcheck::fuzz
