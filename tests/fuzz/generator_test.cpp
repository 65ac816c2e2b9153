#include "fuzz/generate/generator.h"

#include <algorithm>
#include <set>

#include "fuzz/generate/expander.h"
#include "support/hash.h"
#include "testing/testing.h"

namespace deoptcheck::fuzz {
namespace {

using test::error_of;
using test::HasSubstr;
using test::Not;

// Its line numbers appear in the expected messages.
constexpr std::string_view kSmallLibrary = R"(@program
class P {
run(${new int a}) {
${block}
${fold}
}
${members}
}
@literal int
${1..9}
@fold int
use($it);
)";

std::string program_from(const std::string& units, uint64_t seed = 1, int most_repeats = 100) {
  Library library;
  library.add("core", std::string(kSmallLibrary) + units, "core.feature");
  Random random(seed);
  Mix mix;
  mix.most_repeats = most_repeats;
  return Expander(library, mix, random).program();
}

CaseFiles case_of(const Generator& generator, uint64_t seed, int java = kOldestJava) {
  Random random(seed);
  return generator.generate(random, java).files;
}

std::string source_of(const Generator& generator, uint64_t seed, int java = kOldestJava) {
  return case_of(generator, seed, java).sources.at("Fuzzed.java");
}

Generator generator_of(const std::string& feature) {
  return {Library::read(test::layout().data("features")), {feature}};
}

TEST(Generator, ASeedDecidesTheProgram) {
  const Generator generator(Library::read(test::layout().data("features")), {});
  std::set<std::string> programs;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const std::string source = source_of(generator, seed);
    EXPECT_EQ(source, source_of(generator, seed));
    EXPECT_THAT(source, Not(HasSubstr("$")));
    programs.insert(source);
  }
  EXPECT_EQ(programs.size(), 50);
}

// A compiler that evaluates arguments in another order would write another program.
TEST(Generator, WritesTheSameProgramOnEveryMachine) {
  const std::string units =
      "@statement\n${new int $v} = ${int} ${of + - *} ${int};\n"
      "@statement\nfor (${final int $i} : ${trips 2..9}) {\n${block loop}\n}\n"
      "@expression int\n(${int} ^ ${int})\n";
  EXPECT_EQ(Hash().add(program_from(units, 7)).hex(), "12a35fb6f6d23631f2cf40dfd8c6b876");
}

TEST(Generator, EveryProgramCompilesAsJava8) {
  const Generator generator(Library::read(test::layout().data("features")), {});
  const test::Sandbox sandbox;
  Command javac{.argv = {test::default_jdk() / "bin/javac", "-J-XX:TieredStopAtLevel=1",
                         "--release=8", "-cp", test::layout().runtime_jar(), "-d", sandbox.path()}};
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const std::string package = "p" + std::to_string(seed);
    javac.argv.push_back(sandbox.write(
        package + "/Fuzzed.java", "package " + package + ";" + source_of(generator, seed, 17)));
  }
  const CommandOutput output = run_command(javac);
  EXPECT_TRUE(output.status.ok()) << output.text;
}

TEST(Generator, UsesOnlyTheChosenFeatures) {
  const Library library = Library::read(test::layout().data("features"));
  std::string text;
  for (uint64_t seed = 0; seed < 10; ++seed) text += source_of({library, {"locks"}}, seed);
  EXPECT_THAT(text, HasSubstr("synchronized"));
  EXPECT_THAT(text, Not(HasSubstr("switch")));
  EXPECT_THAT(error_of([&] { Generator(library, {"lock"}); }), HasSubstr("is not one of"));
}

TEST(Generator, OnlyProgramsForJava21HaveVirtualThreads) {
  const Generator generator = generator_of("virtual");
  int with_threads = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    EXPECT_THAT(source_of(generator, seed, 20), Not(HasSubstr("Thread")));
    Random random(seed);
    EXPECT_THAT(generator.generate_quick(random).files.sources.at("Fuzzed.java"),
                Not(HasSubstr("Thread")));
    CaseFiles files = case_of(generator, seed, 21);
    const bool has_thread = files.sources.at("Fuzzed.java").find("Thread") != std::string::npos;
    EXPECT_EQ(has_thread, files.description["requires"]["minVersion"] == 21);
    with_threads += has_thread ? 1 : 0;
  }
  EXPECT_GT(with_threads, 5);
}

