#include <deoptcheck/embed.h>
#include <deoptcheck/gtest.h>

#include <future>

#include "testing/testing.h"

namespace deoptcheck::embed {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

auto throws_with(const char* text) { return ThrowsMessage<std::runtime_error>(HasSubstr(text)); }

// One test, since a process has one VM.
TEST(EmbeddedVm, CallsCompilesAndTraces) {
  VmOptions options;
  options.vm = test::default_jdk();
  Vm& vm = Vm::start(options);
  EXPECT_EQ(vm.method("java.lang.Math", "max", "(JJ)J").call({INT64_MAX, 1}), Value(INT64_MAX));
  EXPECT_EQ(vm.method("java.lang.Math", "abs", "(F)F").call({-0.1F}), Value(0.1F));
  EXPECT_EQ(vm.method("java.lang.String", "valueOf", "(Z)Ljava/lang/String;").call({true}),
            Value(std::string("true")));
  EXPECT_EQ(vm.method("java.util.Arrays", "copyOf", "([II)[I").call({std::string("[1, 2]"), 3}),
            Value(std::string("[1,2,0]")));

  const Method parse = vm.method("java.lang.Integer", "parseInt", "(Ljava/lang/String;)I");
  EXPECT_THAT(
      [&] { parse.call({std::string("é")}); },
      ThrowsMessage<JavaException>(HasSubstr(R"(NumberFormatException: For input string: "é")")));
  EXPECT_THAT([&] { parse.call({1}); }, throws_with("argument 1 of java.lang.Integer.parseInt"));
  EXPECT_THAT([&] { parse.call(); }, throws_with("is given 0 arguments"));
  EXPECT_THAT([&] { vm.method("java.lang.Math", "none", "()V"); }, throws_with("none"));
  EXPECT_THAT([&] { std::async(std::launch::async, [&] { vm.env(); }).get(); },
              throws_with("only by the thread"));

  EXPECT_FALSE(parse.is_compiled(Tier::kOptimized));
  parse.compile(Tier::kOptimized, {std::string("12")}, 100);
  EXPECT_TRUE(parse.is_compiled(Tier::kOptimized));
  {
    const ScopedTracing outer(vm);
    { const ScopedTracing inner(vm); }
    EXPECT_EQ(vm.tracing_mode(), 1);
    EXPECT_EQ(parse.call({std::string("12")}), Value(12));
  }
  EXPECT_EQ(vm.tracing_mode(), 0);

  EXPECT_EQ(&Vm::start(options), &vm);
  options.vm_options = {"-Xint"};
  EXPECT_THAT([&] { Vm::start(options); }, throws_with("JNI allows no second"));
}

TEST(EmbeddedGate, RefusesToTestNothing) {
  GateOptions options;
  options.vms = {test::default_jdk()};
  const std::vector<std::string> paths = {test::source_dir() / "examples/embedded/cases"};
  options.triggers = {"trap"};
  EXPECT_THAT([&] { const Gate gate(paths, options); }, throws_with("no run matches"));
  options.tiers = {"c2"};
  EXPECT_THAT([&] { const Gate gate(paths, options); }, throws_with(R"("c2" is not one of)"));
}

TEST(GoogleTestAdapter, MakesNamesThatFiltersCanMatchAndThatAreNotDisabled) {
  EXPECT_EQ(detail::test_name("escape/cyclic-graph"), "escape_cyclic_graph");
  EXPECT_EQ(detail::test_name(R"(f("a:*", 2))"), "f_a_2");
  EXPECT_EQ(detail::test_name("DISABLED_x"), "case_DISABLED_x");
}

}  // namespace
}  // namespace deoptcheck::embed
