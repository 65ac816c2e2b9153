#include "support/inflow.h"

#include <gtest/gtest.h>

#include <random>
#include <thread>

namespace deoptcheck {
namespace {

using namespace std::chrono_literals;

TEST(Inflow, ReadsEveryByteOfTwoPipesThatFillInAnyOrder) {
  std::mt19937 random(1);
  Pipe first = make_pipe();
  Pipe second = make_pipe();
  std::string sent_first;
  std::string sent_second;
  std::jthread writer([&, one = std::move(first.write_end), two = std::move(second.write_end)] {
    for (int i = 0; i < 40; ++i) {
      const bool to_first = random() % 2 == 0;
      const std::string bytes(random() % 200'000, static_cast<char>(i));
      (to_first ? sent_first : sent_second) += bytes;
      EXPECT_TRUE(write_all((to_first ? one : two).get(), bytes));
    }
  });
  Inflow whole{std::move(first.read_end)};
  Inflow tail{.fd = std::move(second.read_end), .kept_bytes = 1000};
  EXPECT_EQ(read_until({&whole, &tail}, {}), ReadEnd::kEnded);
  writer.join();
  EXPECT_TRUE(whole.text == sent_first);
  EXPECT_TRUE(sent_second.ends_with(tail.text));
  EXPECT_GE(tail.text.size(), 1000U);
  EXPECT_LE(tail.text.size(), 2000U);
}

TEST(Inflow, KeepsTheLastWordsOfAWriterWhosePipeStaysOpen) {
  Pipe pipe = make_pipe();
  ASSERT_TRUE(write_all(pipe.write_end.get(), "last words"));
  Inflow inflow{std::move(pipe.read_end)};
  EXPECT_EQ(read_until({&inflow}, {.writer_has_ended = [] { return true; }}), ReadEnd::kEnded);
  EXPECT_EQ(inflow.text, "last words");
}

TEST(Inflow, WaitsForAWriterThatHasClosedItsPipe) {
  Inflow inflow{make_pipe().read_end};
  int questions = 0;
  EXPECT_EQ(read_until({&inflow}, {.writer_has_ended = [&] { return ++questions == 5; }}),
            ReadEnd::kEnded);
  EXPECT_EQ(questions, 5);
}

TEST(Inflow, SaysWhichLimitEndedTheReading) {
  Pipe pipe = make_pipe();
  ASSERT_TRUE(write_all(pipe.write_end.get(), "ready"));
  Inflow inflow{std::move(pipe.read_end)};
  EXPECT_EQ(read_until({&inflow}, {.is_done = [&] { return inflow.text == "ready"; }}),
            ReadEnd::kDone);
  EXPECT_EQ(read_until({&inflow}, {.deadline = ReadLimits::Clock::now()}), ReadEnd::kDeadline);
  EXPECT_EQ(read_until({&inflow}, {.silence = 1ms}), ReadEnd::kSilence);
}

}  // namespace
}  // namespace deoptcheck
