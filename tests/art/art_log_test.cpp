#include "harness/vms/art/worker/art_log.h"

#include <fmt/format.h>

#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck {
namespace {

// Writes lines as Android 10 does.
class ArtLog : public ::testing::Test {
 protected:
  void log(std::string_view file, std::string_view message, int thread = 7) {
    parser.add_line(
        fmt::format("dalvikvm I 12-25 14:46:47 7 {} {}.cc:1] {}", thread, file, message));
  }
  void compile(std::string_view method, std::string_view kind = "osr=false") {
    log("jit_code_cache", fmt::format("JIT added ({}) {}@0x7f ccache_size=184B", kind, method));
  }
  void walk(std::initializer_list<std::string_view> methods, int thread = 7) {
    log("quick_deoptimization_entrypoints", "Deopting:", thread);
    log("quick_deoptimization_entrypoints", "  at A.f(A.java:27)", thread);
    for (const std::string_view method : methods) {
      log("quick_exception_handler",
          fmt::format("Deoptimizing stack: depth: 1 at method {}", method), thread);
    }
  }
  std::string found() {
    std::string text;
    for (const auto& [thread, record] : parser.take_deopts()) {
      text += fmt::format("{}:{} {} {};", record.scopes[0].method, record.scopes[0].line,
                          name_of(record.tier), record.trap_reason);
    }
    return text;
  }

  ArtLogParser parser;
};

TEST_F(ArtLog, PrettyNamesBecomeDescriptors) {
  EXPECT_EQ(method_from_pretty_name("a.D[] a.B$C.<init>(long[][], boolean)"),
            "a.B$C.<init>([[JZ)[La/D;");
  EXPECT_EQ(method_from_pretty_name("<runtime method>.<runtime internal save method>"), "");
}

TEST_F(ArtLog, EachWalkedJitFrameCountsOnce) {
  compile("int A.f(int)");
  compile("void A.g()", "kind=Baseline");
  walk({"<runtime method>.<save>", "int A.f(int)", "void A.g()", "null"});
  EXPECT_EQ(found(), "A.f(I)I:27 optimized ;A.g()V:0 baseline ;");
  EXPECT_EQ(found(), "");
}

TEST_F(ArtLog, FrameAtWhichTheWalkGaveUpDoesNotCount) {
  compile("int A.f(int)");
  walk({"int A.f(int)"});
  log("quick_exception_handler", "Got request to deoptimize un-deoptimizable method int A.f(int)");
  EXPECT_EQ(found(), "");
}

TEST_F(ArtLog, MethodThatTheJitNeverCompiledDoesNotCount) {
  walk({"int A.f(int)", "null"});
  EXPECT_EQ(found(), "");
}

TEST_F(ArtLog, OnlyTheFrameThatJumpedIsOsr) {
  compile("int A.f(int)");
  log("jit", "Jumping to int A.f(int)@4289");
  walk({"int A.f(int)", "null"}, 8);
  EXPECT_EQ(found(), "A.f(I)I:27 optimized ;");
  walk({"int A.f(int)", "int A.f(int)", "null"});
  EXPECT_EQ(found(), "A.f(I)I:27 optimized ;A.f(I)I:0 osr ;");
  log("jit", "Jumping to int A.f(int)@4289");
  log("jit", "Done running OSR code for int A.f(int)");
  walk({"int A.f(int)", "null"});
  EXPECT_EQ(found(), "A.f(I)I:27 optimized ;");
}

TEST_F(ArtLog, TrapCountsOnceAndKeepsItsReason) {
  compile("int A.f(int)");
  log("quick_exception_handler", "Deoptimizing stack: depth: 1 at method int A.f(int)");
  log("quick_exception_handler", "Deoptimizing stack: depth: 2 at method null");
  log("quick_exception_handler", "Single-frame deopting: int A.f(int) due to loop bounds");
  EXPECT_EQ(found(), "A.f(I)I:0 optimized loop bounds;");
}

TEST_F(ArtLog, ShuffledFragmentsProveNothing) {
  const std::vector<std::string> parts = {" ",
                                          "] ",
                                          "(",
                                          ")",
                                          "[]",
                                          ",",
                                          " jit.cc:",
                                          " jit_code_cache.cc:",
                                          "JIT added (",
                                          "null",
                                          " quick_exception_handler.cc:",
                                          "Jumping to ",
                                          "Deoptimizing stack: ",
                                          " at method "};
  Random random(1, "art log");
  for (int round = 0; round < 20'000; ++round) {
    std::string line;
    for (uint64_t left = random.below(12); left > 0; --left)
      line += parts[random.below(parts.size())];
    parser.add_line(line);
  }
  EXPECT_EQ(found(), "");
}

}  // namespace
}  // namespace deoptcheck
