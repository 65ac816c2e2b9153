// What the builder makes of a case. Its jars are run by the plain java launcher.

#include "harness/host/build/case_builder.h"
#include "harness/host/formats/build_error.h"
#include "harness/host/formats/case_reader.h"
#include "support/random.h"
#include "support/text.h"
#include "testing/fixtures.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

class Builder : public Gate {
 protected:
  BuiltCase build(const fs::path& name, int release = 0) {
    return builder.build(read_case({name, sandbox / name}), release > 0 ? release : jdk.release);
  }

  // `members` are those of the class Main, whose main is empty.
  Manifest manifest_of(const std::string& members) {
    sandbox.write("Main.java", "import java.util.*; import java.util.concurrent.*; class Main {" +
                                   members + " public static void main(String[] args) {} }");
    return build("Main.java").manifest;
  }

  std::string run_tool(const fs::path& folder, std::vector<std::string> words) const {
    fs::create_directories(sandbox / folder);
    words.front() = jdk.home / "bin" / words.front();
    words.insert(words.begin(), {"sh", "-c", R"(cd "$0" && exec "$@")", sandbox / folder});
    const CommandOutput output = run_command({words});
    EXPECT_TRUE(output.status.ok()) << output.text;
    return output.text;
  }

  // Compiles a program with a class Main into that folder.
  void compile_into(const fs::path& folder, const std::string& source) {
    const fs::path file = sandbox.write("plain/Main.java", source);
    builder.make(
        {.kind = Job::Kind::kClasses, .origin = file, .source_layers = {read_sources({file})}}, 8,
        sandbox / folder);
  }

  void pack(const fs::path& folder, const fs::path& jar, const std::string& manifest = "") {
    fs::create_directories((sandbox / jar).parent_path());
    run_tool(folder, {"jar", "cfm", sandbox / jar, sandbox.write("manifest", manifest), "."});
  }

  std::vector<std::string> classes_at_root(const BuiltCase& built) const {
    const std::string listing = run_tool("", {"jar", "tf", built.jar});
    std::vector<std::string> names;
    for (const std::string_view name : split(trim(listing), '\n')) {
      if (!name.starts_with("META-INF/")) names.emplace_back(name);
    }
    return names;
  }

  std::string run_repeatable(const BuiltCase& built) const {
    fs::remove_all(sandbox / "unpacked");
    run_tool("unpacked", {"jar", "xf", built.jar});
    const std::string class_path = "META-INF/repeatable:" + layout().runtime_jar().string();
    return run_tool("unpacked", {"java", "-cp", class_path, built.manifest.entry_class});
  }

  const TrustedJdk jdk = trusted_jdk_at(default_jdk());
  bool is_cancelled = false;
  CaseBuilder builder{
      layout(), {jdk}, sandbox / "shared", sandbox / "own", [this] { return is_cancelled; }};
};

std::string main_that(const std::string& body) {
  return "public static void main(String[] args) throws Exception { " + body + " }";
}

TEST_F(Builder, SaysWhetherACaseNeedsTheAgentWatchesObjectsDieOrUsesThreads) {
  for (const auto& [members, traits] : std::vector<std::pair<std::string, std::string>>{
           {"class VMDebugger {} void f() { deoptcheck.Deopt.here(); }", ""},
           {"Object f() { return Thread.currentThread(); } void finalize(int n) {}", ""},
           {"int f() { return dalvik.system.VMDebug.getMethodTracingMode(); }", "agent"},
           {R"(String f() { return "dalvik.system.VMDebug"; })", "agent"},
           {"int f() { return deoptcheck.Deopt.throughNative(() -> 1); }", "agent"},
           {"Object o = new java.lang.ref.SoftReference<>(this);", "death"},
           {"class Cache extends WeakHashMap<String, String> {}", "death"},
           {"protected void finalize() {}", "death"},
           {"long free = Runtime.getRuntime().freeMemory();", "death"},
           {"class Other extends Thread {}", "threads"},
           {"ThreadFactory factory = Thread::new;", "threads"},
           {"Object o = Executors.newCachedThreadPool();", "threads"},
           {"Object o = CompletableFuture.runAsync(null);", "threads"},
           {"Object o = new ArrayList<String>().parallelStream();", "threads"},
           {"Object o = java.util.stream.IntStream.of(1).parallel();", "threads"},
           {"Object o = new Timer();", "threads"}}) {
    const Manifest found = manifest_of(members);
    EXPECT_EQ(
        fmt::format("{}{}{}", found.uses_runtime ? "agent" : "",
                    found.watches_object_death ? "death" : "", found.uses_threads ? "threads" : ""),
        traits)
        << members;
  }
}

