#include "harness/host/jtreg/test_classes.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/formats/folders.h"
#include "harness/host/formats/jtreg/main_words.h"
#include "support/process.h"

namespace deoptcheck::jtreg {
namespace {

fs::path find_asmtools() {
  const char* home = std::getenv("JTREG_HOME");
  for (const fs::path& jar :
       {fs::path(home != nullptr ? home : "/usr/share/jtreg") / "lib/asmtools.jar",
        fs::path("/usr/share/java/asmtools.jar")}) {
    if (is_present(jar)) return jar;
  }
  throw Unsupported(
      "it has jasm or jcod files, which need asmtools.jar: install jtreg, or set JTREG_HOME");
}

bool is_assembly(const fs::path& file) {
  return file.extension() == ".jasm" || file.extension() == ".jcod";
}

class TestBuild {
 public:
  TestBuild(CaseBuilder& builder, const VmConfig& vm, const Test& test)
      : builder_(builder),
        vm_(vm),
        test_(test),
        top_(builder.new_directory()),
        built_{top_ / "classes"} {
    make_directory(built_.directory);
    roots_.push_back(test.file.parent_path());
    for (const fs::path& library : test.libraries)
      (fs::is_directory(library) ? roots_ : jars_).push_back(library);
  }

  TestClasses run(const std::vector<Action>& steps) {
    for (const Action& step : steps) {
      if (step.kind == "build") build(step);
      if (step.kind == "compile") compile(step);
      if (step.kind == "clean") clean(step);
    }
    return built_;
  }

 private:
  static std::string path_of(std::string name) {
    std::ranges::replace(name, '.', '/');
    return name;
  }

  void clean(const Action& step) const {
    for (const std::string& name : step.words) {
      const fs::path path = built_.directory / path_of(name);
      if (path.filename() != "*") fs::remove(path.string() + ".class");
      if (path.filename() != "*" || !is_present(path.parent_path())) continue;
      for (const fs::path& file : visible_entries(path.parent_path())) {
        if (file.extension() == ".class") fs::remove(file);
      }
    }
  }

  // A name is that of a class, or of a package and a star. It may begin with a module and a slash.
  std::vector<fs::path> sources_of(const std::string& module, const std::string& name) const {
    std::vector<fs::path> found;
    const std::string path = path_of(name.substr(0, name.find('$')));
    for (const fs::path& root : roots_) {
      if (const fs::path package = (root / module / path).parent_path(); name.ends_with('*')) {
        if (is_present(package))
          std::ranges::copy_if(visible_entries(package), std::back_inserter(found),
                               [](const fs::path& file) {
                                 return file.extension() == ".java" || is_assembly(file);
                               });
        continue;
      }
      for (const char* extension : {".java", ".jasm", ".jcod"}) {
        if (const fs::path file = root / module / (path + extension); is_present(file))
          return {file};
      }
    }
    // A test's own file need not lie in its package's directory.
    const fs::path beside = roots_.front() / (fs::path(path).filename().string() + ".java");
    if (found.empty() && is_present(beside)) found.push_back(beside);
    return found;
  }

  void build(const Action& step) {
    std::map<std::string, std::vector<std::string>> by_module;
    for (const std::string& word : step.words) {
      const size_t slash = word.find('/');
      const std::string module = slash == std::string::npos ? "" : word.substr(0, slash);
      const std::string name = word.substr(slash + 1);
      if (module.empty() && is_present(built_.directory / (path_of(name) + ".class"))) continue;
      const std::vector<fs::path> sources = sources_of(module, name);
      if (sources.empty() && jars_.empty())
        throw InputError(
            fmt::format("{}:{}: there is no source for {}", test_.file.string(), step.line, word));
      by_module[module].insert(by_module[module].end(), sources.begin(), sources.end());
    }
    // The test's own classes may use the patches.
    std::for_each(by_module.rbegin(), by_module.rend(),
                  [&](const auto& part) { translate(part.first, part.second); });
  }

  void compile(const Action& step) {
    std::string module;
    for (const auto& [option, value] : step.options) {
      if (option == "module") module = value;
      if (option != "module" && option != "timeout")
        throw Unsupported(fmt::format("it has a @compile/{}", option));
    }
    std::vector<std::string> words = step.words;
    for (std::string& word : words) {
      if (word.ends_with(".java") || is_assembly(word)) word = roots_.front() / module / word;
    }
    translate(module, std::move(words));
  }

