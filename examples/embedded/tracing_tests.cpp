#include <deoptcheck/embed.h>
#include <gtest/gtest.h>

namespace {

using deoptcheck::embed::Method;
using deoptcheck::embed::ScopedTracing;
using deoptcheck::embed::Tier;
using deoptcheck::embed::Value;
using deoptcheck::embed::Vm;

Vm& vm() {
  deoptcheck::embed::VmOptions options;
  options.class_path = {BODIES_JAR};
  return Vm::start(options);
}

TEST(Tracing, KeepsTheResultOfACompiledMethod) {
  const Method interest = vm().method("Account", "interest", "(II)I");
  interest.compile(Tier::kOptimized, {1000, 2});
  EXPECT_EQ(vm().tracing_mode(), 0);
  {
    const ScopedTracing tracing(vm());
    EXPECT_EQ(vm().tracing_mode(), 1);
    EXPECT_EQ(interest.call({1000, 2}), Value(1102));
  }
  EXPECT_EQ(vm().tracing_mode(), 0);
}

TEST(Tracing, DeoptimizesTheFrameThatStartsIt) {
  const Method audit = vm().method("Account", "audit", "(I)I");
  audit.compile(Tier::kBaseline, {7}, 1);
  vm().take_deopts();
  EXPECT_EQ(audit.call({7}), Value(21));
  int frames = 0;
  for (const auto& deopt : vm().take_deopts())
    frames += deopt.method == "Account.audit(I)I" ? 1 : 0;
  EXPECT_EQ(frames, 1);
}

}  // namespace
