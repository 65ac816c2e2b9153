// On made-up memory. gate/speculate_test.cpp meets the real thing.

#include "harness/vms/hotspot/worker/method_data.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

using Words = std::vector<uint64_t>;

constexpr uint64_t kClassA = 0x7f0000001000;
constexpr uint64_t kClassB = 0x7f0000002000;

constexpr uint64_t header(uint64_t tag, uint64_t bci, uint64_t flags = 0) {
  return tag | flags | bci << 16;
}

// After a header of three words, with two rows and no cell between them and the count.
Words known_profile() {
  Words words = {kClassA, 0, 99};
  for (const Words& one :
       std::vector<Words>{{header(7, 1), 37, 32, 63},
                          {header(8, 13), 4, 77, 72, 23, 48},
                          {header(3, 40), 23, 24},
                          {header(5, 47), 0, kClassA, 41, kClassB, 59},
                          {header(4, 57, record::kNullSeen), 0, kClassA, 11, 0, 0},
                          {header(7, 65), 89, 32, 11},
                          {header(2, 76), 100},
                          {header(7, 88), 100, 32, 0}}) {
    words.insert(words.end(), one.begin(), one.end());
  }
  return words;
}

// The method that such a profile would belong to.
MethodInfo known_method() {
  MethodInfo method;
  method.bcis = {0, 1, 13, 40, 47, 57, 65, 76, 88, 91};
  method.opcodes = {21, 153, 171, 167, 185, 192, 166, 184, 156, 177};
  return method;
}

std::optional<std::vector<ProfileRecord>> records_in(const Words& words, const MethodInfo& method) {
  return find_records(learn_layout(known_profile()).value(), method, [&](size_t at) {
    return at < words.size() ? std::optional(words[at]) : std::nullopt;
  });
}

TEST(ProfileLayout, IsLearntFromTheKnownMethodWhereverItsRecordsBegin) {
  for (const size_t padding : {0, 30}) {
    Words words = known_profile();
    words.insert(words.begin(), padding, 5);
    const ProfileLayout layout = learn_layout(words).value();
    EXPECT_EQ(layout.first_record, 3 + padding);
    EXPECT_EQ(layout.first_row, 2);
    EXPECT_EQ(layout.rows, 2);
  }
}

TEST(ProfileLayout, IsRefusedIfAnyCellThatABetWritesIsElsewhere) {
  for (const size_t at : {3, 4, 6, 7, 8, 9, 11, 16, 17, 18, 19, 21, 22, 24, 25, 31}) {
    Words words = known_profile();
    words[at] += 1;
    EXPECT_FALSE(learn_layout(words)) << at;
  }
  Words words = known_profile();
  words[22] &= ~record::kNullSeen;
  EXPECT_FALSE(learn_layout(words));
  for (words = known_profile(); !words.empty();) {
    words.pop_back();
    EXPECT_FALSE(learn_layout(words)) << words.size();
  }
}

TEST(ProfileLayout, AProfileThatDoesNotFitItsMethodIsLeftAlone) {
  EXPECT_EQ(records_in(known_profile(), known_method()).value().size(), 8);
  MethodInfo other = known_method();
  other.bcis[6] += 1;
  EXPECT_FALSE(records_in(known_profile(), other));
  Words with_unknown_record = known_profile();
  with_unknown_record[13] = header(17, 40);
  EXPECT_FALSE(records_in(with_unknown_record, known_method()));
}

TEST(MethodData, BetsAgainstAllThatWasSeenAndWritesNeitherPointersNorOffsets) {
  const Words before = known_profile();
  Words words = before;
  const MethodInfo method = known_method();
  MethodData profile(words.data(), learn_layout(words).value(), method,
                     records_in(words, method).value());
  std::string claims;
  for (size_t bet = 0; bet < profile.bets().size(); ++bet) {
    claims += std::to_string(method.bcis[profile.bets()[bet].instruction]) + ' ';
    profile.place(bet);
    EXPECT_NE(words, before);
    for (const size_t offset : {5, 10, 12, 15, 30, 36}) EXPECT_EQ(words[offset], before[offset]);
    profile.restore();
    // As the interpreter does when it meets a dropped receiver.
    for (const size_t row : {18, 20}) {
      EXPECT_THAT(words[row], ::testing::AnyOf(0, before[row]));
      words[row] = before[row];
    }
    profile.restore();
    EXPECT_EQ(words, before) << bet;
  }
  EXPECT_EQ(claims, "1 1 13 13 47 47 57 65 65 88 ");
}

TEST(MethodData, ForgetsTrapsAndReceiversThatCameLater) {
  Words words = known_profile();
  const MethodInfo method = known_method();
  MethodData profile(words.data(), learn_layout(words).value(), method,
                     records_in(words, method).value());
  words[34] |= uint64_t{14} << 32;
  words[37] = 1;
  words[26] = kClassB;
  words[27] = 1;
  profile.restore();
  EXPECT_EQ(words, known_profile());
}

}  // namespace
}  // namespace deoptcheck::test
