#include "runner/gate/tested.h"

#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "support/hash.h"

namespace deoptcheck::runner {
namespace {

// As large as the builder takes.
constexpr size_t kMaxCaseFileBytes = 256 * kMiB;

std::vector<fs::path> files_of(const Case& source) {
  if (source.needs_staging) return files_below(source.path, {});
  std::vector<fs::path> files;
  if (is_present(source.path / "case.json")) files.push_back(source.path / "case.json");
  for (const std::vector<fs::path>& layer : source.source_layers) {
    files.insert(files.end(), layer.begin(), layer.end());
  }
  for (const fs::path& entry : source.class_path) {
    const std::vector<fs::path> parts =
        fs::is_directory(entry) ? files_below(entry, {".class"}) : std::vector{entry};
    files.insert(files.end(), parts.begin(), parts.end());
  }
  return files;
}

}  // namespace

GateSettings gate_settings_of(const Settings& settings) {
  GateSettings kept{settings.vm_options,
                    {},
                    settings.compile_with.empty() ? "" : fs::absolute(settings.compile_with),
                    settings.timeout_seconds,
                    settings.site_budget,
                    settings.sweep_group,
                    settings.firings};
  for (const OptionSet& set : settings.option_sets)
    kept.option_sets.emplace_back(set.name, set.options);
  // They may hold a proxy's password, which a report must not.
  for (const char* name : {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"}) {
    const char* value = std::getenv(name);
    if (value == nullptr || trim(value).empty() || !settings.targets.empty()) continue;
    kept.environment.push_back(fmt::format("{}={}", name, Hash().add(value).hex().substr(0, 8)));
  }
  return kept;
}

std::string cases_digest(const std::vector<Run>& plan) {
  Hash digest;
  const auto add = [&](std::string_view text) {
    digest.add(fmt::format("{} ", text.size())).add(text);
  };
  std::set<const PreparedCase*> seen;
  std::set<fs::path> seen_tests;
  for (const Run& run : plan) {
    if (run.test && seen_tests.insert(run.test->file).second)
      add(read_file(run.test->file, kMaxCaseFileBytes));
    if (!run.prepared || !seen.insert(run.prepared.get()).second) continue;
    const Case& source = run.prepared->source;
    for (const fs::path& file : files_of(source)) add(read_file(file, kMaxCaseFileBytes));
    add(source.expected_stdout.value_or(""));
    add(source.expected_stderr.value_or(""));
  }
  return digest.hex();
}

}  // namespace deoptcheck::runner
