#pragma once

#include <string>
#include <string_view>

#include "results/model/report.h"
#include "support/files.h"

namespace deoptcheck {

// Fits in a comment on a pull request, which GitHub limits to 65,536 characters.
constexpr size_t kMaxMarkdownBytes = 60'000;

void write_markdown_report(const Report& report, const fs::path& path);

// A fenced block that nothing in the text can end.
std::string markdown_block(std::string_view text);

}  // namespace deoptcheck
