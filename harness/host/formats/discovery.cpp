#include "harness/host/formats/discovery.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/error.h"

namespace deoptcheck {
namespace {

std::vector<fs::path> visible_entries(const fs::path& directory) {
  std::vector<fs::path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

void collect_files(const fs::path& directory, std::set<fs::path>& seen,
                   std::vector<fs::path>& files) {
  if (!seen.insert(fs::canonical(directory)).second) return;
  for (const fs::path& entry : visible_entries(directory)) {
    fs::is_directory(entry) ? collect_files(entry, seen, files) : files.push_back(entry);
  }
}

// A directory with src/ alone counts too, so that a misnamed case.json is an error and not a gap.
bool is_case_directory(const fs::path& directory) {
  return fs::exists(fs::symlink_status(directory / "case.json")) ||
         fs::is_directory(directory / "src") ||
         (fs::exists(directory / "info.txt") && (fs::exists(directory / "expected-stdout.txt") ||
                                                 fs::exists(directory / "expected.txt")));
}

bool is_loose_program(const fs::path& file) {
  return file.extension() == ".java" &&
         read_file(file, 64 * kMiB).find("void main") != std::string::npos;
}

class CaseSearch {
 public:
  std::vector<CaseLocation> found;

  void add_given(fs::path path) {
    if (path.filename() == "case.json") path = path.has_parent_path() ? path.parent_path() : ".";
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error) return add_problem(path.string(), path, error.message());

    const size_t met_before = met_;
    if (fs::is_directory(real)) {
      search(path, "", real.filename().string());
    } else if (const fs::path type = path.extension();
               type == ".java" || type == ".class" || type == ".jar") {
      add(path.stem().string(), path);
    }
    if (met_ == met_before) {
      add_problem(path.string(), path,
                  "no case is there: expected case.json, src/Main.java, or a .java, .class or "
                  ".jar file with a main");
    }
  }

 private:
  void search(const fs::path& path, const fs::path& below, const std::string& name) {
    try {
      if (!fs::is_directory(path)) {
        if (is_loose_program(path)) add(fs::path(name).replace_extension().string(), path);
      } else if (is_case_directory(path)) {
        add(name, path);
      } else if (seen_.insert(fs::canonical(path)).second) {
        for (const fs::path& entry : visible_entries(path)) {
          search(entry, below / entry.filename(), (below / entry.filename()).string());
        }
      } else {
        ++met_;
      }
    } catch (const fs::filesystem_error& error) {
      add_problem(name, path, error.code().message());
    } catch (const InputError& error) {
      ++met_;
      found.push_back({name, path, error.what()});
    }
  }

  void add(const std::string& name, const fs::path& path) {
    ++met_;
    if (seen_.insert(fs::canonical(path)).second) found.push_back({name, path});
  }

  void add_problem(const std::string& name, const fs::path& path, std::string_view cause) {
    ++met_;
    found.push_back({name, path, fmt::format("{}: {}", path.string(), cause)});
  }

  std::set<fs::path> seen_;
  size_t met_ = 0;
};

}  // namespace

std::vector<CaseLocation> find_cases(const std::vector<fs::path>& paths) {
  CaseSearch search;
  for (const fs::path& path : paths) search.add_given(path);
  std::map<std::string, int> uses;
  for (const CaseLocation& location : search.found) ++uses[location.name];
  for (CaseLocation& location : search.found) {
    if (uses[location.name] > 1) location.name = location.path.string();
  }
  return std::move(search.found);
}

std::vector<CaseLocation> find_builtin_cases(const fs::path& root) {
  std::vector<CaseLocation> all = find_cases({fs::weakly_canonical(root)});
  std::erase_if(all, [](const CaseLocation& one) { return one.name.starts_with("open-bugs/"); });
  return all;
}

std::vector<fs::path> files_below(const fs::path& directory,
                                  std::initializer_list<std::string_view> extensions) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  if (fs::is_directory(directory)) collect_files(directory, seen, files);
  std::erase_if(files, [&](const fs::path& file) {
    return extensions.size() > 0 &&
           std::ranges::find(extensions, file.extension().string()) == extensions.end();
  });
  return files;
}

}  // namespace deoptcheck
