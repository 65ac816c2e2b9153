// A real HotSpot, with one word of its log changed in a copy of its library.

#include "testing/fixtures.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

TEST_F(Gate, AHotSpotThatLogsInOtherWordsIsOneErrorAndIsNotBlamed) {
  if (!fs::exists(default_jdk() / "lib/server/libjvm.so"))
    GTEST_SKIP() << "it needs JDK 9 or later";
  add_case("sum", kSum, kSumCheck);
  int number = 0;
  for (const auto& [text, message] : {std::pair{"deoptimized thread=", "<deoptimized>"},
                                      {"uncommon_trap thread=", "<uncommon_trap>"}}) {
    const fs::path copy = sandbox / fmt::format("jdk{}", ++number);
    copy_with_other_text(default_jdk(), copy, "lib/server/libjvm.so", text);
    const GateOutput gate = run({"--vm", copy});
    EXPECT_EQ(gate.status, 2);
    EXPECT_THAT(gate.text, HasSubstr("does not understand this VM"));
    EXPECT_THAT(gate.text, HasSubstr(message));
    EXPECT_THAT(gate.text, Not(HasSubstr("UNPROVEN")));
    const CommandOutput doctor = run_deoptcheck({"doctor", "--vm", copy}, environment);
    EXPECT_EQ(doctor.status.code, 2);
    EXPECT_THAT(doctor.text, HasSubstr(message));
  }
}

}  // namespace
}  // namespace deoptcheck::test
