#include "harness/host/launch/expected_output.h"

#include <fmt/format.h>

#include <list>

#include "harness/host/formats/folders.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

constexpr size_t kShownDiffBytes = 256 * 1024;

bool differ_only_in_blanks(std::string_view first, std::string_view second) {
  const auto bare = [](std::string_view text) {
    std::string kept;
    for (const std::string_view line : split(text, '\n')) {
      kept.append(line.substr(0, line.find_last_not_of(" \t\r") + 1)) += '\n';
    }
    return kept.substr(0, kept.find_last_not_of('\n') + 1);
  };
  return !is_expected_text(first, second) && is_expected_text(bare(first), bare(second));
}

}  // namespace

ExpectedOutput::ExpectedOutput(const fs::path& directory, const RunPlan& plan)
    : directory_(directory), has_check_(has_entry(directory / "check")) {
  if (has_entry(directory / "expected.txt") && !has_entry(directory / "expected-stdout.txt")) {
    streams_ = {{"diffs", "expected.txt", "output.txt", &Captured::out}};
  } else {
    streams_ = {{"stdout diffs", plan.expected_stdout, kStdoutFileName, &Captured::out},
                {"stderr diffs", plan.expected_stderr, kStderrFileName, &Captured::err}};
  }
}

std::vector<fs::path> ExpectedOutput::files() const {
  std::vector<fs::path> files;
  files.reserve(streams_.size());
  for (const Stream& stream : streams_) files.push_back(directory_ / stream.expected_name);
  return files;
}

std::vector<ComparedOutput> ExpectedOutput::read() const {
  std::vector<ComparedOutput> compared;
  for (const fs::path& file : files()) {
    compared.push_back({file.filename(), read_file(file, kMaxLaunchOutputBytes), ""});
    std::ignore = decode_text(compared.back().expected, file.string());
  }
  if (has_check_) compared.clear();
  return compared;
}

void ExpectedOutput::fill_in(const Captured& output, std::vector<ComparedOutput>& compared) const {
  for (size_t i = 0; i < compared.size(); ++i) compared[i].actual = output.*streams_.at(i).text;
}

void ExpectedOutput::save(const Captured& output) const {
  for (const Stream& stream : streams_)
    write_file(directory_ / stream.actual_name, output.*stream.text);
}

std::optional<CommandEnd> ExpectedOutput::run_check(const Listening& listening) const {
  if (!has_check_) return {};
  Command check{.argv = {"/bin/sh", "-c", R"(cd "$0" && exec bash ./check "$@")", directory_}};
  for (const Stream& stream : streams_) {
    check.argv.insert(check.argv.end(), {stream.expected_name, stream.actual_name});
  }
  Captured answer;
  capture(check, listening, answer);
  return answer.end;
}

std::string ExpectedOutput::differences() const {
  std::string text;
  for (const Stream& stream : streams_) {
    const fs::path expected = directory_ / stream.expected_name;
    const fs::path actual = directory_ / stream.actual_name;
    const Command diff{{"diff", "--strip-trailing-cr", "-a", "-u", "--label", stream.expected_name,
                        "--label", stream.actual_name, expected, actual}};
    std::string head;
    stream_command(diff, [&](std::string_view piece) {
      if (head.size() <= kShownDiffBytes) head += piece;
    });
    text += fmt::format("#################### {}\n{}####################\n", stream.title,
                        abbreviate(head, kShownDiffBytes));
    if (differ_only_in_blanks(read_file(expected, kMaxLaunchOutputBytes),
                              read_file(actual, 2 * kMaxLaunchOutputBytes))) {
      text += fmt::format("{} differs only in trailing blanks or line ends, which count here\n",
                          stream.expected_name);
    }
  }
  return text;
}

void ExpectedOutput::update(const Captured& output) const {
  std::list<AtomicFile> drafts;
  for (const Stream& stream : streams_) {
    const fs::path file = directory_ / stream.expected_name;
    // So ART marks a file that the test's build replaces.
    const std::string old = has_entry(file) ? read_file(file, kMaxLaunchOutputBytes) : "";
    if (old.find("[DO_NOT_UPDATE]") < old.find('\n')) continue;
    const std::string text = without_cr_before_lf(output.*stream.text);
    std::ignore = decode_text(text, "the output for " + file.string());
    drafts.emplace_back(file).write(text);
  }
  for (AtomicFile& draft : drafts) draft.commit();
}

}  // namespace deoptcheck::run_test
