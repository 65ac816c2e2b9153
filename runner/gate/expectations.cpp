#include "runner/gate/expectations.h"

#include <fmt/format.h>

#include <set>

#include "harness/host/execute/executor.h"
#include "harness/host/formats/value_reader.h"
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

// All that is to be written, and what to say of it.
struct Update {
  std::vector<std::pair<fs::path, std::string>> files;
  std::vector<std::string> changes;
};

bool has_place_for_answers(const Case& source) {
  return !source.is_program || !source.expected_stdout_file.empty();
}

[[noreturn]] void refuse_update(const fs::path& file, std::string_view cause) {
  throw InputError(fmt::format("--update: {}: {}; no file was changed", file.string(), cause));
}

std::map<fs::path, CaseAnswers> ask_interpreters(Session& session, const std::vector<Run>& plan) {
  Executor executor(session);
  std::set<const PreparedCheck*> asked;
  std::map<fs::path, CaseAnswers> answers;
  for (const Run& run : plan) {
    if (!run.prepared || !asked.insert(run.check).second) continue;
    CaseAnswers& found = answers[run.prepared->source.path];
    found.written = run.prepared;
    if (!has_place_for_answers(run.prepared->source)) continue;
    const size_t index = run.check - run.prepared->checks.data();
    const std::string path = run.prepared->source.path;
    const std::variant<Outcome, Refusal> answer = executor.ask_interpreter(run);
    if (const auto* refusal = std::get_if<Refusal>(&answer)) {
      throw InputError(fmt::format("--update: {}: {}", path, refusal->message));
    }
    const auto& outcome = std::get<Outcome>(answer);
    if (found.outcomes.try_emplace(index, outcome).first->second != outcome) {
      throw InputError(fmt::format("--update: {}: the VMs' interpreters disagree about {}", path,
                                   run.check->name));
    }
  }
  return answers;
}

void update_output(const fs::path& file, const std::optional<std::string>& expected,
                   const std::string& output, Update& update) {
  if (expected && same_but_for_blanks(*expected, output)) return;
  if (output.size() > kMaxOutputBytes) {
    refuse_update(file,
                  fmt::format("the output is over the limit of {} MiB", kMaxOutputBytes / kMiB));
  }
  if (valid_utf8(output) != output || without_byte_order_mark(output) != output) {
    refuse_update(file, "the output is not UTF-8, or starts with a byte order mark");
  }
  update.files.emplace_back(file, output);
  update.changes.push_back(fmt::format("{} {}", expected ? "replaced" : "wrote", file.string()));
}

void update_program(const CaseAnswers& answers, Update& update) {
  const Case& source = answers.written->source;
  if (!has_place_for_answers(source)) {
    update.changes.push_back(
        source.path.string() +
        " has no file for its output alone, and is compared with the interpreter");
    return;
  }
  update_output(source.expected_stdout_file, source.expected_stdout,
                answers.outcomes.at(0)[Channel::kStdout], update);
}

void require_readable(const std::string& text, const fs::path& file, const CaseAnswers& answers) {
  if (text.size() > JsonNode::kMaxBytes) {
    refuse_update(file,
                  fmt::format("it would be over the limit of {} MiB", JsonNode::kMaxBytes / kMiB));
  }
  try {
    const JsonNode json = JsonNode::parse(text, "the new text");
    for (const auto& [index, outcome] : answers.outcomes) {
      const PreparedCheck& check = answers.written->checks[index];
      const JsonNode* returns = json.at("checks").elements().at(index).find("returns");
      const std::string type = parse_signature(check.entry.descriptor).result;
      if (returns != nullptr &&
          canonical_text(read_result(*returns, type)) != outcome[Channel::kResult]) {
        returns->fail(fmt::format("JSON cannot give the result of {}", check.name));
      }
    }
  } catch (const InputError& error) {
    refuse_update(file, fmt::format("it could not be read back: {}", error.what()));
  }
}

void update_checks(CaseAnswers answers, Update& update) {
  const std::vector<PreparedCheck>& checks = answers.written->checks;
  std::erase_if(answers.outcomes,
                [&](const auto& answer) { return checks[answer.first].expected == answer.second; });
  if (answers.outcomes.empty()) return;
  const fs::path file = answers.written->source.path / "case.json";
  std::string text =
      with_expectations(read_file(file, JsonNode::kMaxBytes), file, answers.outcomes);
  require_readable(text, file, answers);
  update.files.emplace_back(file, std::move(text));
  const auto shown = [](const Outcome& outcome) {
    return abbreviate(outcome_json(outcome, false), 200);
  };
  for (const auto& [index, outcome] : answers.outcomes) {
    const PreparedCheck& check = checks[index];
    update.changes.push_back(fmt::format("updated {}: {} gives {}{}", file.string(), check.name,
                                         shown(outcome),
                                         check.expected ? ", not " + shown(*check.expected) : ""));
  }
}

}  // namespace

std::vector<std::string> update_expectations(Session& session, const std::vector<Run>& plan) {
  Update update;
  for (const auto& [path, answers] : ask_interpreters(session, plan)) {
    answers.written->source.is_program ? update_program(answers, update)
                                       : update_checks(answers, update);
  }
  for (const auto& [file, text] : update.files) require_writable(file);
  for (const auto& [file, text] : update.files) write_file(file, text);
  return update.changes;
}

}  // namespace deoptcheck::runner
