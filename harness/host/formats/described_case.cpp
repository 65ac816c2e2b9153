#include "harness/host/formats/described_case.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/formats/folders.h"
#include "harness/host/formats/kind_lists.h"
#include "harness/host/formats/program.h"
#include "harness/host/vm_family.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

constexpr const char* kDescriptionName = "case.json";

TraceExpectation read_trace(const JsonNode& json) {
  json.allow_keys({"calls", "order"});
  TraceExpectation trace;
  if (const JsonNode* order = json.find("order")) trace.order = order->strings();
  if (const JsonNode* calls = json.find("calls")) {
    for (const JsonNode& call : calls->elements()) {
      call.allow_keys({"method", "count", "unwinds"});
      ExpectedCall& expected = trace.calls.emplace_back();
      expected.method = call.at("method").string();
      if (const JsonNode* count = call.find("count")) expected.count = count->integer(0, INT32_MAX);
      if (const JsonNode* count = call.find("unwinds"))
        expected.unwinds = count->integer(0, INT32_MAX);
    }
  }
  if (trace.calls.empty() && trace.order.empty()) json.fail("this expects nothing of the trace");
  return trace;
}

Proves read_proves(const JsonNode& json) {
  json.allow_keys({"removed", "traps", "fullHeap", "tier", "minVersion"});
  Proves proves;
  Mechanism& mechanism = proves.mechanism;
  const auto word_in = [](const JsonNode& node) { return lowercase(trim(node.string())); };
  if (const JsonNode* removed = json.find("removed")) {
    for (const JsonNode& kind : removed->elements()) {
      const std::string word = word_in(kind);
      if (word != "allocation" && word != "lock") kind.fail_expecting("allocation or lock");
      (word == "lock" ? mechanism.removed_lock : mechanism.removed_allocation) = true;
    }
  }
  if (const JsonNode* traps = json.find("traps")) {
    for (const JsonNode& reason : traps->elements()) {
      const std::string& word = mechanism.traps.emplace_back(word_in(reason));
      if (word.empty() ||
          word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
        reason.fail_expecting("a reason as the VM names it, such as range_check");
      }
    }
  }
  if (const JsonNode* is_full = json.find("fullHeap")) {
    if (is_full->kind() != JsonNode::Kind::kBoolean) is_full->fail_expecting("true or false");
    mechanism.full_heap = is_full->text() == "true";
  }
  if (mechanism == Mechanism())
    json.fail(R"(this requires nothing: give "removed", "traps" or "fullHeap")");
  if (const JsonNode* tier = json.find("tier")) {
    const std::optional<Tier> named = kind_named<Tier>(tier->string());
    if (named != Tier::kOptimized && named != Tier::kOsr) tier->fail_expecting("optimized or osr");
    proves.tier = *named;
  }
  if (const JsonNode* min = json.find("minVersion")) proves.min_version = min->integer(1, 999);
  return proves;
}

Tuning read_tuning(const JsonNode& json, Tuning inherited) {
  if (const JsonNode* trace = json.find("trace")) {
    if (inherited.sample_interval_micros > 0)
      trace->fail("a sampled trace does not hold every call");
    inherited.trace = read_trace(*trace);
  }
  if (const JsonNode* proves = json.find("proves")) inherited.proves = read_proves(*proves);
  if (const JsonNode* tiers = json.find("tiers")) inherited.tiers = read_kinds<Tier>(*tiers);
  if (const JsonNode* list = json.find("triggers")) inherited.triggers = read_kinds<Trigger>(*list);
  if (const JsonNode* calls = json.find("warmupCalls")) {
    inherited.warmup_calls = calls->integer(0, 10'000'000);
  }
  if (const JsonNode* names = json.find("dontInline")) inherited.dont_inline = names->strings();
  return inherited;
}

std::string dotted(std::string class_name) {
  std::ranges::replace(class_name, '/', '.');
  return class_name;
}

Check read_check(const JsonNode& json, const Tuning& inherited) {
  json.allow_keys({"method", "descriptor", "args", "returns", "throws", "warmup", "warmupCalls",
                   "tiers", "triggers", "dontInline", "trace", "proves"});
  Check check;
  check.method = json.at("method");
  if (check.method.string().empty()) check.method.fail_expecting("the name of a method");
  if (const JsonNode* descriptor = json.find("descriptor")) check.descriptor = descriptor->string();
  if (const JsonNode* args = json.find("args")) check.args = *args;
  if (const JsonNode* returns = json.find("returns")) check.returns = *returns;
  if (const JsonNode* throws = json.find("throws")) {
    if (check.returns) throws->fail(R"(a check has "returns" or "throws", not both)");
    if (throws->string().empty()) throws->fail_expecting("the name of an exception class");
    check.throws = dotted(throws->string());
  }
  if (const JsonNode* warmup = json.find("warmup")) check.warmup = warmup->elements();
  check.tuning = read_tuning(json, inherited);
  return check;
}

