#pragma once

// The keywords of default_build and default_run, as members of a struct.

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>
#include <variant>

#include "harness/host/art_tests/script_error.h"
#include "support/error.h"
#include "support/files.h"

namespace deoptcheck::run_test {

template <typename Options>
struct Keyword {
  const char* name;
  std::variant<bool Options::*, int Options::*, std::string Options::*,
               std::vector<std::string> Options::*>
      member;
  bool is_negated = false;
};

template <typename Options>
nlohmann::json keywords_of(const Options& options, std::span<const Keyword<Options>> table) {
  nlohmann::json values;
  for (const Keyword<Options>& keyword : table) {
    nlohmann::json& value = values[keyword.name];
    std::visit([&](auto member) { value = options.*member; }, keyword.member);
    if (keyword.is_negated) value = !value.get<bool>();
  }
  return values;
}

// Throws UnsupportedTest for a keyword that the table lacks, and InputError for a wrong type.
template <typename Options>
void take_keywords(const nlohmann::json& values, std::span<const Keyword<Options>> table,
                   const fs::path& script, Options& options) {
  const nlohmann::json usual = keywords_of(options, table);
  for (const auto& entry : values.items()) {
    const nlohmann::json& value = entry.value();
    const auto keyword = std::ranges::find_if(
        table, [&](const Keyword<Options>& known) { return entry.key() == known.name; });
    if (keyword == table.end()) {
      throw UnsupportedTest(fmt::format("its {} asks for {}, which is not supported",
                                        script.filename().string(), entry.key()));
    }
    const nlohmann::json& model = usual.at(entry.key());
    const bool fits = model.is_number() ? value.is_number_integer() : value.type() == model.type();
    const auto is_text = [](const nlohmann::json& element) { return element.is_string(); };
    if (!fits || (value.is_array() && !std::all_of(value.begin(), value.end(), is_text))) {
      throw InputError(fmt::format("{}: {} takes a value like {}, and not {}", script.string(),
                                   entry.key(), model.is_array() ? R"(["text"])" : model.dump(),
                                   value.dump()));
    }
    const nlohmann::json meant = keyword->is_negated ? nlohmann::json(!value.get<bool>()) : value;
    std::visit([&](auto member) { meant.get_to(options.*member); }, keyword->member);
  }
}

}  // namespace deoptcheck::run_test
