#include "runner/run_test/expected_output.h"

#include <fmt/format.h>

#include "harness/judge/outcome_text.h"
#include "support/error.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

constexpr size_t kMaxExpectedBytes = 64 * kMiB;
constexpr size_t kShownDiffBytes = 256 * 1024;

std::string without_cr_before_lf(std::string_view text) {
  std::string kept;
  kept.reserve(text.size());
  for (const char letter : text) {
    if (letter == '\n' && kept.ends_with('\r')) kept.pop_back();
    kept += letter;
  }
  return kept;
}

}  // namespace

bool is_expected_text(std::string_view expected, std::string_view actual) {
  const std::string seen = without_cr_before_lf(actual);
  return without_cr_before_lf(expected) == seen ||
         without_cr_before_lf(without_byte_order_mark(expected)) == seen;
}

ExpectedOutput::ExpectedOutput(const fs::path& test, bool will_update) : test_(test) {
  if (fs::exists(test / "expected.txt") && !fs::exists(test / "expected-stdout.txt")) {
    streams_ = {{"diffs", "expected.txt", "output.txt", &Captured::out}};
  } else {
    streams_ = {{"stdout diffs", "expected-stdout.txt", "test-stdout.txt", &Captured::out},
                {"stderr diffs", "expected-stderr.txt", "test-stderr.txt", &Captured::err}};
  }
  for (const Stream& stream : streams_) {
    const fs::path file = test / stream.expected_name;
    if (!will_update && !fs::exists(file)) throw InputError("missing file " + file.string());
  }
}

bool ExpectedOutput::accepts(const Captured& output, const fs::path& work,
                             const Listening& listening) const {
  Command check{.argv = {"/bin/sh", "-c", R"(cd "$0" && exec bash ./check "$@")", work}};
  bool is_same = true;
  for (const Stream& stream : streams_) {
    write_file(work / stream.actual_name, output.*stream.text);
    check.argv.insert(check.argv.end(), {stream.expected_name, stream.actual_name});
    is_same &= is_expected_text(read_file(test_ / stream.expected_name, kMaxExpectedBytes),
                                output.*stream.text);
  }
  if (!fs::exists(test_ / "check")) return is_same;
  Captured verdict;
  capture(check, listening, verdict);
  return verdict.ok();
}

std::string ExpectedOutput::differences(const fs::path& work) const {
  std::string text;
  for (const Stream& stream : streams_) {
    const Command diff{{"diff", "--strip-trailing-cr", "-a", "-u", "--label", stream.expected_name,
                        "--label", stream.actual_name, work / stream.expected_name,
                        work / stream.actual_name}};
    text += fmt::format("#################### {}\n{}####################\n", stream.title,
                        abbreviate(run_command(diff).text, kShownDiffBytes));
    const std::string expected = read_file(test_ / stream.expected_name, kMaxExpectedBytes);
    const std::string actual = read_file(work / stream.actual_name, 2 * kMaxExpectedBytes);
    if (!is_expected_text(expected, actual) &&
        same_but_for_blanks(decode_text(expected, test_ / stream.expected_name), actual)) {
      text += fmt::format("{} differs only in trailing blanks or line ends, which count here\n",
                          stream.expected_name);
    }
  }
  return text;
}

void ExpectedOutput::update(const Captured& output) const {
  for (const Stream& stream : streams_) {
    write_file(test_ / stream.expected_name, without_cr_before_lf(output.*stream.text));
  }
}

}  // namespace deoptcheck::run_test