void read_tracing(const JsonNode& json, Case& read) {
  json.allow_keys({"before", "during", "after", "intervalMicros"});
  TracingModes& modes = read.tracing;
  for (const auto& [key, mode] :
       {std::pair{"before", &modes.before}, {"during", &modes.during}, {"after", &modes.after}}) {
    if (const JsonNode* given = json.find(key)) *mode = given->integer(0, 2);
  }
  if (modes.during == kSamplingMode) read.tuning.sample_interval_micros = 1000;
  if (const JsonNode* interval = json.find("intervalMicros")) {
    if (modes.during != kSamplingMode)
      interval->fail(R"(an interval needs "during": 2, for sampling)");
    read.tuning.sample_interval_micros = interval->integer(1, 100'000);
  }
}

Requirements read_requirements(const JsonNode& json) {
  json.allow_keys({"vm", "minVersion", "maxVersion"});
  Requirements requirements;
  if (const JsonNode* vm = json.find("vm")) {
    requirements.vm = lowercase(vm->string());
    const std::vector<std::string_view> names = vm_family_names();
    if (std::ranges::count(names, requirements.vm) == 0) {
      vm->fail_expecting(fmt::format("{}", fmt::join(names, " or ")));
    }
  }
  if (const JsonNode* min = json.find("minVersion"))
    requirements.min_version = min->integer(1, 999);
  if (const JsonNode* max = json.find("maxVersion")) {
    requirements.max_version = max->integer(std::max(1, requirements.min_version), 999);
  }
  return requirements;
}

void read_entry(const JsonNode& json, Case& read) {
  const JsonNode* main = json.find("main");
  read.is_program = main != nullptr;
  const JsonNode& entry = read.is_program ? *main : json.at("class");
  read.entry_class = dotted(entry.string());
  read.entry_place = entry.place();
  if (read.is_program) {
    for (const char* key : {"class", "checks"}) {
      if (json.find(key) != nullptr) json.at(key).fail(fmt::format(R"("main" replaces "{}")", key));
    }
    if (const JsonNode* args = json.find("args")) read.program_args = args->strings();
    return;
  }
  if (const JsonNode* args = json.find("args")) args->fail(R"("args" belongs in a check)");
  for (const JsonNode& check : json.at("checks").elements()) {
    read.checks.push_back(read_check(check, read.tuning));
  }
  if (read.checks.empty()) json.at("checks").fail("there are no checks, so nothing would run");
}

void read_case_json(const fs::path& file, Case& read) {
  const JsonNode json = JsonNode::read(file);
  json.allow_keys({"class", "checks", "main", "args", "classPath", "tracing", "vmOptions",
                   "requires", "tiers", "triggers", "warmupCalls", "dontInline", "trace", "proves",
                   "$schema"});
  if (const JsonNode* tracing = json.find("tracing")) read_tracing(*tracing, read);
  read.tuning = read_tuning(json, read.tuning);
  read_entry(json, read);

  if (const JsonNode* options = json.find("vmOptions")) read.vm_options = options->strings();
  if (const JsonNode* needs = json.find("requires")) read.requirements = read_requirements(*needs);
  if (const JsonNode* class_path = json.find("classPath")) {
    for (const JsonNode& entry : class_path->elements()) {
      read.class_path.push_back(read.path / entry.string());
      std::error_code ignored;
      if (!fs::exists(read.class_path.back(), ignored)) {
        entry.fail(read.class_path.back().string() + " does not exist");
      }
    }
  }
}

}  // namespace

// In any letter case, or else Case.json beside src/Main.java would be passed over.
bool is_described_case(const fs::path& path) {
  return is_folder(path) && std::ranges::any_of(visible_entries(path), [](const fs::path& entry) {
           return lowercase(entry.filename().string()) == kDescriptionName;
         });
}

void read_described_case(Case& read, bool /*for_art*/) {
  if (!has_entry(read.path / kDescriptionName)) {
    throw InputError(
        fmt::format("{}: {} must be named in lower case", read.path.string(), kDescriptionName));
  }
  read_case_json(read.path / kDescriptionName, read);
  std::vector<fs::path> sources = files_below(read.path / "src", {".java", ".j"});
  if (!sources.empty()) read.source_layers.push_back(std::move(sources));
  read.smali_files = smali_files_in(read.path);
  require_code(read);
  if (read.is_program) read_expected_output(read);
}

}  // namespace deoptcheck