TEST_F(Builder, ListsTheThrowablesThatACaseDeclaresOrMakes) {
  EXPECT_THAT(
      manifest_of(R"(
      static class Own extends IllegalStateException {}
      static class Deeper extends Own {}
      static class NoError {}
      Object made = new java.io.IOException(new StringBuilder().toString());
      Callable<Object> referred = AssertionError::new;
      void f() { try { f(); } catch (ArithmeticException caught) {} })")
          .created_throwables,
      ElementsAre("Main$Deeper", "Main$Own", "java.io.IOException", "java.lang.AssertionError"));
}

TEST_F(Builder, TheRepeatableVariantOfACheckRedirectsEveryWayToEndTheVm) {
  sandbox.write("c/case.json", R"({"class": "A", "checks": [{"method": "f"}]})");
  sandbox.write("c/src/Program.java", R"(package deoptcheck.driver;
      public class Program {
        public static void exit(int n) { System.out.print(" exit" + n); }
        public static void exit(Runtime r, int n) { exit(n); }
        public static void halt(Runtime r, int n) { System.out.print(" halt" + n); }
        public static void addShutdownHook(Runtime r, Thread t) { System.out.print(" add"); }
        public static boolean removeShutdownHook(Runtime r, Thread t) { return true; }
      })");
  sandbox.write("c/src/A.java", "import java.util.function.*; public class A { static void f() {}" +
                                    main_that(R"(
      Runtime runtime = Runtime.getRuntime();
      System.exit(1); runtime.exit(2); runtime.halt(3);
      ((IntConsumer) System::exit).accept(4);
      ((IntConsumer) runtime::halt).accept(5);
      ((ObjIntConsumer<Runtime>) Runtime::exit).accept(runtime, 6);
      runtime.addShutdownHook(null);
      System.out.print(" " + runtime.removeShutdownHook(null));)") +
                                    "}");
  EXPECT_EQ(run_repeatable(build("c")), " exit1 exit2 halt3 exit4 halt5 exit6 add true");
}

TEST_F(Builder, EachClassWithStaticStateSavesItHoweverOldItsClassFile) {
  sandbox.write("c/src/Statics.java", R"(package deoptcheck.driver;
      public class Statics { public static void save(Class<?> c) { System.out.println(c); } })");
  sandbox.write("c/src/Old.j", ".class public Old\n.super java/lang/Object\n.field static n I\n");
  sandbox.write("c/src/Main.java",
                "class Constant { static final int N = 1; } class Plain { static int n; }"
                "public class Main {" +
                    main_that("new Constant(); Plain.n++; Old.n++;") + "}");
  EXPECT_EQ(run_repeatable(build("c")), "class Plain\nclass Old\n");
}

TEST_F(Builder, AnInheritedMainIsFoundButNoInterfacesStaticOne) {
  sandbox.write("c/case.json", R"({"main": "p.Main"})");
  sandbox.write("c/src/Main.java", "package p; public class Main extends q.Middle {}");
  sandbox.write("c/src/Middle.java", "package q; public class Middle extends Base {} class Base {" +
                                         main_that(R"(System.out.print("ran");)") + "}");
  const BuiltCase built = build("c");
  EXPECT_EQ(built.manifest.entry_class, "p.Main");
  EXPECT_EQ(built.manifest.main_holder, "q.Base");
  EXPECT_EQ(built.manifest.entries.size(), 1U);
  EXPECT_EQ(run_repeatable(built), "ran");

  sandbox.write("c/src/Main.java",
                "package p; public class Main implements I {} interface I {" + main_that("") + "}");
  EXPECT_TRUE(build("c").manifest.entries.empty());
}

