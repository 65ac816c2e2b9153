#include <deoptcheck/embed.h>
#include <fmt/format.h>

#include "harness/host/execute/executor.h"
#include "harness/host/formats/kind_lists.h"
#include "own_layout.h"

namespace deoptcheck {
namespace {

Settings settings_of(const embed::GateOptions& options) {
  Settings settings;
  settings.vms.assign(options.vms.begin(), options.vms.end());
  settings.vm_options = options.vm_options;
  settings.compile_with = options.compile_with;
  settings.seed = options.seed;
  settings.timeout_seconds = options.timeout_seconds;
  return settings;
}

embed::Verdict public_verdict(Verdict verdict) {
  switch (verdict) {
    case Verdict::kPass:
      return embed::Verdict::kPass;
    case Verdict::kFail:
      return embed::Verdict::kFail;
    case Verdict::kCrash:
      return embed::Verdict::kCrash;
    case Verdict::kTimeout:
      return embed::Verdict::kTimeout;
    case Verdict::kUnproven:
      return embed::Verdict::kUnproven;
    case Verdict::kSkipped:
      return embed::Verdict::kSkipped;
    case Verdict::kError:
      break;
  }
  return embed::Verdict::kError;
}

}  // namespace

struct embed::Gate::State {
  State(const Layout& layout, Settings settings)
      : session(layout, std::move(settings)), executor(session) {}

  Session session;
  std::vector<Run> plan;
  Executor executor;
  std::vector<RunName> names;
};

embed::Gate::Gate(const std::vector<std::string>& paths, const GateOptions& options) {
  Selection selection;
  selection.tiers = kinds_in<deoptcheck::Tier>(options.tiers, "tiers");
  selection.triggers = kinds_in<Trigger>(options.triggers, "triggers");
  const Layout layout = layout_of_this_library();
  state_ = std::make_unique<State>(layout, settings_of(options));
  Session& session = state_->session;
  const std::vector<CaseLocation> cases = paths.empty() ? find_builtin_cases(layout.builtin_cases())
                                                        : find_cases({paths.begin(), paths.end()});
  state_->plan =
      make_plan(cases, session.vms(), selection, session.builder(), session.settings().cancelled);
  if (state_->plan.empty()) throw InputError("no run matches the paths and options");
  for (const Run& run : state_->plan) {
    const deoptcheck::RunName names = run.name();
    state_->names.push_back({names.case_name, names.case_path, names.check,
                             std::string(name_of(names.tier)), std::string(name_of(names.trigger)),
                             names.vm});
  }
}

embed::Gate::~Gate() = default;

const std::vector<embed::RunName>& embed::Gate::runs() const { return state_->names; }

embed::Result embed::Gate::run(size_t index) {
  const RunResult result = state_->executor.execute(state_->plan.at(index));
  return {public_verdict(result.verdict()), deoptcheck::proven_deopts(result),
          printable(fmt::format("{}: {}\n{}", name_of(result.verdict()), describe(key_of(result)),
                                explain(result)))};
}

}  // namespace deoptcheck
