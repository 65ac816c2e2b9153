// How an ART is started. Its files are mocks, and its dalvikvm only writes down its arguments.

#include <dlfcn.h>

#include "harness/vms/art/worker/loaded_symbols.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

class MockArt : public Gate {
 protected:
  MockArt() {
    for (const char* file :
         {"lib64/libart.so", "lib64/libartd.so", "apex/com.android.art/javalib/core-oj.jar",
          "apex/com.android.conscrypt/javalib/conscrypt.jar"}) {
      sandbox.write(home / file, "");
    }
    using namespace std::string_literals;
    sandbox.write(home / "apex/art_boot_images/javalib/x86_64/boot.oat",
                  "oat\nbootclasspath-checksums\0i;5\0bootclasspath\0"s +
                      "out/host/linux-x86/apex/com.android.art/javalib/core-oj.jar\0"s);
    add_script("dalvikvm64", R"({ printf '%s\n' "$@"; readlink out; } >"$0.words")");
    add_script("d8", R"(echo dex >"$4/classes.dex")");
    add_case("sum", kSum, kSumCheck);
  }

  void add_script(const char* name, const std::string& body) const {
    fs::permissions(sandbox.write(home / "bin" / name, "#!/bin/sh\n" + body + '\n'),
                    fs::perms::owner_all);
  }

  std::string words_for(const fs::path& vm) const {
    EXPECT_THAT(run({"--vm", vm}).text, HasSubstr("the VM does not start"));
    return sandbox.read(home / "bin/dalvikvm64.words");
  }

  const fs::path home = sandbox / "out/host/linux-x86";
};

TEST_F(MockArt, GetsTheImageAndTheJarsUnderTheNamesThatTheImageKnows) {
  const std::string words = words_for(home);
  EXPECT_THAT(words,
              HasSubstr("-Ximage:" + (home / "apex/art_boot_images/javalib/boot.art\n").string()));
  EXPECT_THAT(words, HasSubstr("-Xbootclasspath-locations:out/host/linux-x86/apex/com.android.art/"
                               "javalib/core-oj.jar:out/host/linux-x86/apex/com.android.conscrypt/"
                               "javalib/conscrypt.jar\n"));
  EXPECT_THAT(words, ::testing::EndsWith((sandbox / "out\n").string()));
}

TEST_F(MockArt, ADebugRuntimeIsAskedForByNameAndGetsItsOwnPlugin) {
  const std::string debug = words_for(home / "lib64/libartd.so");
  EXPECT_THAT(debug, HasSubstr("-XXlib:libartd.so\n"));
  EXPECT_THAT(debug, HasSubstr("-Xplugin:libopenjdkjvmtid.so\n"));
  EXPECT_THAT(words_for(home), HasSubstr("-Xplugin:libopenjdkjvmti.so\n"));
}

TEST(LoadedSymbols, AreThoseThatTheLinkerWouldGive) {
  const auto symbols = symbols_beside(::dlsym(RTLD_DEFAULT, "getpid"), "getp");
  EXPECT_EQ(symbols.at("getppid"), ::dlsym(RTLD_DEFAULT, "getppid"));
  EXPECT_FALSE(symbols.contains("malloc"));
  EXPECT_TRUE(symbols_beside(nullptr, "").empty());
}

}  // namespace
}  // namespace deoptcheck::test