TEST_F(Builder, AModuleRunsFromTheModulePathAndItsVariantsFindItsServices) {
  sandbox.write("c/case.json", R"({"main": "app.Main"})");
  sandbox.write("c/src/module-info.java",
                "module my.app { requires java.logging; exports app; uses java.lang.Runnable; "
                "provides java.lang.Runnable with app.Main; }");
  sandbox.write("c/src/app/Main.java", R"(package app; public class Main implements Runnable {
      public void run() { System.out.print(Main.class.getModule().getName()); })" +
                                           main_that(R"(
      java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run);)") +
                                           "}");
  const BuiltCase built = build("c");
  EXPECT_EQ(built.manifest.module_name, "my.app");
  EXPECT_EQ(run_tool("", {"java", "-p", built.jar, "-m", "my.app/app.Main"}), "my.app");
  run_tool("all", {"jar", "xf", built.jar});
  EXPECT_EQ(
      run_tool("all", {"java", "-cp", "META-INF/repeatable:" + built.jar.string(), "app.Main"}),
      "null");

  fs::remove_all(sandbox / "all/META-INF");
  pack("all", "app.jar", "Main-Class: app.Main\n");
  // As under java -jar, a jar is on the class path whatever it declares.
  EXPECT_EQ(build("app.jar").manifest.module_name, "");

  sandbox.write("c/src/module-info.java", "module my.app {\n requires absent; }");
  EXPECT_THAT(error_of([&] { build("c"); }), HasSubstr("module-info.java:2:"));

  sandbox.write("c/src/app/Main.java", "package app; class Main {" + main_that("") + "}");
  EXPECT_EQ(build("c", 8).manifest.entry_class, "app.Main");
}

TEST_F(Builder, VariantsComeFromTheVersionsThatJavaLoadsFromAMultiReleaseJar) {
  constexpr int kClasses = 12;
  Random random(1);
  for (const int version : {0, 9, jdk.release, jdk.release + 1}) {
    std::string classes;
    std::string body;
    for (int i = 0; i < kClasses; ++i) {
      body += fmt::format(R"(System.out.print(V{}.f() + " ");)", i);
      classes += fmt::format("class V{} {{ static int f() {{ return {}; }} }}", i, version);
    }
    const fs::path folder = version == 0 ? "mr" : fmt::format("mr/META-INF/versions/{}", version);
    compile_into(folder, classes + "public class Main {" + main_that(body) + "}");
    for (int i = 0; i < kClasses && version > 0; ++i) {
      if (random.below(2) == 0) fs::remove(sandbox / folder / fmt::format("V{}.class", i));
    }
  }
  pack("mr", "mr.jar", "Main-Class: Main\nMulti-Release: true\n");
  std::set<std::string> outputs;
  for (const int release : {8, 9, jdk.release}) {
    const std::string wanted =
        run_tool("", {"java", fmt::format("-Djdk.util.jar.version={}", release), "-jar", "mr.jar"});
    const BuiltCase built = build("mr.jar", release);
    EXPECT_EQ(run_repeatable(built), wanted);
    EXPECT_THAT(classes_at_root(built), ElementsAre("Main$DeoptcheckCaller.class"));
    outputs.insert(wanted);
  }
  EXPECT_EQ(outputs.size(), 3U);
  // The VM's release decides, though the compiler's is lower.
  EXPECT_THAT(run_repeatable(build("mr.jar", jdk.release + 1)),
              HasSubstr(std::to_string(jdk.release + 1)));
}

TEST_F(Builder, JarsThatAManifestNamesGetVariantsAndAreInTheCachesKey) {
  const auto library_says = [&](const std::string& text) {
    compile_into("classes", "class Lib { static String f() { return \"" + text +
                                "\"; } } public class Main {" +
                                main_that("System.out.print(Lib.f());") + "}");
    fs::create_directories(sandbox / "lib");
    fs::rename(sandbox / "classes/Lib.class", sandbox / "lib/Lib.class");
    pack("lib", "my libs/lib.jar", "Class-Path: ../app.jar\n");
  };
  library_says("one");
  pack("classes", "app.jar", "Main-Class: Main\nClass-Path: absent.jar my%20libs/lib.jar\n");
  EXPECT_EQ(run_repeatable(build("app.jar")), "one");
  EXPECT_FALSE(build("app.jar").manifest.uses_runtime);
  library_says("dalvik.system.VMDebug");
  EXPECT_EQ(run_repeatable(build("app.jar")), "dalvik.system.VMDebug");
  EXPECT_TRUE(build("app.jar").manifest.uses_runtime);
}

