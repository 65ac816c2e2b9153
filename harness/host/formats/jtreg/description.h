#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace deoptcheck::jtreg {

// One @run, or a tag that stands for one, such as @build.
struct Action {
  std::string kind;                            // as in main
  std::map<std::string, std::string> options;  // as in /othervm and /timeout=300
  std::vector<std::string> words;
  int line = 0;

  bool operator==(const Action&) const = default;
};

// What one comment that begins with @test says.
struct Description {
  std::string id;  // empty if the file has only this one
  int line = 0;
  std::vector<std::string> libraries = {};
  std::optional<std::vector<std::string>> modules = {};
  std::vector<std::string> requirements = {};
  std::optional<bool> enables_preview = {};
  std::vector<Action> actions = {};

  bool operator==(const Description&) const = default;
};

constexpr size_t kMaxTestBytes = 64 * kMiB;

// Of a .java or .sh file, without reading its tags.
bool has_description(std::string_view source, const fs::path& file);

// Throws InputError, which names the file and the line.
std::vector<Description> read_descriptions(std::string_view source, const fs::path& file);

}  // namespace deoptcheck::jtreg
