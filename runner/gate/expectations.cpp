#include "runner/gate/expectations.h"

#include <fmt/format.h>

#include <set>

#include "harness/host/execute/references.h"
#include "harness/judge/outcome_text.h"
#include "runner/gate/case_editor.h"
#include "support/error.h"

namespace deoptcheck::runner {
namespace {

// The interpreter's answers for one case, by the check's index.
struct CaseAnswers {
  std::shared_ptr<const PreparedCase> written;
  std::map<size_t, Outcome> outcomes;
};

std::shared_ptr<const PreparedCase> without_expectations(const PreparedCase& prepared) {
  auto blank = std::make_shared<PreparedCase>(prepared);
  blank->source.expected_stdout.reset();
  for (PreparedCheck& check : blank->checks) check.expected.reset();
  return blank;
}

std::map<fs::path, CaseAnswers> ask_interpreters(Session& session, const std::vector<Run>& plan) {
  References references(session);
  std::map<const PreparedCase*, std::shared_ptr<const PreparedCase>> blanks;
  std::set<const PreparedCheck*> asked;
  std::map<fs::path, CaseAnswers> answers;
  for (Run run : plan) {
    // A program in a single file has nowhere to keep its output.
    if (run.refused || !asked.insert(run.check).second ||
        !fs::is_directory(run.prepared->source.path))
      continue;
    CaseAnswers& found = answers[run.prepared->source.path];
    found.written = run.prepared;
    const size_t index = run.check - run.prepared->checks.data();
    std::shared_ptr<const PreparedCase>& blank = blanks[run.prepared.get()];
    if (!blank) blank = without_expectations(*run.prepared);
    run.prepared = blank;
    run.check = &blank->checks[index];

    const std::shared_ptr<const Reference> reference = references.of(run);
    if (!reference->problem.empty()) throw InputError("--update: " + reference->problem);
    if (!reference->unsupported.empty()) {
      throw InputError(fmt::format("--update: {}: the interpreter gives no result for {}: {}",
                                   blank->source.path.string(), run.check->name,
                                   reference->unsupported));
    }
    const Outcome& outcome = blank->source.is_program ? reference->unmodified : reference->first;
    if (found.outcomes.try_emplace(index, outcome).first->second != outcome) {
      throw InputError(fmt::format("--update: {}: the VMs' interpreters disagree about {}",
                                   blank->source.path.string(), run.check->name));
    }
  }
  return answers;
}

void update_program(const CaseAnswers& answers, std::vector<std::string>& changes) {
  const Case& source = answers.written->source;
  const std::string& output = answers.outcomes.at(0).value;
  if (source.expected_stdout && same_but_for_blanks(*source.expected_stdout, output)) return;
  const fs::path file = source.path / "expected-stdout.txt";
  write_file(file, output);
  changes.push_back(
      fmt::format("{} {}", source.expected_stdout ? "replaced" : "wrote", file.string()));
}

void update_checks(CaseAnswers answers, std::vector<std::string>& changes) {
  const std::vector<PreparedCheck>& checks = answers.written->checks;
  std::erase_if(answers.outcomes,
                [&](const auto& answer) { return checks[answer.first].expected == answer.second; });
  if (answers.outcomes.empty()) return;
  const fs::path file = answers.written->source.path / "case.json";
  write_file(file, with_expectations(read_file(file, JsonNode::kMaxBytes), file, answers.outcomes));
  const auto shown = [](const Outcome& outcome) {
    return abbreviate(outcome_json(outcome, false), 200);
  };
  for (const auto& [index, outcome] : answers.outcomes) {
    const PreparedCheck& check = checks[index];
    changes.push_back(fmt::format("updated {}: {} gives {}{}", file.string(), check.name,
                                  shown(outcome),
                                  check.expected ? ", not " + shown(*check.expected) : ""));
  }
}

}  // namespace

std::vector<std::string> update_expectations(Session& session, const std::vector<Run>& plan) {
  std::vector<std::string> changes;
  for (const auto& [path, answers] : ask_interpreters(session, plan)) {
    answers.written->source.is_program ? update_program(answers, changes)
                                       : update_checks(answers, changes);
  }
  return changes;
}

}  // namespace deoptcheck::runner
