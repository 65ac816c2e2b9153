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
  if (deopt.removed != Removed()) {
    json["removed"] = {{"allocations", deopt.removed.allocations}, {"locks", deopt.removed.locks}};
  }
  if (deopt.forced_by) json["forcedBy"] = name_of(deopt.forced_by);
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
  const Json removed = json.value("removed", Json::object());
  return {.method = json.at("method"),
          .bci = json.at("bci"),
          .from = required_kind<Tier>(json, "from"),
          .count = json.at("count"),
          .evidence = json.value("evidence", ""),
          .reason = json.value("reason", ""),
          .inlined_into = json.value("inlinedInto", ""),
          .source_file = json.value("source", ""),
          .line = json.value("line", 0),
          .is_caller = json.value("caller", false),
          .removed = {removed.value("allocations", 0), removed.value("locks", 0)},
          .forced_by = optional_kind<Forcing>(json, "forcedBy")};
}

Json misses_json(const std::map<SiteMiss, int>& misses) {
  Json json = Json::object();
  for (const auto& [miss, count] : misses) json[std::string(name_of(miss))] = count;
  return json;
}

std::map<SiteMiss, int> misses_from(const Json& json) {
  std::map<SiteMiss, int> misses;
  for (const auto& [name, count] : json.items()) {
    const std::optional<SiteMiss> miss = kind_named<SiteMiss>(name);
    if (!miss) throw InputError("unknown reason for an unproven site \"" + name + '"');
    misses[*miss] = count;
  }
  return misses;
}

Json coverage_json(const MethodCoverage& method) {
  Json json = {{"method", method.method},
               {"sites", method.sites},
               {"reached", method.reached},
               {"proven", method.proven},
               {"unproven", misses_json(method.unproven)}};
  if (method.unhooked > 0) json["unhooked"] = method.unhooked;
  return json;
}

MethodCoverage coverage_from(const Json& json) {
  return {json.at("method"),
          json.at("sites"),
          json.at("reached"),
          json.at("proven"),
          misses_from(json.at("unproven")),
          json.value("unhooked", 0)};
}

Json traps_json(const MethodTraps& method) {
  Json json = {{"method", method.method}, {"reasons", Json::object()}};
  for (const auto& [reason, count] : method.by_reason) {
    json["reasons"][reason] = {{"planted", count.planted}, {"taken", count.taken}};
  }
  if (!method.missed.empty()) json["missed"] = misses_json(method.missed);
  return json;
}

MethodTraps traps_from(const Json& json) {
  MethodTraps method{json.at("method"), {}, misses_from(json.value("missed", Json::object()))};
  for (const auto& [reason, count] : json.at("reasons").items()) {
    method.by_reason[reason] = {count.at("planted"), count.at("taken")};
  }
  return method;
}

const Json& list_of(const Json& json, const char* key) {
  static const Json none = Json::array();
  return json.contains(key) ? json[key] : none;
}

std::string text_of(const Json& json, const char* key) {
  return json.contains(key) ? json[key].dump() : "";
}

}  // namespace

RunResult result_from_json(const Json& json) {
  RunResult result(
      {{json.at("case"), json.value("check", ""), json.value("vm", ""), json.value("optionSet", ""),
        optional_kind<Tier>(json, "tier"), optional_kind<Trigger>(json, "trigger")},
       json.value("path", ""),
       json.value("repetition", 0)},
      required_kind<Verdict>(json, "verdict"), optional_kind<Reason>(json, "reason"));
  result.expected = text_of(json, "expected");
  result.actual = text_of(json, "actual");
  result.outcome_digest = json.value("outcomeDigest", "");
  if (json.contains("tracing")) {
    const Json& modes = json["tracing"];
    result.tracing = {modes.at("before"), modes.at("during"), modes.at("after")};
  }
  for (const Json& deopt : list_of(json, "deopts")) {
    result.deopts.push_back(deopt_from(deopt));
  }
  for (const Json& method : list_of(json, "coverage")) {
    result.coverage.push_back(coverage_from(method));
  }
  for (const Json& method : list_of(json, "traps")) result.traps.push_back(traps_from(method));
  result.methods = {json.value("methodsCompiled", int64_t{0}),
                    json.value("methodsProven", int64_t{0})};
  result.unproven_methods = json.value("unprovenMethods", std::vector<std::string>());
  if (json.contains("wrongAfter")) result.wrong_after = deopt_from(json["wrongAfter"]);
  result.vm_build = json.value("vmBuild", "");
  result.vm_options = json.value("vmOptions", std::vector<std::string>());
  result.profile_trouble = json.value("profileTrouble", "");
  result.other_call = json.value("otherCall", "");
  result.left_out = json.value("leftOut", std::vector<std::string>());
  result.one_pass = json.value("onePass", false);
  result.diagnosis = {json.value("symptom", ""), json.value("curedBy", ""),
                      json.value("atSafepoint", false), json.value("wrongValue", "")};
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
  json["verdict"] = name_of(result.verdict());
  if (result.reason()) json["reason"] = name_of(result.reason());
  if (!result.expected.empty()) json["expected"] = Json::parse(result.expected);
  if (!result.actual.empty()) json["actual"] = Json::parse(result.actual);
  if (!result.outcome_digest.empty()) json["outcomeDigest"] = result.outcome_digest;
  if (const auto& modes = result.tracing) {
    json["tracing"] = {
        {"before", modes->before}, {"during", modes->during}, {"after", modes->after}};
  }
  json["deopts"] = Json::array();
  for (const Deopt& deopt : result.deopts) json["deopts"].push_back(deopt_json(deopt));
  for (const MethodCoverage& method : result.coverage) {
    json["coverage"].push_back(coverage_json(method));
  }
  for (const MethodTraps& method : result.traps) json["traps"].push_back(traps_json(method));
  if (result.methods.compiled > 0) {
    json["methodsCompiled"] = result.methods.compiled;
    json["methodsProven"] = result.methods.proven;
  }
  if (!result.unproven_methods.empty()) json["unprovenMethods"] = result.unproven_methods;
  if (!result.profile_trouble.empty()) json["profileTrouble"] = result.profile_trouble;
  if (!result.other_call.empty()) json["otherCall"] = result.other_call;
  json["message"] = result.message;
  if (!result.place.empty()) json["place"] = result.place;
  if (result.wrong_after) json["wrongAfter"] = deopt_json(*result.wrong_after);
  if (!result.vm_build.empty()) json["vmBuild"] = result.vm_build;
  if (!result.vm_options.empty()) json["vmOptions"] = result.vm_options;
  if (!result.left_out.empty()) json["leftOut"] = result.left_out;
  if (result.one_pass) json["onePass"] = true;
  if (!result.diagnosis.symptom.empty()) json["symptom"] = result.diagnosis.symptom;
  if (!result.diagnosis.cured_by.empty()) json["curedBy"] = result.diagnosis.cured_by;
  if (result.diagnosis.at_safepoint) json["atSafepoint"] = true;
  if (!result.diagnosis.wrong_value.empty()) json["wrongValue"] = result.diagnosis.wrong_value;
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
