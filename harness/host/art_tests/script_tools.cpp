#include "harness/host/art_tests/script_tools.h"

#include <fmt/format.h>

#include <set>

#include "harness/host/formats/art_test.h"
#include "harness/host/formats/folders.h"
#include "harness/host/target/vm_install.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

constexpr const char* kGivenUpName = "unsupported";

// What the scripts name below ${ANDROID_BUILD_TOP}, outside their comments.
std::set<std::string> paths_below_top(const fs::path& work) {
  std::set<std::string> paths;
  for (const fs::path& file : files_below(work, {"", ".sh"})) {
    const std::string text = read_file(file, kMaxTestFileBytes);
    for (const std::string_view line : split(text, '\n')) {
      if (trim(line).starts_with('#')) continue;
      for (const std::string_view lead : {"${ANDROID_BUILD_TOP}/", "$ANDROID_BUILD_TOP/"}) {
        const size_t at = line.find(lead);
        if (at == std::string_view::npos) continue;
        const std::string_view rest = line.substr(at + lead.size());
        paths.emplace(rest.substr(0, rest.find_first_of(" \t\r\"':;)$*")));
      }
    }
  }
  return paths;
}

// Outside a checkout of Android, ART's own tree and ASM are all that can be offered.
fs::path build_top_for(const ScriptPlace& place, const fs::path& directory) {
  const char* given = std::getenv("ANDROID_BUILD_TOP");
  const bool is_given = given != nullptr && *given != '\0';
  fs::path top = is_given ? fs::absolute(given) : directory / "top";
  if (!is_given) {
    make_directory(top);
    fs::create_directory_symlink(fs::canonical(place.test).parent_path().parent_path(),
                                 top / "art");
    // ART's generators put it at the head of what they write.
    make_directory(top / "development/docs/copyright-templates");
    write_file(top / "development/docs/copyright-templates/java.txt", "// Generated.\n");
  }
  for (const fs::path path : paths_below_top(place.work)) {
    const bool is_asm = path.parent_path() == "prebuilts/misc/common/asm" &&
                        path.stem().string().starts_with("asm-") && path.extension() == ".jar";
    if (is_asm && !is_given) {
      make_directory((top / path).parent_path());
      fs::create_symlink(place.layout.data("asm.jar"), top / path);
    }
    if (is_present(top / path)) continue;
    throw UnsupportedTest(fmt::format(
        "its scripts need {} of Android's source tree: set ANDROID_BUILD_TOP", path.string()));
  }
  return top;
}

fs::path stand_in_for(const char* name, const fs::path& directory) {
  fs::path file = directory / name;
  write_file(file, fmt::format("#!/bin/sh\nprintf %s 'its scripts need {}, which is not on PATH' "
                               ">\"$DEOPTCHECK_UNSUPPORTED\"\nexit 1\n",
                               name));
  fs::permissions(file, fs::perms::owner_all);
  return file;
}

fs::path path_of_tool(const std::string& name, const Layout& layout, const fs::path& dexer) {
  if (name == "soong_zip") return layout.data("art-tests") / "soong_zip.py";
  if (dexer.filename() == name) return dexer;
  const fs::path of_art = host_build_of_art() / "bin" / name;
  return of_art.is_absolute() && is_present(of_art)
             ? of_art
             : fs::absolute(find_on_path(name).value_or("/"));
}

}  // namespace

void provide_tools(ScriptPlace& place, const fs::path& directory, const fs::path& jdk,
                   const fs::path& dexer) {
  const auto set = [&](const char* variable, const std::string& value) {
    place.environment.push_back(fmt::format("{}={}", variable, value));
  };
  set("ANDROID_BUILD_TOP", build_top_for(place, directory));
  set("DEOPTCHECK_UNSUPPORTED", directory / kGivenUpName);
  set("JAVA_HOME", jdk);
  set("JAVA", jdk / "bin/java");
  set("JAVAC", jdk / "bin/javac");
  set("JAVAC_ARGS", "-g -Xlint:-options -source 1.8 -target 1.8");
  set("PYTHONDONTWRITEBYTECODE", "1");
  set("TEST_NAME", art_test_name(place.test));
  for (const ScriptTool& tool : kScriptTools) {
    const fs::path path = path_of_tool(tool.name, place.layout, dexer);
    set(tool.variable, fs::is_regular_file(path) ? path : stand_in_for(tool.name, directory));
  }
}

void require_no_stand_in(const fs::path& directory) {
  const fs::path note = directory / kGivenUpName;
  if (is_present(note)) throw UnsupportedTest(read_file(note, kMiB));
}

}  // namespace deoptcheck::run_test
