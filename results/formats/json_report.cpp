#include "results/formats/json_report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "results/model/failure_axes.h"
#include "results/model/notes.h"

namespace deoptcheck {
namespace {

nlohmann::ordered_json settings_json(const GateSettings& settings) {
  nlohmann::ordered_json sets = nlohmann::ordered_json::object();
  for (const auto& [name, options] : settings.option_sets) sets[name] = options;
  return {{"vmOptions", settings.vm_options},     {"optionSets", sets},
          {"compileWith", settings.compile_with}, {"timeout", settings.timeout_seconds},
          {"budget", settings.site_budget},       {"sweepGroup", settings.sweep_group},
          {"firings", settings.firings},          {"environment", settings.environment}};
}

nlohmann::ordered_json head_of(const Report& report) {
  using Json = nlohmann::ordered_json;
  Json head = {{"format", kResultsFormat},
               {"seed", report.seed},
               {"complete", report.complete},
               {"allowUnproven", report.allow_unproven},
               {"shard", {{"index", report.shard.index}, {"count", report.shard.count}}},
               {"plan", report.plan},
               {"plannedRuns", report.planned_runs},
               {"casesDigest", report.cases},
               {"knownFailuresDigest", report.known_failures},
               {"rerun", report.is_rerun},
               {"selection", report.selection},
               {"interrupted", report.interrupted},
               {"settings", settings_json(report.settings)},
               {"vms", Json::array()}};
  for (const VmDescription& vm : report.vms) {
    head["vms"].push_back(
        {{"id", vm.id}, {"home", vm.home}, {"version", vm.version}, {"build", vm.build}});
  }
  Json& summary = head["summary"];
  for (const std::string_view name : kNames<Verdict>) {
    summary[std::string(name)] = report.summary.count(*kind_named<Verdict>(name));
  }
  summary["knownFailures"] = report.summary.known_failures();
  summary["provenDeopts"] = report.summary.proven_deopts();
  summary["partlyCompared"] = report.summary.partly_compared();
  summary["sites"] = report.summary.sites().all;
  summary["sitesUnhooked"] = report.summary.sites().unhooked;
  summary["sitesReached"] = report.summary.sites().reached;
  summary["sitesProven"] = report.summary.sites().proven;
  summary["trapsPlanted"] = report.summary.traps().all.planted;
  summary["trapsTaken"] = report.summary.traps().all.taken;
  summary["methodsCompiled"] = report.summary.methods().compiled;
  summary["methodsProven"] = report.summary.methods().proven;
  summary["seconds"] = report.seconds;

  head["failureAxes"] = Json::array();
  for (const FailureAxes& failure : failure_axes(report)) {
    Json axes = Json::object();
    for (const Axis& axis : failure.depends_on) {
      axes[axis.name] = {{"red", axis.red}, {"green", axis.green}};
    }
    head["failureAxes"].push_back(
        {{"case", failure.case_name}, {"check", failure.check}, {"dependsOn", axes}});
  }
  head["repeatedFailures"] = Json::array();
  for (const RepeatedFailure& run : repeated_failures(report)) {
    head["repeatedFailures"].push_back({{"case", run.key.case_name},
                                        {"check", run.key.check},
                                        {"vm", run.key.vm},
                                        {"optionSet", run.key.option_set},
                                        {"tier", name_of(run.key.tier)},
                                        {"trigger", name_of(run.key.trigger)},
                                        {"red", run.red},
                                        {"runs", run.runs}});
  }
  return head;
}

}  // namespace

// One line for each result, which suits diff and grep.
void write_json_report(const Report& report, const fs::path& path) {
  AtomicFile file(path);
  file.write("{\n");
  const nlohmann::ordered_json head = head_of(report);
  for (const auto& [key, value] : head.items()) {
    file.write(fmt::format("  \"{}\": {},\n", key,
                           value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)));
  }
  file.write("  \"results\": [");
  std::string_view separator = "\n    ";
  report.results.for_each_json([&](std::string_view result) {
    file.write(std::exchange(separator, ",\n    "));
    file.write(result);
  });
  file.write("\n  ]\n}\n");
  file.commit();
}

}  // namespace deoptcheck