TEST(Generator, TheReleaseChangesNoProgramThatDoesNotNeedIt) {
  const Generator generator(Library::read(test::layout().data("features")), {"locks", "merges"});
  for (uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(source_of(generator, seed, 8), source_of(generator, seed, 25));
  }
}

TEST(Generator, TheCaseSaysWhatItsUnitsNeed) {
  Library library;
  library.add(
      "core",
      std::string(kSmallLibrary) + "@statement\n@needs c1\n@needs java 17\n${outlined f}();", "");
  const CaseFiles files = case_of({library, {}}, 1, 17);
  EXPECT_THAT(files.sources.at("Fuzzed.java"), HasSubstr(" f();"));
  EXPECT_EQ(files.description.at("requires").dump(), R"({"vm":"hotspot","minVersion":17})");
  EXPECT_EQ(files.description.at("dontInline").dump(), R"(["f"])");
  EXPECT_EQ(files.description.at("tiers").dump(), R"(["baseline"])");
  EXPECT_EQ(files.description.at("vmOptions").dump(), R"(["-XX:TieredStopAtLevel=1"])");
  EXPECT_EQ(case_of({library, {}}, 1, 16).description.size(), 2);
}

// The verifier loads a class as soon as it has to compare it with another.
TEST(Generator, OnlyTheChecksOwnArgumentsLoadALateClass) {
  const Generator generator = generator_of("dependencies");
  const test::Sandbox sandbox;
  Command javac{.argv = {test::default_jdk() / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-cp",
                         test::layout().runtime_jar(), "-d", sandbox.path()}};
  std::string calls;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    const std::string package = "p" + std::to_string(seed);
    const std::string source = "package " + package + ";" + source_of(generator, seed);
    javac.argv.push_back(sandbox.write(package + "/Fuzzed.java", source));
    calls += package + ".Fuzzed.run(1, 2, Integer.decode(rare[0]));";
  }
  javac.argv.push_back(sandbox.write(
      "Main.java", "class Main { public static void main(String[] rare) {" + calls + "} }"));
  const CommandOutput built = run_command(javac);
  ASSERT_TRUE(built.status.ok()) << built.text;

  const auto loads_late_class = [&](const char* rare) {
    const CommandOutput output = run_command(
        {{test::default_jdk() / "bin/java", "-Xint", "-verbose:class", "-cp",
          sandbox.path().string() + ":" + test::layout().runtime_jar().string(), "Main", rare}});
    EXPECT_TRUE(output.status.ok()) << output.text;
    return output.text.find("Fuzzed$Late") != std::string::npos;
  };
  EXPECT_FALSE(loads_late_class("0"));
  EXPECT_TRUE(loads_late_class("0x7fffffff"));
}

TEST(Expander, AProgramGoesWithItsFeatureUnlessNoneWouldBeLeft) {
  Library library;
  library.add("core", kSmallLibrary, "");
  library.add("other", "@program\n@weight 1000\nother\n${members}\n", "");
  const auto program = [&](int core, int other) {
    Random random(1);
    Mix mix;
    mix.feature_weights = {{"core", core}, {"other", other}};
    return Expander(library, mix, random).program();
  };
  EXPECT_THAT(program(1, 1), HasSubstr("other"));
  EXPECT_THAT(program(1, 0), Not(HasSubstr("other")));
  EXPECT_THAT(program(0, 0), HasSubstr("other"));
}

TEST(Expander, FoldsEveryVariableIntoTheChecksum) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    const std::string text = program_from(
        "@statement\n${new int $v} = ${int};\n@statement\nif (x) {\n${block}\n}\n", seed);
    for (size_t at = text.find("int v"); at != std::string::npos; at = text.find("int v", at + 1)) {
      const std::string name = text.substr(at + 4, text.find(' ', at + 4) - at - 4);
      EXPECT_THAT(text, HasSubstr("use(" + name + ");"));
    }
    EXPECT_THAT(text, HasSubstr("use(a);"));
  }
}

