#include "harness/host/formats/discovery.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/host/formats/case_format.h"
#include "harness/host/formats/case_reader.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

bool is_compiled_file(const fs::path& path) {
  return (path.extension() == ".class" || path.extension() == ".jar") && !fs::is_directory(path);
}

// Unless it is named, a class file is a program only if it has a main and is not just what javac
// left beside the source.
bool is_mere_class_file(const fs::path& path) {
  constexpr std::string_view kMainConstant("\1\0\4main", 7);
  return path.extension() == ".class" &&
         (has_entry(fs::path(path).replace_extension(".java")) ||
          read_file(path, 64 * kMiB).find(kMainConstant) == std::string::npos);
}

// What the cases that are directories have on their class paths.
std::set<fs::path> libraries_of(const std::vector<CaseLocation>& cases) {
  std::set<fs::path> libraries;
  for (const CaseLocation& location : cases) {
    try {
      if (!is_folder(location.path)) continue;
      for (const fs::path& entry : read_case(location).class_path) {
        libraries.insert(fs::weakly_canonical(entry));
      }
    } catch (const InputError&) {
      // The case is an error among the results.
    }
  }
  return libraries;
}

bool is_at_or_below(const fs::path& path, const std::set<fs::path>& places) {
  for (fs::path step = fs::weakly_canonical(path); step.has_relative_path();
       step = step.parent_path()) {
    if (places.contains(step)) return true;
  }
  return false;
}

class CaseSearch {
 public:
  void add_given(const fs::path& given) {
    // This is the way to name a case without those that are nested in it.
    const bool is_exact = given.filename() == "case.json";
    const fs::path path = !is_exact ? given : given.has_parent_path() ? given.parent_path() : ".";
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error) return add_problem(path.string(), path, error.message());

    named_.insert(real);
    const size_t met_before = met_;
    guarded(path.string(), path, [&] {
      if (!is_folder(path)) {
        if (format_of(path) != nullptr) add(path.stem().string(), path);
      } else if (!is_exact) {
        search_folder(path, "", real.filename().string(), /*is_in_case=*/false);
      } else if (has_entry(given)) {
        add(real.filename().string(), path);
      }
    });
    if (met_ == met_before) {
      add_problem(given.string(), given, "no case is there: expected " + signs_of_cases());
    }
  }

  std::vector<CaseLocation> take() {
    const auto may_be_library = [&](const CaseLocation& one) {
      return one.problem.empty() && is_compiled_file(one.path) &&
             !named_.contains(fs::weakly_canonical(one.path));
    };
    if (std::ranges::any_of(found_, may_be_library)) {
      const std::set<fs::path> libraries = libraries_of(found_);
      std::erase_if(found_, [&](const CaseLocation& one) {
        return may_be_library(one) && is_at_or_below(one.path, libraries);
      });
    }
    return std::move(found_);
  }

 private:
  // `prefix` starts the names of what is below. Within a case, files and stray src/ folders are
  // that case's data, and links are not followed beyond a case that they name.
  void search_folder(const fs::path& folder, const fs::path& prefix, const std::string& name,
                     bool is_in_case) {
    // A jtreg suite has no cases but its tests, whatever its folders are called.
    const bool is_in_suite =
        !is_in_case && !has_entry(folder / "case.json") && !jtreg::find_root(folder).empty();
    const bool is_case = !is_in_suite && format_of(folder) != nullptr;
    // With src/ alone it is an error when it is read, so that a misnamed case.json leaves no gap.
    const bool has_sources = !is_in_suite && has_entry(folder / "src");
    if (is_case || (has_sources && !is_in_case)) add(name, folder);
    if (is_in_case && !is_case && fs::is_symlink(folder)) return;
    if (!searched_.emplace(fs::canonical(folder), is_in_case && !is_case).second) {
      ++met_;
      return;
    }
    for (const fs::path& entry : visible_entries(folder)) {
      if (entry.filename() == "src" && has_sources) continue;
      const fs::path below = prefix / entry.filename();
      guarded(below.string(), entry, [&] {
        if (is_folder(entry)) {
          search_folder(entry, below, below.string(), is_case || is_in_case);
        } else if (is_case ? !is_compiled_file(entry) : !is_in_case) {
          if (format_of(entry) == nullptr || is_mere_class_file(entry) ||
              jtreg::is_helper_file(entry))
            return;
          add(fs::path(below).replace_extension().string(), entry);
        }
      });
    }
  }

  template <typename Search>
  void guarded(const std::string& name, const fs::path& path, const Search& search) {
    try {
      search();
    } catch (const fs::filesystem_error& error) {
      add_problem(name, path, error.code().message());
    } catch (const InputError& error) {
      ++met_;
      found_.push_back({name, path, error.what()});
    }
  }

  void add(const std::string& name, const fs::path& path) {
    ++met_;
    if (added_.insert(fs::canonical(path)).second) found_.push_back({name, path});
  }

  void add_problem(const std::string& name, const fs::path& path, std::string_view cause) {
    ++met_;
    found_.push_back({name, path, fmt::format("{}: {}", path.string(), cause)});
  }

  std::vector<CaseLocation> found_;
  std::set<fs::path> named_;
  std::set<fs::path> added_;
  std::set<std::pair<fs::path, bool>> searched_;  // and whether only as a case's data
  size_t met_ = 0;
};

}  // namespace

std::vector<CaseLocation> find_cases(const std::vector<fs::path>& paths) {
  CaseSearch search;
  for (const fs::path& path : paths) search.add_given(path);
  std::vector<CaseLocation> found = search.take();
  std::map<std::string, int> uses;
  for (const CaseLocation& location : found) ++uses[location.name];
  for (CaseLocation& location : found) {
    if (uses[location.name] > 1) location.name = location.path.string();
  }
  return found;
}

std::vector<CaseLocation> find_builtin_cases(const fs::path& root) {
  std::vector<CaseLocation> all = find_cases({fs::weakly_canonical(root)});
  std::erase_if(all, [](const CaseLocation& one) { return one.name.starts_with("open-bugs/"); });
  return all;
}

}  // namespace deoptcheck