  void assemble(const fs::path& file, const fs::path& output) const {
    const CommandOutput done = run_command(
        {.argv = {builder_.oldest_jdk().home / "bin/java", "-XX:TieredStopAtLevel=1", "-jar",
                  find_asmtools(), file.extension() == ".jasm" ? "jasm" : "jcoder", "-d", output,
                  file},
         .unset_environment = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"}});
    if (!done.status.ok())
      throw InputError(fmt::format("{}: cannot be assembled: {}", file.string(), done.text));
  }

  void translate(const std::string& module, std::vector<std::string> words) {
    const fs::path output = module.empty() ? built_.directory : top_ / "patches" / module;
    make_directory(output);
    for (const std::string& word : words) {
      if (is_assembly(word)) assemble(word, output);
    }
    std::erase_if(words, is_assembly);
    if (std::ranges::none_of(words,
                             [](const std::string& word) { return word.ends_with(".java"); }))
      return;

    std::vector<std::string> options = {"-d",    output,    "-encoding",
                                        "UTF-8", "-nowarn", "-proc:none"};
    const auto joined = [](const std::vector<fs::path>& paths) {
      return fmt::format("{}",
                         fmt::join(std::vector<std::string>(paths.begin(), paths.end()), ":"));
    };
    if (module.empty()) {
      std::vector<fs::path> classes = jars_;
      classes.insert(classes.begin(), built_.directory);
      options.insert(options.end(), {"-cp", joined(classes), "-sourcepath", joined(roots_)});
    } else {
      std::vector<fs::path> sources;
      for (const fs::path& root : roots_) {
        if (is_present(root / module / "module-info.java"))
          throw Unsupported("it has modules of its own");
        if (is_present(root / module)) sources.push_back(root / module);
      }
      options.push_back(fmt::format("--patch-module={}={}", module, joined(sources)));
    }
    for (const auto& [patched, directory] : built_.patches) {
      if (patched != module)
        options.push_back(fmt::format("--patch-module={}={}", patched, directory.string()));
    }
    if (vm_.identity.release > 8 && module.empty())
      std::ranges::move(module_options(test_, true), std::back_inserter(options));
    if (test_.enables_preview)
      options.insert(options.end(), {"-source", std::to_string(vm_.identity.release)});
    options.insert(options.end(), words.begin(), words.end());
    builder_.compile_for(vm_.install.home, vm_.identity.release, test_.file, std::move(options));
    if (!module.empty()) built_.patches[module] = output;
  }

  CaseBuilder& builder_;
  const VmConfig& vm_;
  const Test& test_;
  fs::path top_;
  TestClasses built_;
  std::vector<fs::path> roots_;
  std::vector<fs::path> jars_;
};

}  // namespace

std::vector<std::string> module_options(const Test& test, bool is_for_javac) {
  std::vector<std::string> options;
  std::set<std::string> modules;
  for (const std::string& entry : test.modules) {
    const std::string package = entry.substr(0, entry.find(':'));
    const std::string access = entry.substr(package.size());
    modules.insert(package.substr(0, package.find('/')));
    if (package.find('/') == std::string::npos) continue;
    if (access != ":open") options.push_back(fmt::format("--add-exports={}=ALL-UNNAMED", package));
    if (!access.empty() && !is_for_javac)
      options.push_back(fmt::format("--add-opens={}=ALL-UNNAMED", package));
  }
  modules.erase("java.base");
  if (!modules.empty()) options.push_back(fmt::format("--add-modules={}", fmt::join(modules, ",")));
  if (test.enables_preview) options.emplace_back("--enable-preview");
  return options;
}

std::vector<Action> build_steps(const Test& test, const Action& action) {
  std::vector<Action> steps;
  std::set<std::string> built;
  for (const Action& one : std::span(test.description.actions.data(), &action + 1)) {
    if (one.kind == "main" || one.kind == "driver") {
      const std::string name = main_words_of(one, test.file).main_class;
      if (built.insert(name).second) steps.push_back({"build", {}, {name}, one.line});
    } else if (!is_judged(one)) {
      steps.push_back(one);
      if (one.kind == "clean") built.clear();
    }
  }
  return steps;
}

TestClasses build_classes(CaseBuilder& builder, const VmConfig& vm, const Test& test,
                          const std::vector<Action>& steps) {
  return TestBuild(builder, vm, test).run(steps);
}

}  // namespace deoptcheck::jtreg
