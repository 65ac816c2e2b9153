#include <fmt/format.h>

#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

CommandOutput in_shell(const Sandbox& box, const std::string& script) {
  return run_command({{"sh", "-c", "cd \"$1\" && " + script, program(), box.path()}});
}

TEST(StandardStreams, EveryCommandFailsIfItsOutputIsLost) {
  for (const std::string redirection : {">/dev/full", ">&-"}) {
    const Sandbox box;
    for (const std::string command : {"--help", "--version", "trace show --help", "run-test --help",
                                      "completion bash", "complete-words tr", "new c", "list c"}) {
      const CommandOutput output = in_shell(box, fmt::format("\"$0\" {} {}", command, redirection));
      EXPECT_EQ(output.status.code, 2) << command << redirection;
      EXPECT_THAT(output.text, HasSubstr("cannot write to standard output")) << command;
    }
  }
}

TEST(StandardStreams, ALimitOnFileSizeIsAnErrorThatLeavesNoPart) {
  const Sandbox box;
  const CommandOutput output = in_shell(box, "ulimit -f 0; \"$0\" new c");
  EXPECT_EQ(output.status.code, 2);
  EXPECT_THAT(output.text, HasSubstr("File too large"));
  EXPECT_TRUE(fs::is_empty(box / "c"));
}

}  // namespace
}  // namespace deoptcheck::test
