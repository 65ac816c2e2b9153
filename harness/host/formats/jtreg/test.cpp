#include "harness/host/formats/jtreg/test.h"

#include <fmt/format.h>

#include "harness/host/formats/case.h"
#include "harness/host/formats/folders.h"
#include "harness/host/formats/jtreg/main_words.h"
#include "support/error.h"

namespace deoptcheck::jtreg {
namespace {

fs::path find_library(const Test& test, const std::string& name, const Properties& suite) {
  std::vector<fs::path> bases = {name.starts_with('/') ? test.root : test.file.parent_path()};
  if (const auto roots = suite.find("external.lib.roots");
      roots != suite.end() && name.starts_with('/'))
    bases.insert(bases.end(), roots->second.begin(), roots->second.end());
  for (const fs::path& base : bases) {
    const fs::path library = base / fs::path(name).relative_path();
    if (is_present(library)) return fs::canonical(library);
  }
  throw InputError(fmt::format("{}:{}: there is no @library {}", test.file.string(),
                               test.description.line, name));
}

bool lies_in_one_of(const fs::path& file, const std::vector<std::string>& directories) {
  return std::ranges::any_of(directories, [&](const std::string& directory) {
    return file.string().starts_with((fs::path(directory) / "").string());
  });
}

}  // namespace

bool is_test_file(const fs::path& path) {
  const bool has_comments = path.extension() == ".java" || path.extension() == ".sh";
  return has_comments && fs::is_regular_file(path) &&
         has_description(read_file(path, kMaxTestBytes), path);
}

void read_test_file(Case& read, bool for_art) {
  if (for_art) {
    read.unsupported = "it is a jtreg test, which is for a JDK";
    return;
  }
  const fs::path file = fs::canonical(fs::absolute(read.path).parent_path()) / read.path.filename();
  const fs::path found_root = find_root(file.parent_path());
  const fs::path root = found_root.empty() ? file.parent_path() : found_root;
  Properties suite = properties_for(root, file.parent_path());
  for (Description& description : read_descriptions(read_file(file, kMaxTestBytes), read.path)) {
    Test test{file, root, std::move(description)};
    for (const std::string& name : test.description.libraries)
      test.libraries.push_back(find_library(test, name, suite));
    test.modules = test.description.modules.value_or(suite["modules"]);
    test.enables_preview = test.description.enables_preview.value_or(
        suite["enablepreview"] == std::vector<std::string>{"true"});
    test.is_for_framework =
        lies_in_one_of(file, suite["testng.dirs"]) || lies_in_one_of(file, suite["junit.dirs"]);
    for (const Action& action : test.description.actions) {
      if (action.kind == "main" || action.kind == "driver") main_words_of(action, read.path);
    }
    read.jtreg_tests.push_back(std::make_shared<const Test>(std::move(test)));
  }
}

bool is_helper_file(const fs::path& path) {
  if (is_test_file(path)) return false;
  if (!find_root(path.parent_path()).empty()) return true;
  const bool may_be_program = path.extension() != ".java" ||
                              read_file(path, kMaxTestBytes).find("main") != std::string::npos;
  return !may_be_program &&
         std::ranges::any_of(visible_entries(fs::absolute(path).parent_path()), is_test_file);
}

bool is_judged(const Action& action) {
  if (action.kind == "driver" || action.kind == "main")
    return !main_words_of(action, {}).main_class.ends_with("FileInstaller");
  if (action.kind == "compile")
    return action.options.contains("fail") || action.options.contains("ref");
  return action.kind != "build" && action.kind != "clean";
}

std::string check_name(const Test& test, const Action& action) {
  const auto plain_name = [](const Action& one) {
    if (one.kind != "main" && one.kind != "driver") return one.kind;
    const std::string name = main_words_of(one, {}).main_class;
    return one.kind + ' ' + name.substr(name.rfind('.') + 1);
  };
  const std::string name = plain_name(action);
  const auto earlier =
      std::count_if(test.description.actions.data(), &action,
                    [&](const Action& other) { return plain_name(other) == name; });
  const std::string& id = test.description.id;
  return (id.empty() ? "" : id + ": ") + name +
         (earlier > 0 ? fmt::format(" #{}", earlier + 1) : "");
}

}  // namespace deoptcheck::jtreg
