#pragma once

#include <map>

#include "prof/builders.h"
#include "profile/code/attribution.h"
#include "testing/testing.h"

namespace deoptcheck::test {

using profile::code::AttributionOptions;
using profile::code::CodeLog;
using profile::code::InputFile;
using profile::code::TickProfile;
using profile::code::Tier;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

using Ticks = std::map<std::string, uint64_t>;

inline fs::path prof_fixture(const char* name) {
  return source_dir() / "tests/fixtures/prof" / name;
}

inline TickProfile attribute(const RecordingBuilder& recording, AttributionOptions options = {}) {
  return attribute_ticks(InputFile("perf.data", recording.as_file()), std::move(options));
}

inline Ticks ticks_by_name(const TickProfile& profile) {
  Ticks ticks;
  for (const auto& symbol : profile.symbols) ticks[symbol.name] += symbol.ticks;
  return ticks;
}

template <typename Pointer>
CodeLog parsed(const V8LogBuilder<Pointer>& log) {
  return profile::code::read_v8_log(InputFile("v8.log.ll", log.bytes));
}

inline CodeLog parsed(const JitdumpBuilder& dump) {
  return profile::code::read_jitdump(InputFile("jit.dump", dump.bytes));
}

inline std::string run_tool(std::vector<std::string> argv) {
  const CommandOutput output = run_command({std::move(argv)});
  EXPECT_TRUE(output.status.ok()) << output.text;
  return output.text;
}

// The class path of Spin, which is compiled for Java 8.
inline std::string compile_spin(const Sandbox& sandbox) {
  run_tool({default_jdk() / "bin/javac", "--release", "8", "-d", sandbox / "classes",
            prof_fixture("Spin.java")});
  return sandbox / "classes";
}

}  // namespace deoptcheck::test
