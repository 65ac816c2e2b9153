#pragma once

// The GoogleTest adapter. It is all in this header, so it uses the program's own GoogleTest.

#include <deoptcheck/embed.h>
#include <gtest/gtest.h>

#include <set>

namespace deoptcheck::embed {
namespace detail {

// Only letters, digits and "_", since filters give "-", ":", "*" and "?" meanings of their own.
inline std::string test_name(const std::string& text) {
  std::string name;
  for (const char letter : text) {
    const bool is_plain = (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
                          (letter >= 'A' && letter <= 'Z');
    if (is_plain) {
      name += letter;
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (!name.empty() && name.back() == '_') name.pop_back();
  // GoogleTest would leave out a test with such a name.
  return name.empty() || name.rfind("DISABLED_", 0) == 0 ? "case_" + name : name;
}

class RunTest : public ::testing::Test {
 public:
  RunTest(std::shared_ptr<Gate> gate, std::size_t index) : gate_(std::move(gate)), index_(index) {}

  void TestBody() override {
    const Result result = gate_->run(index_);
    RecordProperty("provenDeopts", std::to_string(result.proven_deopts));
    if (result.verdict == Verdict::kSkipped) GTEST_SKIP() << result.explanation;
    if (result.verdict != Verdict::kPass) {
      ADD_FAILURE_AT(gate_->runs()[index_].case_path.c_str(), -1) << result.explanation;
    }
  }

 private:
  std::shared_ptr<Gate> gate_;
  std::size_t index_;
};

}  // namespace detail

// Makes a test, CASE.CHECK_TIER_TRIGGER, of each run. Call it before RUN_ALL_TESTS().
inline void register_tests(const std::vector<std::string>& paths, const GateOptions& options = {}) {
  static std::set<std::pair<std::string, std::string>> taken;
  const auto gate = std::make_shared<Gate>(paths, options);
  for (std::size_t index = 0; index < gate->runs().size(); ++index) {
    const RunName& run = gate->runs()[index];
    const std::string suite = detail::test_name(run.case_name);
    std::string check = run.check.substr(0, 80);
    for (std::size_t at = 0; (at = check.find('-', at)) != std::string::npos;)
      check.replace(at, 1, "minus");
    const std::string wanted =
        detail::test_name((run.tier.empty() ? "load" : check + ' ' + run.tier + ' ' + run.trigger) +
                          (options.vms.size() > 1 ? ' ' + run.vm : ""));
    std::string name = wanted;
    for (int use = 2; !taken.emplace(suite, name).second; ++use)
      name = wanted + '_' + std::to_string(use);
    ::testing::RegisterTest(
        suite.c_str(), name.c_str(), nullptr, nullptr, run.case_path.c_str(), 1,
        [gate, index]() -> ::testing::Test* { return new detail::RunTest(gate, index); });
  }
}

}  // namespace deoptcheck::embed
