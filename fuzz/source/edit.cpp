#include "fuzz/source/edit.h"

#include <algorithm>
#include <tuple>

namespace deoptcheck::fuzz {
namespace {

void widen_to_whole_lines(Edit& edit, const std::string& source) {
  const size_t before =
      edit.start == 0 ? std::string::npos : source.find_last_not_of(" \t", edit.start - 1);
  const size_t after = source.find_first_not_of(" \t", edit.end);
  const bool starts_line = before == std::string::npos || source[before] == '\n';
  if (!starts_line || after == std::string::npos || source[after] != '\n') return;
  edit.start = before + 1;
  edit.end = after + 1;
}

}  // namespace

CaseFiles edited(CaseFiles files, Change change) {
  for (Edit& edit : change) {
    if (edit.text.empty()) widen_to_whole_lines(edit, files.sources.at(edit.file));
  }
  std::ranges::stable_sort(change, [](const Edit& a, const Edit& b) {
    return std::tie(a.start, b.end) < std::tie(b.start, a.end);
  });
  for (auto& [name, source] : files.sources) {
    std::string text;
    size_t done = 0;
    for (const Edit& edit : change) {
      if (edit.file != name || edit.start < done) continue;
      text.append(source, done, edit.start - done).append(edit.text);
      done = edit.end;
    }
    source = text.append(source, done);
  }
  std::erase_if(files.sources, [](const auto& source) {
    return source.second.find_first_not_of(" \t\n") == std::string::npos;
  });
  return files;
}

}  // namespace deoptcheck::fuzz
