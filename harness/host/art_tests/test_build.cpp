#include "harness/host/art_tests/test_build.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/host/art_tests/script_tools.h"
#include "harness/host/formats/art_scripts.h"
#include "harness/host/formats/art_test.h"
#include "harness/host/formats/folders.h"

namespace deoptcheck::run_test {
namespace {

// ART's build compiles for it, and what tests expect of reflection depends on that.
constexpr int kReleaseOfArtTests = 8;

const char* mode_name(BuildGoal::Mode mode) {
  switch (mode) {
    case BuildGoal::Mode::kJvm:
      return "jvm";
    case BuildGoal::Mode::kHost:
      return "host";
    case BuildGoal::Mode::kTarget:
      return "target";
  }
  throw std::logic_error("no such mode of building");
}

// With the library at hand, a name that it lacks is the test's own mistake.
void require_no_need_of_libcore(const BuildError& error) {
  for (const std::string& name : error.missing()) {
    for (const char* package : {"dalvik.", "libcore.", "android.", "com.android.", "sun.misc."}) {
      if (!(name + '.').starts_with(package)) continue;
      throw UnsupportedTest(fmt::format("it needs Android's library to compile, for {}", name));
    }
  }
}

}  // namespace

void copy_test(const fs::path& test, const fs::path& work) {
  for (const fs::path& file : files_below(test, {})) {
    const fs::path name = file.lexically_relative(test);
    const fs::path copy = work / name;
    fs::create_directories(copy.parent_path());
    if (std::ranges::count(kShellScriptsOfTests, name.string()) > 0) {
      write_file(copy, read_script(file));
      fs::permissions(copy, fs::perms::owner_all, fs::perm_options::add);
    } else {
      fs::copy_file(file, copy);
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
    }
  }
}

TestBuild::TestBuild(CaseBuilder& builder, const Case& source, const fs::path& work, BuildGoal goal)
    : builder_(builder),
      source_(source),
      work_(fs::absolute(work)),
      goal_(std::move(goal)),
      options_{.need_dex = !is_for_jvm(), .api_level = source.api_level} {}

fs::path TestBuild::jar(const char* ending) const {
  return work_ / fmt::format("{}{}.jar", art_test_name(source_.path), ending);
}

bool TestBuild::has(const char* name) const { return has_entry(work_ / name); }

void TestBuild::run() {
  try {
    run_scripts();
  } catch (const ScriptFailure& failure) {
    require_no_stand_in(tools_);
    throw BuildError(failure.what(), {});
  } catch (const BuildError& error) {
    if (goal_.libcore.empty() && source_.is_art_test) require_no_need_of_libcore(error);
    throw;
  }
  if (!tools_.empty()) require_no_stand_in(tools_);
  // For a JVM, a script may make the class files by itself.
  if (is_for_jvm()) {
    options_.need_dex = false;
    fs::remove(jar());
    pack_all();
  }
  if (is_present(jar())) return;
  if (!has("build.py") && !has("classes.dex") && !has("classes.dm")) {
    throw BuildError((source_.path / "src").string() + ": no Java sources are there", {});
  }
  throw UnsupportedTest(
      fmt::format("its build makes nothing for {}", is_for_jvm() ? "a JVM" : "ART"));
}

const ScriptPlace& TestBuild::script_place() {
  if (script_place_) return *script_place_;
  script_place_ = {builder_.layout(), source_.path, work_, {}, builder_.cancelled()};
  tools_ = builder_.new_directory();
  provide_tools(*script_place_, tools_, builder_.oldest_jdk().home, goal_.dexer);
  return *script_place_;
}

void TestBuild::run_scripts() {
  if (!has("build.py")) {
    if (has("generate-sources")) {
      run_shell_script(script_place(),
                       {"generate-sources", fmt::format("--{}", mode_name(goal_.mode))});
    }
    return build_by_default();
  }
  nlohmann::json given = {{"mode", mode_name(goal_.mode)}};
  for (const ScriptTool& tool : kScriptTools) given["tools"][tool.name] = tool.variable;
  const BuildOptions usual = options_;
  run_python_script(script_place(), "build", given, [&](const nlohmann::json& call) {
    options_ = with_build_keywords(usual, call.at("keywords"), source_.path / "build.py");
    build_by_default();
  });
}

void TestBuild::build_by_default() {
  for (const char* ready : {"classes.dex", "classes.dm"}) {
    if (!has(ready)) continue;
    if (options_.need_dex) pack("", {{work_ / ready}});
    return;
  }
  if (options_.need_dex && options_.use_hiddenapi && has("hiddenapi-flags.csv")) {
    throw UnsupportedTest("it has a hiddenapi-flags.csv, which is not written into dex files here");
  }
  if (options_.need_dex && (goal_.dexer.empty() || goal_.dexer.stem() == "dx")) {
    if (goal_.dexer.empty()) throw UnsupportedTest("its build.py asks for need_dex on a JVM");
    if (!options_.d8_flags.empty() || options_.release > kReleaseOfArtTests)
      throw UnsupportedTest("its build.py needs d8, and the dexer is dx");
  }
  compile_all();
  if (options_.need_dex) pack_all();
}

// javac_post.sh sees each folder as it is made, so the names and their order are those of ART.
void TestBuild::compile_all() {
  class_path_.clear();
  for (const std::string& entry : options_.javac_classpath) class_path_.push_back(work_ / entry);
  for (const auto& [into, folder] :
       {std::pair{"jasmin_classes", "jasmin"}, {"jasmin_classes2", "jasmin-multidex"}}) {
    if (options_.use_jasmin && compile(into, {folder})) class_path_.push_back(work_ / into);
  }
  // These may name each other's classes, and the rest replace some of them.
  const Folders together = {"src", "src-multidex", "src-aotex", "src-bcpex", "src-ex"};
  const auto is_there = [this](const char* name) { return has(name); };
  const bool has_more = std::any_of(together.begin() + 1, together.end(), is_there) ||
                        has("src2") || has("src-ex2") || (has("src-art") && !is_for_jvm());
  if (has("src") && has_more && compile("classes-tmp-all", together))
    class_path_.push_back(work_ / "classes-tmp-all");
  class_path_.push_back(work_ / "classes");

  compile("classes-aotex", {"src-aotex"});
  compile("classes-bcpex", {"src-bcpex"});
  compile("classes", {"src"});
  if (!is_for_jvm()) compile("classes", {"src-art"});
  compile("classes2", {"src-multidex"});
  compile("classes", {"src2"});
  compile("classes-ex", {"src-ex"});
  compile("classes-ex", {"src-ex2"});
  copy_classes("jasmin_classes", "classes");
  copy_classes("jasmin_classes2", "classes2");
}

bool TestBuild::compile(const char* into, const Folders& folders) {
  if (std::ranges::none_of(folders, [this](const char* name) { return has(name); })) return false;
  Job job{.kind = Job::Kind::kClasses,
          .origin = source_.path,
          .is_art_test = source_.is_art_test,
          .class_path = class_path_,
          .compile_only = goal_.libcore,
          .source_layers = {sources_in(folders, {".java", ".j"})},
          .javac_options = {"-XDstringConcat=inline"},
          .api_level = options_.api_level,
          .smali = smali_in({"smali", "smali-multidex"})};
  std::ranges::copy(options_.javac_args, std::back_inserter(job.javac_options));
  const auto says_what_to_keep = [](const std::string& option) { return option.starts_with("-g"); };
  if (std::ranges::none_of(options_.javac_args, says_what_to_keep))
    job.javac_options.emplace_back("-g");

  if (is_for_jvm() && options_.release > goal_.release) {
    throw UnsupportedTest(fmt::format("its build.py asks for Java {}", options_.release));
  }
  const int usual = source_.is_art_test ? kReleaseOfArtTests : goal_.release;
  try {
    builder_.make(job, options_.release > 0 ? options_.release : usual, work_ / into);
  } catch (const BuildError&) {
    // A test for a JVM alone may be written in that VM's Java.
    if (options_.release > 0 || goal_.release <= usual) throw;
    builder_.make(job, goal_.release, work_ / into);
  }
  if (has("javac_post.sh") && std::string_view(into).starts_with("classes"))
    run_shell_script(script_place(), {"javac_post.sh", into});
  return true;
}

void TestBuild::copy_classes(const char* from, const char* into) const {
  if (!has(from)) return;
  fs::copy(work_ / from, work_ / into,
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

// Errors name a file where the user has it, unless a script has made it.
std::vector<Job::Source> TestBuild::sources_in(
    const Folders& folders, std::initializer_list<std::string_view> extensions) const {
  std::vector<fs::path> files;
  for (const char* folder : folders) {
    for (const fs::path& copy : files_below(work_ / folder, extensions)) {
      const fs::path original = source_.path / copy.lexically_relative(work_);
      const bool is_same = is_present(original) && read_file(original, kMaxTestFileBytes) ==
                                                       read_file(copy, kMaxTestFileBytes);
      files.push_back(is_same ? original : copy);
    }
  }
  return read_sources(files);
}

std::vector<Job::Source> TestBuild::smali_in(const Folders& folders) const {
  return options_.need_dex && options_.use_smali ? sources_in(folders, {".smali"})
                                                 : std::vector<Job::Source>();
}

void TestBuild::pack_all() {
  pack("", {{work_ / "classes", smali_in({"smali"})},
            {work_ / "classes2", smali_in({"smali-multidex"})}});
  pack("-ex", {{work_ / "classes-ex", smali_in({"smali-ex"})}});
  if (!options_.need_dex) return;
  for (const std::string ending : {"-aotex", "-bcpex"}) {
    pack(ending.c_str(), {{work_ / ("classes" + ending)}});
    // ART's build leaves it behind, and scripts remove it.
    if (!is_present(jar(ending.c_str()))) continue;
    fs::copy_file(jar(ending.c_str()), work_ / ("classes" + ending + ".jar"),
                  fs::copy_options::overwrite_existing);
  }
}

void TestBuild::pack(const char* ending, std::vector<Job::Part> parts) {
  const auto is_empty = [](const Job::Part& part) {
    return part.smali.empty() && !is_present(part.path);
  };
  if (std::ranges::all_of(parts, is_empty)) return;
  const bool is_main = *ending == '\0';
  const Job job{.kind = Job::Kind::kPlain,
                .origin = source_.path,
                .dexer = options_.need_dex ? goal_.dexer : fs::path(),
                .dexer_options = options_.d8_flags,
                .api_level = options_.api_level,
                .desugars = options_.use_desugar,
                .parts = std::move(parts),
                .dex_folder = is_main ? work_ : fs::path(),
                .compresses = options_.need_dex && options_.zip_compression_method == "deflate",
                .alignment = options_.zip_align_bytes};
  const ArtTestNeeds found = builder_.make(job, kReleaseOfArtTests, jar(ending)).art_test;
  if (is_main) needs_ = found;
  needs_.uses_runtime |= found.uses_runtime;
}

}  // namespace deoptcheck::run_test
