#include "results/model/result_json.h"

#include <nlohmann/json.hpp>

#include "support/error.h"

namespace deoptcheck {
namespace {

using Json = nlohmann::ordered_json;

Json deopt_json(const Deopt& deopt) {
  Json json = {{"method", deopt.method},
               {"bci", deopt.bci},
               {"from", name_of(deopt.from)},
               {"count", deopt.count},
               {"evidence", deopt.evidence}};
  if (!deopt.reason.empty()) json["reason"] = deopt.reason;
  if (!deopt.inlined_into.empty()) json["inlinedInto"] = deopt.inlined_into;
  if (!deopt.source_file.empty()) json["source"] = deopt.source_file;
  if (deopt.line != 0) json["line"] = deopt.line;
  if (deopt.is_caller) json["caller"] = true;
  return json;
}

template <typename Kind>
std::optional<Kind> optional_kind(const Json& json, const char* key) {
  const std::string name = json.value(key, "");
  const std::optional<Kind> kind = kind_named<Kind>(name);
  if (!kind && !name.empty()) throw InputError("unknown " + std::string(key) + " \"" + name + '"');
  return kind;
}

template <typename Kind>
Kind required_kind(const Json& json, const char* key) {
  const std::optional<Kind> kind = optional_kind<Kind>(json, key);
  if (!kind) throw InputError("no \"" + std::string(key) + '"');
  return *kind;
}

Deopt deopt_from(const Json& json) {
  return {.method = json.at("method"),
          .bci = json.at("bci"),
          .from = required_kind<Tier>(json, "from"),
          .count = json.at("count"),
          .evidence = json.value("evidence", ""),
          .reason = json.value("reason", ""),
          .inlined_into = json.value("inlinedInto", ""),
          .source_file = json.value("source", ""),
          .line = json.value("line", 0),
          .is_caller = json.value("caller", false)};
}

std::string text_of(const Json& json, const char* key) {
  return json.contains(key) ? json[key].dump() : "";
}

}  // namespace

RunResult result_from_json(const Json& json) {
  RunResult result;
  result.case_name = json.at("case");
  result.case_path = json.value("path", "");
  result.check = json.value("check", "");
  result.vm = json.value("vm", "");
  result.option_set = json.value("optionSet", "");
  result.tier = optional_kind<Tier>(json, "tier");
  result.trigger = optional_kind<Trigger>(json, "trigger");
  result.repetition = json.value("repetition", 0);
  result.verdict = required_kind<Verdict>(json, "verdict");
  result.expected = text_of(json, "expected");
  result.actual = text_of(json, "actual");
  if (json.contains("tracing")) {
    const Json& modes = json["tracing"];
    result.tracing = {modes.at("before"), modes.at("during"), modes.at("after")};
  }
  for (const Json& deopt : json.value("deopts", Json::array())) {
    result.deopts.push_back(deopt_from(deopt));
  }
  for (const Json& method : json.value("coverage", Json::array())) {
    result.coverage.push_back({method.at("method"), method.at("sites"), method.at("reached"),
                               method.at("proven"), method.at("unproven")});
  }
  result.message = json.value("message", "");
  result.place = json.value("place", "");
  if (json.contains("repeatedAlone")) result.repeated_alone = json["repeatedAlone"].get<bool>();
  result.artifacts = json.value("artifacts", std::vector<std::string>());
  result.reproduce = json.value("reproduce", "");
  if (json.contains("knownFailure")) {
    result.known_failure = {json["knownFailure"].at("entry"), json["knownFailure"].at("reason")};
  }
  result.seconds = json.value("seconds", 0.0);
  return result;
}

std::string to_json_text(const RunResult& result) {
  Json json = {{"case", result.case_name}, {"check", result.check}, {"vm", result.vm}};
  if (!result.option_set.empty()) json["optionSet"] = result.option_set;
  json["tier"] = name_of(result.tier);
  json["trigger"] = name_of(result.trigger);
  if (result.repetition != 0) json["repetition"] = result.repetition;
  json["verdict"] = name_of(result.verdict);
  if (!result.expected.empty()) json["expected"] = Json::parse(result.expected);
  if (!result.actual.empty()) json["actual"] = Json::parse(result.actual);
  if (const auto& modes = result.tracing) {
    json["tracing"] = {
        {"before", modes->before}, {"during", modes->during}, {"after", modes->after}};
  }
  json["deopts"] = Json::array();
  for (const Deopt& deopt : result.deopts) json["deopts"].push_back(deopt_json(deopt));
  for (const MethodCoverage& method : result.coverage) {
    json["coverage"].push_back({{"method", method.method},
                                {"sites", method.sites},
                                {"reached", method.reached},
                                {"proven", method.proven},
                                {"unproven", method.unproven}});
  }
  json["message"] = result.message;
  if (!result.place.empty()) json["place"] = result.place;
  if (result.repeated_alone) json["repeatedAlone"] = *result.repeated_alone;
  if (!result.artifacts.empty()) json["artifacts"] = result.artifacts;
  if (const auto& known = result.known_failure) {
    json["knownFailure"] = {{"entry", known->entry}, {"reason", known->reason}};
  }
  json["reproduce"] = result.reproduce;
  json["path"] = result.case_path;
  json["seconds"] = result.seconds;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

RunResult result_from_json_text(std::string_view text) {
  try {
    return result_from_json(Json::parse(text));
  } catch (const Json::exception& error) {
    throw InputError(error.what());
  }
}

}  // namespace deoptcheck
