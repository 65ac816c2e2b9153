#include "fuzz/generate/library.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "fuzz/source/words.h"
#include "harness/host/formats/discovery.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace deoptcheck::fuzz {
namespace {

// In the order of UnitKind.
constexpr auto kUnitHeadings = std::to_array<std::string_view>(
    {"@program", "@statement", "@expression", "@literal", "@fold", "@support", "@wrap"});

using Bindings = std::vector<std::pair<std::string, std::string>>;

// A unit as its file has it.
struct Draft {
  UnitKind kind = UnitKind::kStatement;
  std::string type;
  Unit unit;
  Shape shape;
  bool in_member = false;
  std::vector<Bindings> variants = {{}};
};

std::string bound(std::string text, const Bindings& bindings) {
  for (const auto& [name, value] : bindings) {
    const std::string word = '$' + name;
    text = replace_word(text, word, value);
  }
  return text;
}

// "@with T,B = int,Integer long,Long" doubles the variants.
void add_parameters(Draft& draft, const std::vector<std::string>& words, const std::string& place) {
  if (words.size() < 4 || words[2] != "=") {
    throw InputError(place + ": expected @with NAME = VALUE...");
  }
  if (draft.variants.size() * (words.size() - 3) > Library::kMaxShapesOfUnit) {
    throw InputError(
        fmt::format("{}: the unit has more than {} forms", place, Library::kMaxShapesOfUnit));
  }
  const std::vector<std::string_view> names = split(words[1], ',');
  std::vector<Bindings> variants;
  for (size_t i = 3; i < words.size(); ++i) {
    const std::vector<std::string_view> values = split(words[i], ',');
    if (values.size() != names.size()) {
      throw InputError(fmt::format("{}: {} does not fit {}", place, words[i], words[1]));
    }
    for (Bindings variant : draft.variants) {
      for (size_t n = 0; n < names.size(); ++n) variant.emplace_back(names[n], values[n]);
      variants.push_back(std::move(variant));
    }
  }
  draft.variants = std::move(variants);
}

void add_directive(Draft& draft, const std::vector<std::string>& words, const std::string& place) {
  const std::string text = fmt::format("{}", fmt::join(words, " "));
  if (words[0] == "@with") {
    add_parameters(draft, words, place);
  } else if (words[0] == "@weight") {
    draft.unit.weight = words.size() == 2 ? small_number(words[1]) : -1;
    if (draft.unit.weight < 1 || draft.unit.weight > 1000) {
      throw InputError(place + ": expected a weight from 1 to 1000");
    }
  } else if (text == "@member") {
    draft.in_member = true;
  } else if (text == "@costly") {
    draft.unit.is_costly = true;
  } else if (text == "@needs loop") {
    draft.unit.needs_loop = true;
  } else if (text == "@needs handler") {
    draft.unit.needs_handler = true;
  } else if (text == "@needs hotspot") {
    draft.unit.needs_hotspot = true;
  } else if (text == "@needs c1") {
    draft.unit.needs_hotspot = draft.unit.needs_c1 = true;
  } else if (text.starts_with("@needs java")) {
    draft.unit.needs_java = words.size() == 3 && words[1] == "java" ? small_number(words[2]) : -1;
    if (draft.unit.needs_java < 1 || draft.unit.needs_java > 999) {
      throw InputError(place + ": expected @needs java and a release, such as 21");
    }
  } else {
    throw InputError(fmt::format("{}: unknown directive {}", place, text));
  }
}

std::vector<Draft> parse_drafts(std::string_view text, const std::string& file) {
  std::vector<Draft> drafts;
  int number = 0;
  for (const std::string_view raw : split(text, '\n')) {
    const std::string place = fmt::format("{}:{}", file, ++number);
    const std::string_view line = trim(raw);
    if (line.empty() || line.starts_with("//")) continue;
    const std::vector<std::string> words = words_of(line);
    const auto heading = std::ranges::find(kUnitHeadings, words[0]);
    if (heading != kUnitHeadings.end()) {
      Draft& draft = drafts.emplace_back();
      draft.kind = static_cast<UnitKind>(heading - kUnitHeadings.begin());
      draft.type = trim(line.substr(heading->size()));
      draft.unit.place = place;
      if (draft.type.empty() != (draft.kind <= UnitKind::kStatement)) {
        throw InputError(
            fmt::format("{}: {} takes {} type", place, *heading, draft.type.empty() ? "a" : "no"));
      }
    } else if (drafts.empty()) {
      throw InputError(
          fmt::format("{}: expected one of {}", place, fmt::join(kUnitHeadings, ", ")));
    } else if (Draft& draft = drafts.back(); line.starts_with('@')) {
      add_directive(draft, words, place);
    } else {
      (draft.in_member ? draft.shape.member : draft.shape.lines).emplace_back(line);
    }
  }
  return drafts;
}

}  // namespace

Library Library::read(const fs::path& directory) {
  Library library;
  for (const fs::path& file : files_below(directory, {".feature"})) {
    library.add(file.stem(), decode_text(read_file(file, kMaxFileBytes), file), file);
  }
  if (library.units(UnitKind::kProgram).empty()) {
    throw InputError(directory.string() + ": no *.feature file there has a @program");
  }
  return library;
}

void Library::add(const std::string& feature, std::string_view text, const std::string& file) {
  features_.push_back(feature);
  fingerprint_ = Hash().add(fingerprint_).add(feature).add(text).hex();
  for (Draft& draft : parse_drafts(text, file)) {
    if (draft.shape.lines.empty()) throw InputError(draft.unit.place + ": the unit has no text");
    draft.unit.feature = feature;
    std::map<std::string, Unit> by_type;
    for (const Bindings& variant : draft.variants) {
      Unit& unit = by_type.try_emplace(bound(draft.type, variant), draft.unit).first->second;
      Shape& shape = unit.shapes.emplace_back(draft.shape);
      for (std::string& line : shape.lines) line = bound(line, variant);
      for (std::string& line : shape.member) line = bound(line, variant);
    }
    for (auto& [type, unit] : by_type) units_[{draft.kind, type}].push_back(std::move(unit));
  }
}

const std::vector<Unit>& Library::units(UnitKind kind, const std::string& type) const {
  static const std::vector<Unit> none;
  const auto found = units_.find({kind, type});
  return found == units_.end() ? none : found->second;
}

std::vector<std::string> Library::support_names() const {
  std::vector<std::string> names;
  for (const auto& [key, units] : units_) {
    if (key.first == UnitKind::kSupport) names.push_back(key.second);
  }
  return names;
}

}  // namespace deoptcheck::fuzz
