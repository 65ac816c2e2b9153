#include <fmt/format.h>

#include "prof/helpers.h"
#include "profile/code/range_map.h"
#include "support/random.h"

namespace deoptcheck::test {
namespace {

using profile::code::read_jitdump;
using profile::code::read_perf_map;
using profile::code::read_v8_log;

TEST(CodeLog, EachFormatGivesBackWhatWasWritten) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    V8LogBuilder wide;
    V8LogBuilder<uint32_t> narrow("arm");
    JitdumpBuilder dump;
    std::string map;
    std::vector<std::tuple<std::string, uint64_t, uint64_t>> written;
    for (uint64_t left = 1 + random.below(20); left > 0; --left) {
      const std::string name = fmt::format("JS:*f {} é", random.next());
      const uint32_t address = random.next();
      const std::string code(random.below(50), 'C');
      wide.create(name, address, code);
      narrow.create(name, address, code);
      dump.add(2, 1, "debug info").load(1, name, address, code);
      map += fmt::format("{}{:x} {:x} {}\n", left % 2 == 0 ? "0x" : "", address, code.size(), name);
      written.emplace_back(name, address, code.size());
    }
    for (const CodeLog& log :
         {parsed(wide), parsed(narrow), parsed(dump), read_perf_map(InputFile("map", map))}) {
      decltype(written) read;
      for (const auto& change : log.changes) {
        read.emplace_back(change.name, change.address, change.size);
      }
      EXPECT_EQ(read, written) << log.name() << ", seed " << seed;
    }
  }
}

TEST(CodeLog, ACutInsideARecordIsNoticedAndKeepsTheRecordsBefore) {
  const size_t v8_boundary = V8LogBuilder().create("a", 1).bytes.size();
  const std::string v8 = V8LogBuilder().create("a", 1).create("b", 2).bytes;
  for (size_t size = v8_boundary + 1; size < v8.size(); ++size) {
    const CodeLog log = read_v8_log(InputFile("f", v8.substr(0, size)));
    EXPECT_THAT(log.truncation, HasSubstr("f: truncated at byte"));
    EXPECT_EQ(log.changes.size(), 1U);
  }
  const size_t dump_boundary = JitdumpBuilder().load(1, "a", 1).bytes.size();
  const std::string dump = JitdumpBuilder().load(1, "a", 1).load(2, "b", 2).bytes;
  for (size_t size = dump_boundary + 1; size < dump.size(); ++size) {
    const CodeLog log = read_jitdump(InputFile("f", dump.substr(0, size)));
    EXPECT_THAT(log.truncation, HasSubstr("f: truncated at byte"));
    EXPECT_EQ(log.changes.size(), 1U);
  }
  EXPECT_EQ(read_perf_map(InputFile("f", "1 2 a\n3 4")).truncation, "f: truncated in line 2");
}

TEST(CodeLog, ANewlineAfterAWholeLogIsNoCut) {
  const std::string v8 = V8LogBuilder().create("a", 1).bytes + "\n";
  const std::string dump = JitdumpBuilder().load(1, "a", 1).bytes + "\r\n";
  for (const CodeLog& log : {read_v8_log(InputFile("f", v8)), read_jitdump(InputFile("f", dump))}) {
    EXPECT_EQ(log.truncation, "");
    EXPECT_EQ(log.changes.size(), 1U);
  }
}

TEST(CodeLog, NamesWhatIsWrongWithAFile) {
  const auto error = [](auto read, const std::string& bytes) {
    return error_of([&] { read(InputFile("f", bytes)); });
  };
  const auto v8 = [](const InputFile& file) { return read_v8_log(file); };
  EXPECT_THAT(error(v8, ""), HasSubstr("f: the file is empty"));
  EXPECT_THAT(error(v8, "v8-version,11,3"), HasSubstr("it is V8's text log"));
  EXPECT_THAT(error(v8, V8LogBuilder().append("?").bytes), HasSubstr("byte 4: an unknown record"));
  EXPECT_THAT(error(read_jitdump, ""), HasSubstr("f: the file is empty"));
  EXPECT_THAT(error(read_jitdump, "PERFILE2"), HasSubstr("not a jitdump: it is a perf recording"));
  EXPECT_THAT(error(read_jitdump, JitdumpBuilder().add(0, 1, "short").bytes), HasSubstr("damaged"));
  EXPECT_THAT(error(read_perf_map, ""), HasSubstr("f: the file is empty"));
  EXPECT_THAT(error(read_perf_map, "some text\n"), HasSubstr("f: not a perf map"));
  EXPECT_THAT(error(read_perf_map, "1 2 a\n\n3 x b\n"), HasSubstr("f: line 3: expected START"));
}

TEST(CodeLog, APerfMapMayHaveABomCrlfBlanksAndCapitals) {
  const CodeLog log = read_perf_map(InputFile("f",
                                              "\xEF\xBB\xBF"
                                              "0XAB\t1F  int A.b(int) \r\n\r\n"));
  ASSERT_EQ(log.changes.size(), 1U);
  const auto& change = log.changes[0];
  EXPECT_EQ(std::tie(change.address, change.size, change.name),
            std::tuple(0xABU, 0x1FU, "int A.b(int)"));
}

TEST(RangeMap, AgreesWithAnArrayOfAddresses) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const bool overlays = seed % 2 == 0;
    profile::code::RangeMap<int> map;
    std::vector<int> owners(80);
    for (int value = 1; value < 30; ++value) {
      const uint64_t start = random.below(60);
      const uint64_t size = random.below(20);
      overlays ? map.overlay(start, size, value) : map.replace(start, size, value);
      for (uint64_t at = start; at < start + size && !overlays; ++at) {
        std::ranges::replace(owners, int{owners[at]}, 0);
      }
      std::fill_n(owners.begin() + start, size, value);
      for (uint64_t at = 0; at < owners.size(); ++at) {
        ASSERT_EQ(map.find(at) != nullptr ? map.find(at)->value : 0, owners[at]) << seed;
      }
    }
  }
}

}  // namespace
}  // namespace deoptcheck::test
