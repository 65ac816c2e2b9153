#include "support/process.h"

#include <sys/wait.h>

#include <csignal>

#include "support/inflow.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

// A shell with a child and a grandchild, which all hold a pipe open for as long as they live.
class ProcessTree : public ::testing::TestWithParam<bool> {
 protected:
  Command command() const {
    return {.argv = {"/bin/sh", "-c", "(sleep 600 & echo started; wait) & wait"},
            .descriptors = {{1, pipe_.write_end.get()}},
            .own_process_group = GetParam()};
  }

  bool has_started() {
    pipe_.write_end.reset();
    return read_until({&output_}, {.is_done = [&] { return !output_.text.empty(); }}) ==
           ReadEnd::kDone;
  }

  bool all_end() {
    pipe_.write_end.reset();
    return read_until({&output_}, {.silence = std::chrono::seconds(60)}) == ReadEnd::kEnded;
  }

 private:
  Pipe pipe_ = make_pipe();
  Inflow output_{std::move(pipe_.read_end)};
};

TEST_P(ProcessTree, EndsWhenItsRootIsKilled) {
  ChildProcess root(command());
  ASSERT_TRUE(has_started());
  EXPECT_EQ(root.kill().signal, SIGKILL);
  EXPECT_TRUE(all_end());
}

TEST_P(ProcessTree, EndsWhenTheProcessThatStartedItIsKilled) {
  auto [ours, theirs] = make_socket_pair();
  const pid_t starter = ::fork();
  if (starter == 0) {
    const ChildProcess root(command());
    std::string go;
    read_some(theirs.get(), go);
    std::raise(SIGKILL);
  }
  EXPECT_TRUE(has_started());
  EXPECT_TRUE(write_all(ours.get(), "go"));
  ::waitpid(starter, nullptr, 0);
  EXPECT_TRUE(all_end());
}

INSTANTIATE_TEST_SUITE_P(InItsOwnGroupOrOurs, ProcessTree, ::testing::Bool());

TEST(ChildProcess, LeavesNoChildOfOursBehind) {
  EXPECT_EQ(run_command({{"/bin/sh", "-c", "echo hi"}}).text, "hi\n");
  EXPECT_THAT(error_of([] { run_command({{"/no/such/program"}}); }), HasSubstr("cannot run"));
  EXPECT_EQ(::waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(ChildProcess, OutputIsNeverCutShortSilently) {
  const Command flood{{"head", "-c", "67108865", "/dev/zero"}};
  EXPECT_THAT(error_of([&] { run_command(flood); }), HasSubstr("printed more than 64 MiB"));
  size_t bytes = 0;
  EXPECT_TRUE(stream_command(flood, [&](std::string_view piece) { bytes += piece.size(); }).ok());
  EXPECT_EQ(bytes, 67108865U);
}

TEST(ChildProcess, KeepsItsStatusWhereSigchldWasIgnored) {
  std::signal(SIGCHLD, SIG_IGN);
  EXPECT_EQ(run_command({{"/bin/sh", "-c", "exit 3"}}).status.code, 3);
}

}  // namespace
}  // namespace deoptcheck::test
