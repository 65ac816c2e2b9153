#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "results/model/result.h"

namespace deoptcheck {

// One element of "results" in the JSON report, on one line.
std::string to_json_text(const RunResult& result);

// Throws InputError, which gives the cause but not the place.
RunResult result_from_json_text(std::string_view text);

// Throws InputError, or the JSON library's own exceptions.
RunResult result_from_json(const nlohmann::ordered_json& json);

}  // namespace deoptcheck
