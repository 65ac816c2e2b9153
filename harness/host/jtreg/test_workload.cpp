#include "harness/host/jtreg/test_workload.h"

#include <fmt/format.h>

#include "harness/host/formats/jtreg/main_words.h"
#include "harness/host/formats/jtreg/requirement.h"
#include "harness/host/plan/jtreg_runs.h"

namespace deoptcheck::jtreg {
namespace {

// MainAction.java has these too.
constexpr int kDeclinedStatus = 94;
constexpr int kPassedStatus = 95;
constexpr int kFailedStatus = 97;

// As the JDK's own build gives it.
constexpr double kTimeoutFactor = 4;

class TestWorkload : public Workload {
 public:
  TestWorkload(SuiteState& suites, const VmConfig& vm, const Test& test, const Action& action)
      : suites_(suites), vm_(vm), test_(test), action_(action) {}

  Traits traits() const override {
    return {true, kTimeoutFactor * main_words_of(action_, test_.file).timeout_seconds};
  }

  std::optional<Refusal> prepare() override {
    for (const std::string& requirement : test_.description.requirements) {
      if (!meets(requirement))
        return Refusal{Reason::kRequirement, "the test requires " + requirement};
    }
    for (const std::string& entry : test_.modules) {
      const std::string module = entry.substr(0, entry.find('/'));
      if (module != "java.base" && vm_.identity.release > 8 &&
          !suites_.modules(vm_).contains(module))
        return Refusal{Reason::kRequirement, "the test requires the module " + module};
    }
    try {
      classes_ = &suites_.classes(vm_, test_, action_);
    } catch (const Unsupported& need) {
      return Refusal{Reason::kUnsupported,
                     fmt::format("{}; {}", need.what(), advice_for(test_, vm_))};
    }
    return std::nullopt;
  }

  Start set_up(const fs::path& directory) override {
    Start start = start_of(action_, directory);
    for (const Action& earlier : earlier_actions()) {
      const bool has_main = earlier.kind == "main" || earlier.kind == "driver";
      if (!has_main || (is_judged(earlier) && !runs_all_earlier_)) continue;
      const MainWords words = main_words_of(earlier, test_.file);
      start.steps.push_back({start_of(earlier, directory).argv,
                             "the earlier action " + words.main_class,
                             kTimeoutFactor * words.timeout_seconds});
    }
    return start;
  }

  // Few actions need what an earlier one has left in the directory.
  bool set_up_more() override {
    const auto is_run = [](const Action& one) {
      return (one.kind == "main" || one.kind == "driver") && is_judged(one);
    };
    return std::ranges::any_of(earlier_actions(), is_run) &&
           !std::exchange(runs_all_earlier_, true);
  }

  void take_status(const ExitStatus& status, Performance& performance) const override {
    using End = Performance::End;
    const bool has_passed = status.code == kPassedStatus;
    const bool is_meant_to_fail = action_.options.contains("fail");
    performance.end = status.code == kDeclinedStatus   ? End::kDeclined
                      : has_passed != is_meant_to_fail ? End::kWell
                                                       : End::kBadly;
    performance.ending = has_passed ? "came to a good end, though it is meant to fail"
                         : status.code == kFailedStatus ? "threw an exception"
                                                        : status.describe();
  }

  std::pair<std::string, std::string> words_to_repeat() const override {
    return {"run " + shell_quote(test_.file.string()), ""};
  }

 private:
  std::span<const Action> earlier_actions() const {
    return {test_.description.actions.data(), &action_};
  }

  bool meets(const std::string& requirement) const {
    const VmProperties& properties = suites_.properties(vm_, test_.root);
    try {
      return is_met(requirement, [&](const std::string& name) { return properties.find(name); });
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: @requires {}: {}", test_.file.string(),
                                   test_.description.line, abbreviate(requirement, 200),
                                   error.what()));
    }
  }

  std::string class_path() const {
    std::string path = classes_->directory.string() + ':' + test_.file.parent_path().string();
    for (const fs::path& library : test_.libraries) path += ':' + library.string();
    return path;
  }

