#include "harness/host/jtreg/vm_properties.h"

#include <fmt/format.h>

#include "harness/host/formats/folders.h"
#include "harness/host/formats/jtreg/suite.h"
#include "support/process.h"

namespace deoptcheck::jtreg {
namespace {

std::vector<std::string> sources_named(const std::vector<std::string>& names,
                                       const fs::path& root) {
  std::vector<std::string> files;
  for (std::string name : names) {
    const bool is_optional = name.starts_with('[');
    std::erase_if(name, [](char letter) { return letter == '[' || letter == ']'; });
    const fs::path path = root / name;
    if (is_optional && !is_present(path)) continue;
    const std::vector<fs::path> found =
        is_folder(path) ? files_below(path, {".java"}) : std::vector{path};
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

// The words for java with which it finds the suite's own classes, and then their names.
std::pair<std::vector<std::string>, std::vector<std::string>> build_definitions(
    CaseBuilder& builder, const VmConfig& vm, const fs::path& root, Properties& suite,
    const fs::path& work) {
  const std::string runtime = builder.layout().data("jtreg-runtime.jar");
  const std::vector<std::string> definitions =
      sources_named(suite["requires.extrapropdefns"], root);
  if (definitions.empty()) return {{"-cp", runtime}, {}};
  const auto compile = [&](const char* folder, std::vector<std::string> files) {
    make_directory(work / folder);
    if (files.empty()) return;
    const std::vector<std::string>& options = suite["requires.extrapropdefns.javacopts"];
    files.insert(files.begin(), options.begin(), options.end());
    files.insert(files.begin(),
                 {"-nowarn", "-proc:none", "-d", work / folder, "-cp", work / "boot"});
    builder.compile_for(vm.install.home, vm.identity.release, root / "TEST.ROOT", std::move(files));
  };
  compile("boot", sources_named(suite["requires.extrapropdefns.bootlibs"], root));
  std::vector<std::string> files = sources_named(suite["requires.extrapropdefns.libs"], root);
  files.insert(files.end(), definitions.begin(), definitions.end());
  compile("classes", files);

  std::vector<std::string> names;
  for (const fs::path& file : files_below(work / "classes", {".class"})) {
    const auto is_its_source = [&](const fs::path& source) { return source.stem() == file.stem(); };
    if (std::ranges::none_of(definitions, is_its_source)) continue;
    std::string& name =
        names.emplace_back(file.lexically_relative(work / "classes").replace_extension());
    std::ranges::replace(name, '/', '.');
  }
  std::vector<std::string> words = suite["requires.extrapropdefns.vmopts"];
  words.insert(words.end(), {"-Xbootclasspath/a:" + (work / "boot").string(), "-cp",
                             runtime + ':' + (work / "classes").string()});
  return {words, names};
}

}  // namespace

VmProperties::VmProperties(CaseBuilder& builder, const VmConfig& vm, const fs::path& root) {
  Properties suite = read_properties(root / "TEST.ROOT");
  const fs::path work = builder.new_directory();
  const auto [options, classes] = build_definitions(builder, vm, root, suite, work);
  std::vector<std::string> words = in_test_environment(work);
  words.push_back(vm.install.home / "bin/java");
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(), vm.options.begin(), vm.options.end());
  words.insert(words.end(), {"-Dtest.jdk=" + vm.install.home.string(),
                             "deoptcheck.jtreg.VmProperties", "found"});
  words.insert(words.end(), classes.begin(), classes.end());
  if (const CommandOutput done = run_command({words}); !done.status.ok()) {
    throw InputError(fmt::format("{}: the VM that was to give its properties {}\n{}",
                                 (root / "TEST.ROOT").string(), done.status.describe(),
                                 abbreviate(done.text, 2000)));
  }
  const std::string found = read_file(work / "found", 16 * kMiB);
  for (const std::string_view line : split(found, '\n')) {
    const size_t equals = line.find('=');
    values_.emplace(line.substr(0, equals), line.substr(equals + 1));
  }
  add_options(vm.options);
  const std::string version = values_["os.version"];
  values_.insert({{"os.family", "linux"},
                  {"os.simpleArch", simple_arch()},
                  {"os.simpleVersion", version.substr(0, version.find('.', version.find('.') + 1))},
                  {"jdk.version", values_["java.specification.version"]},
                  {"jdk.version.major", std::to_string(vm.identity.release)}});
  for (const char* name : {"vm.flavor", "vm.bits", "vm.gc", "vm.compMode", "test.thread.factory"})
    values_.emplace(name, "null");
  for (const std::string& name : suite["requires.properties"]) values_.emplace(name, "null");
}

// The last of several counts, and the suite's own word comes before them all.
void VmProperties::add_options(const std::vector<std::string>& options) {
  for (const std::string& option : std::vector(options.rbegin(), options.rend())) {
    if (option == "-Xint" || option == "-Xcomp" || option == "-Xmixed")
      values_.emplace("vm.compMode", option.substr(1));
    if (!option.starts_with("-XX:") || option.size() < 6) continue;
    const std::string flag = option.substr(4);
    if (flag.starts_with("+Use") && flag.ends_with("GC"))
      values_.emplace("vm.gc", flag.substr(4, flag.size() - 6));
    if (flag.starts_with('+') || flag.starts_with('-')) {
      values_.emplace("vm.opt." + flag.substr(1), flag.starts_with('+') ? "true" : "false");
    } else {
      values_.emplace("vm.opt." + flag.substr(0, flag.find('=')), flag.substr(flag.find('=') + 1));
    }
  }
}

std::optional<std::string> VmProperties::find(const std::string& name) const {
  if (const auto found = values_.find(name); found != values_.end()) return found->second;
  return name.starts_with("vm.opt.") ? std::optional<std::string>("null") : std::nullopt;
}

std::set<std::string> modules_of(const VmConfig& vm) {
  std::vector<std::string> words = in_test_environment("/");
  words.insert(words.end(), {vm.install.home / "bin/java", "--list-modules"});
  const CommandOutput listed = run_command({words});
  if (!listed.status.ok())
    throw InputError(
        fmt::format("java --list-modules {}: {}", listed.status.describe(), listed.text));
  std::set<std::string> names;
  for (const std::string_view line : split(listed.text, '\n'))
    names.emplace(line.substr(0, line.find_first_of("@ ")));
  return names;
}

std::vector<std::string> in_test_environment(const fs::path& directory) {
  std::vector<std::string> words = {"env", "-i", "-C", directory, "PATH=/bin:/usr/bin:/usr/sbin"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    for (const char* start : {"HOME=", "LANG=", "LC_ALL=", "LC_CTYPE=", "TZ=", "JTREG_"}) {
      if (std::string_view(*entry).starts_with(start)) words.emplace_back(*entry);
    }
  }
  return words;
}

}  // namespace deoptcheck::jtreg