TEST_F(Builder, OnlyOwnClassesAndThoseThatJavaWouldNotFindAreAtTheRoot) {
  compile_into("c/classes", "package p; public class Main {" + main_that("") + "}");
  sandbox.write("c/case.json", R"({"main": "Own", "classPath": ["classes"]})");
  sandbox.write("c/src/Own.java", "class Own {" + main_that("p.Main.main(args);") + "}");
  EXPECT_THAT(classes_at_root(build("c")), ElementsAre("Own.class", "Own$DeoptcheckCaller.class"));
  EXPECT_THAT(classes_at_root(build("c/classes/p/Main.class")), Contains("p/Main.class"));
}

TEST_F(Builder, NamesWhatJavacCouldNotFind) {
  const auto missing = [&](const std::string& members) -> std::vector<std::string> {
    try {
      manifest_of(members);
    } catch (const BuildError& error) {
      return error.missing();
    }
    return {"(no error)"};
  };
  EXPECT_THAT(missing("libcore.io.Memory m; dalvik.system.VMRuntime r;"),
              IsSupersetOf({"libcore.io", "dalvik.system.VMRuntime"}));
  EXPECT_THAT(missing("void f(String s) { dalvik.system.VMDebug.absent(s); s.none(); }"),
              ElementsAre("dalvik.system.VMDebug.absent", "java.lang.String.none"));
  EXPECT_THAT(missing(R"(int n = "error: package dalvik.system";)"), ElementsAre());
}

TEST_F(Builder, WhatWasBuiltOutlivesTheSharedCache) {
  add_program("p", R"(System.out.print("ran");)");
  const BuiltCase first = build("cases/p");
  CaseBuilder other(layout(), {jdk}, sandbox / "shared", sandbox / "other", [] { return true; });
  const BuiltCase cached = other.build(read_case({"p", sandbox / "cases/p"}), jdk.release);
  EXPECT_FALSE(fs::exists(sandbox / "other/draft.jar"));
  fs::remove_all(sandbox / "shared");
  for (const BuiltCase& built : {first, cached}) {
    EXPECT_EQ(run_repeatable(built), "ran");
    EXPECT_TRUE(fs::exists(built.manifest_file));
  }
}

TEST_F(Builder, ACancelledBuildStopsAndLeavesTheNextOneSound) {
  add_program("p", R"(System.out.print("ran");)");
  is_cancelled = true;
  EXPECT_THAT(error_of([&] { build("cases/p"); }), HasSubstr("interrupted"));
  is_cancelled = false;
  EXPECT_EQ(run_repeatable(build("cases/p")), "ran");
}

TEST_F(Builder, AFileInAnotherEncodingIsAnErrorAndNoVerdictOnTheVm) {
  add_program("source", "\n// caf\xE9");
  add_program("expected", "");
  sandbox.write("cases/expected/expected-stdout.txt", "caf\xE9\n");
  add_case("json", kSum, kSumCheck);
  sandbox.write("cases/json/case.json", std::string("\xFF\xFE{\0}\0", 6));
  const GateOutput gate = run();
  EXPECT_EQ(gate.status, 2);
  for (const char* place : {"Main.java:3: ", "expected-stdout.txt:1: ", "case.json:1: "}) {
    EXPECT_THAT(gate.text, HasSubstr(std::string(place) + "the byte 0x"));
  }
}

TEST_F(Builder, AssertionsAreOnInDex) {
  const std::string art = fixture_home("build-art");
  if (art.empty()) GTEST_SKIP() << "there is no ART: scripts/test-android builds one";
  add_case("asserts", "static int f(int n) { assert n > 0; return n; }",
           R"("checks": [{"method": "f", "args": [0], "throws": "java.lang.AssertionError"}])");
  const GateOutput gate = run({"--vm", art, "--tier", "interpreter", "--trigger", "around"});
  EXPECT_EQ(gate.verdicts("asserts"), "pass") << gate.text;
}

}  // namespace
}  // namespace deoptcheck::test
