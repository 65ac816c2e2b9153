#pragma once

#include <string>
#include <vector>

#include "fuzz/source/outline.h"

namespace deoptcheck::fuzz {

struct Edit {
  std::string file;
  size_t start = 0;
  size_t end = 0;
  std::string text;
};

// Edits that only make sense together.
using Change = std::vector<Edit>;

inline Edit replacement(const Node& node, std::string text = "") {
  return {node.file, node.start, node.end, std::move(text)};
}

// Of edits that overlap, the one that starts first and then the longest is made. A line that a
// removal leaves blank goes too.
CaseFiles edited(CaseFiles files, Change change);

}  // namespace deoptcheck::fuzz
