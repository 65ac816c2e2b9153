#include "results/formats/case_sources.h"

#include <algorithm>

#include "support/error.h"

namespace deoptcheck {
namespace {

constexpr size_t kMaxShownSourceBytes = 2 * kMiB;

// javac does not need a file to be in its package's directory.
fs::path find_case_source(const fs::path& case_path, const fs::path& source) {
  if (!fs::is_directory(case_path))
    return case_path.filename() == source.filename() ? case_path : "";
  std::vector<fs::path> namesakes;
  for (const fs::path& file : fs::recursive_directory_iterator(case_path / "src")) {
    if (file.lexically_relative(case_path / "src") == source) return file;
    if (file.filename() == source.filename()) namesakes.push_back(file);
  }
  return namesakes.size() == 1 ? namesakes.front() : "";
}

}  // namespace

std::string source_path_of(const Deopt& deopt) {
  std::string holder = deopt.method.substr(0, deopt.method.find('('));
  holder = holder.substr(0, holder.rfind('.'));
  std::ranges::replace(holder, '.', '/');
  return holder.substr(0, holder.rfind('/') + 1) + deopt.source_file;
}

std::vector<std::string> read_case_source(const fs::path& case_path, const std::string& source) {
  // The names may come from a saved file, which must not pull just any file into a page.
  if (!source.ends_with(".java") && !source.ends_with(".j")) return {};
  try {
    const fs::path file = find_case_source(case_path, source);
    if (!fs::is_regular_file(file)) return {};
    const std::string text = decode_text(read_file(file, kMaxShownSourceBytes), file);
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) {
      lines.emplace_back(line.substr(0, line.find_last_not_of('\r') + 1));
    }
    return lines;
  } catch (const std::runtime_error&) {
    return {};
  }
}

}  // namespace deoptcheck