TEST(Expander, NestedLoopsStayWithinTheBound) {
  Library library;
  library.add("core", std::string(kSmallLibrary) + "@statement\n${trips 3..50} {\n${block}\n}", "");
  int longest = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    Expander expander(library, {}, random);
    expander.program();
    longest = std::max(longest, expander.longest_loop());
  }
  EXPECT_GT(longest, 50);
  EXPECT_LE(longest, Mix().most_repeats);
}

TEST(Expander, NothingThrowsOrJumpsOutOfPlace) {
  const std::string units = "@statement\n@needs handler\nthrow;\n@statement\n@needs loop\nbreak;\n";
  EXPECT_THAT(program_from(units), Not(testing::ContainsRegex("throw|break")));
  const std::string in_try = program_from(units + "@statement\ntry {\n${block try}\n}\n");
  EXPECT_THAT(in_try, HasSubstr("throw"));
  EXPECT_THAT(in_try, Not(HasSubstr("break")));
}

TEST(Expander, LastMeansTheNewestVariable) {
  const std::string units =
      "@statement\n${new int old} = 1;\n${new int young} = 2;\nsee(${last int});";
  for (uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_THAT(program_from(units, seed), HasSubstr("see(young);"));
    EXPECT_THAT(program_from(units, seed), Not(testing::ContainsRegex(R"(see\((a|old)\))")));
  }
}

TEST(Expander, AChosenWordMayHoldNames) {
  EXPECT_THAT(program_from("@statement\nint $v = ${of $v+1};"), HasSubstr("int v1 = v1+1;"));
}

TEST(Expander, CostlyUnitsAreFewAndNotInLongLoops) {
  const std::string costly = "@statement\n@costly\nslow!\n";
  const std::string in_loop = "@statement\n${trips 50..50} {\n${statement}\n}\n";
  std::set<size_t> counts;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    counts.insert(std::ranges::count(program_from(costly, seed), '!'));
    EXPECT_THAT(program_from(costly + in_loop, seed), Not(testing::ContainsRegex("50 .\n *slow")));
  }
  EXPECT_THAT(counts, testing::ElementsAre(1, 2));
}

TEST(Expander, APartServesEveryFeatureEvenIfItsOwnIsOff) {
  Library library;
  library.add("core", std::string(kSmallLibrary) + "@statement\n${int} ${a-part}\n", "");
  library.add("off", "@literal a-part\nx\n@expression a-part\npart\n@expression int\noff\n", "");
  std::string text;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    Mix mix;
    mix.feature_weights["off"] = 0;
    text += Expander(library, mix, random).program();
  }
  EXPECT_THAT(text, HasSubstr("part"));
  EXPECT_THAT(text, Not(HasSubstr("off")));
}

TEST(Library, NamesThePlaceOfAMistake) {
  const auto error = [](const char* units) { return error_of([&] { program_from(units); }); };
  EXPECT_THAT(error("@statement\n@wieght 2\nx"), HasSubstr("core.feature:14: unknown directive"));
  EXPECT_THAT(error("@statement\n@needs java new\nx"), HasSubstr("14: expected @needs java"));
  EXPECT_THAT(error("@statement\n"), HasSubstr("core.feature:13: the unit has no text"));
  EXPECT_THAT(error("@expression\nx"), HasSubstr("takes a type"));
  EXPECT_THAT(error("@statement\n@with A,B = x\ny"), HasSubstr("x does not fit A,B"));
  EXPECT_THAT(error("@statement\n${long}"), HasSubstr("core.feature:13: no @literal gives a long"));
  EXPECT_THAT(error("@statement\n${int"), HasSubstr("not closed"));
  EXPECT_THAT(error("@statement\n${9..1}"), HasSubstr("bad range"));
  EXPECT_THAT(error("@statement\n${T}\n@literal T\n${T}"), HasSubstr("no @literal"));
  EXPECT_THAT(error("@statement\n${statement}"), HasSubstr("without end"));
}

TEST(Library, IgnoresHowLinesEnd) {
  EXPECT_EQ(program_from("@statement  \r\n${var int}++; \r\n"),
            program_from("@statement\n${var int}++;\n"));
}

}  // namespace
}  // namespace deoptcheck::fuzz