  std::map<std::string, std::string> properties() const {
    std::string sources = test_.file.parent_path();
    for (const fs::path& library : test_.libraries) sources += ':' + library.string();
    const std::string id = test_.description.id;
    std::map<std::string, std::string> all = {
        {"test.name", test_.path_in_suite() + (id.empty() ? "" : '#' + id)},
        {"test.file", test_.file},
        {"test.root", test_.root},
        {"test.src", test_.file.parent_path()},
        {"test.src.path", sources},
        {"test.classes", classes_->directory},
        {"test.class.path", classes_->directory},
        {"test.class.path.prefix", class_path()},
        {"test.jdk", vm_.install.home},
        {"compile.jdk", vm_.install.home},
        {"test.vm.opts", fmt::format("{}", fmt::join(vm_.options, " "))},
        {"test.tool.vm.opts",
         vm_.options.empty() ? "" : fmt::format("-J{}", fmt::join(vm_.options, " -J"))},
        {"test.java.opts", ""},
        {"test.compiler.opts", ""},
        {"test.timeout.factor", fmt::format("{:.1f}", kTimeoutFactor)},
        {"test.enable.preview", test_.enables_preview ? "true" : "false"}};
    if (!test_.modules.empty())
      all["test.modules"] = fmt::format("{}", fmt::join(test_.modules, " "));
    if (!classes_->patches.empty())
      all["test.patch.path"] = classes_->patches.begin()->second.parent_path();
    return all;
  }

  static std::string expanded(std::string word,
                              const std::map<std::string, std::string>& properties) {
    for (const auto& [name, value] : properties) {
      const std::string mark = "${" + name + '}';
      for (size_t at = 0; (at = word.find(mark, at)) != std::string::npos; at += value.size())
        word.replace(at, mark.size(), value);
    }
    return word;
  }

  Start start_of(const Action& action, const fs::path& directory) const {
    const MainWords given = main_words_of(action, test_.file);
    std::map<std::string, std::string> known = properties();
    known["test.main.class"] = test_.file.stem();
    Start start{in_test_environment(directory)};
    std::vector<std::string>& words = start.argv;
    const std::string runtime = suites_.layout().data("jtreg-runtime.jar");
    words.push_back(fmt::format("CLASSPATH={}:{}", class_path(), runtime));
    start.launcher = words.size();
    words.push_back(vm_.install.home / "bin/java");
    for (const auto& [name, value] : known) words.push_back(fmt::format("-D{}={}", name, value));
    if (vm_.identity.release > 8)
      std::ranges::move(module_options(test_, false), std::back_inserter(words));
    for (const auto& [module, patch] : classes_->patches)
      words.push_back(fmt::format("--patch-module={}={}", module, patch.string()));
    if (action.options.contains("bootclasspath"))
      words.push_back("-Xbootclasspath/a:" + class_path());
    if (action.kind == "main") words.insert(words.end(), vm_.options.begin(), vm_.options.end());
    for (const std::string& option : given.options) {
      const bool is_class_path =
          words.back() == "-cp" || words.back() == "-classpath" || words.back() == "--class-path";
      words.push_back(expanded(option, known) +
                      (is_class_path ? ':' + class_path() + ':' + runtime : ""));
    }
    words.insert(words.end(), {"deoptcheck.jtreg.MainAction", expanded(given.main_class, known)});
    for (const std::string& argument : given.arguments) words.push_back(expanded(argument, known));
    return start;
  }

  SuiteState& suites_;
  const VmConfig& vm_;
  const Test& test_;
  const Action& action_;
  const TestClasses* classes_ = nullptr;
  bool runs_all_earlier_ = false;
};

}  // namespace

std::unique_ptr<Workload> test_workload(SuiteState& suites, const VmConfig& vm, const Test& test,
                                        const Action& action) {
  return std::make_unique<TestWorkload>(suites, vm, test, action);
}

}  // namespace deoptcheck::jtreg
