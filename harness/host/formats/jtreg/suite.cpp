#include "harness/host/formats/jtreg/suite.h"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <sstream>

#include "harness/host/formats/folders.h"
#include "support/text.h"

namespace deoptcheck::jtreg {
namespace {

constexpr size_t kMaxSuiteFileBytes = 16 * kMiB;

std::vector<std::string> words_in(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string text_of_suite_file(const fs::path& file) {
  std::string text = decode_text(read_file(file, kMaxSuiteFileBytes), file);
  // For jtreg, a carriage return alone ends a line too.
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

bool is_this_platform(std::string_view platform) {
  const std::string name = lowercase(platform);
  const std::string system = name.substr(0, name.find('-'));
  const std::string arch = name.substr(std::min(system.size() + 1, name.size()));
  const bool is_other_name = simple_arch() == "x64" && (arch == "amd64" || arch == "x86_64");
  return (system == "generic" || system == "linux") &&
         (arch == "all" || arch == simple_arch() || is_other_name);
}

}  // namespace

fs::path find_root(const fs::path& path) {
  for (fs::path step = fs::weakly_canonical(fs::absolute(path)); step.has_relative_path();
       step = step.parent_path()) {
    if (is_present(step / "TEST.ROOT")) return step;
  }
  return {};
}

Properties parse_properties(std::string_view text) {
  Properties all;
  std::string line;
  for (std::string_view part : split(text, '\n')) {
    part = trim(part);
    if (line.empty() && (part.starts_with('#') || part.starts_with('!'))) continue;
    line += part;
    if (line.ends_with('\\')) {
      line.pop_back();
      continue;
    }
    const std::string key = line.substr(0, line.find_first_of("=: \t"));
    std::string_view value = trim(std::string_view(line).substr(key.size()));
    if (value.starts_with('=') || value.starts_with(':')) value.remove_prefix(1);
    if (!key.empty()) all[lowercase(key)] = words_in(value);
    line.clear();
  }
  return all;
}

Properties read_properties(const fs::path& file) {
  return has_entry(file) ? parse_properties(text_of_suite_file(file) + '\n') : Properties();
}

Properties properties_for(const fs::path& root, const fs::path& directory) {
  Properties all;
  const auto add = [&](const fs::path& file) {
    for (auto& [key, words] : read_properties(file)) {
      const bool holds_paths = key.ends_with(".dirs") || key == "external.lib.roots";
      for (std::string& word : words) {
        if (holds_paths && !word.starts_with('/'))
          word = fs::weakly_canonical(file.parent_path() / word);
        else if (holds_paths && key != "external.lib.roots")
          word = root / word.substr(1);
      }
      all[key] = std::move(words);
    }
  };
  add(root / "TEST.ROOT");
  fs::path step = root;
  for (const fs::path& name : directory.lexically_relative(root))
    add((step /= name) / "TEST.properties");
  return all;
}

void add_problems(const fs::path& file, ProblemList& list) {
  const std::string text = text_of_suite_file(file);
  for (int line = 1; const std::string_view entry : split(text, '\n')) {
    std::vector<std::string> words = words_in(entry);
    if (!words.empty() && !words.front().starts_with('#')) {
      const bool has_bugs =
          words.size() > 1 && words[1].find_first_of("0123456789") != std::string::npos &&
          (words.size() > 2 || std::isdigit(static_cast<unsigned char>(words[1][0])) != 0);
      if (!has_bugs) words.insert(words.begin() + 1, "");
      list.emplace(words.front(),
                   Problem{words.size() > 2 ? words[2] : "generic-all",
                           fmt::format("{}:{} lists it{}{}", file.filename().string(), line,
                                       has_bugs ? ": " : "", words[1])});
    }
    ++line;
  }
}

std::string problem_of(const ProblemList& list, const std::string& test, const std::string& id) {
  const std::string with_id = test + '#' + id;
  for (const std::string& name : {test, with_id}) {
    for (auto [entry, end] = list.equal_range(name); entry != end; ++entry) {
      if (std::ranges::any_of(split(entry->second.platforms, ','), is_this_platform))
        return entry->second.account;
    }
  }
  return "";
}

std::string simple_arch() {
  utsname system{};
  ::uname(&system);
  const std::string machine = system.machine;
  return machine == "x86_64" ? "x64" : machine;
}

}  // namespace deoptcheck::jtreg
