#include "results/formats/junit_report.h"

#include <fmt/format.h>

namespace deoptcheck {
namespace {

// The element inside <testcase>, or "" for none.
std::string_view junit_element(Verdict verdict, bool allow_unproven) {
  switch (verdict) {
    case Verdict::kPass:
      return "";
    case Verdict::kSkipped:
      return "skipped";
    case Verdict::kUnproven:
      return allow_unproven ? "skipped" : "failure";
    case Verdict::kFail:
    case Verdict::kCrash:
    case Verdict::kTimeout:
      return "failure";
    case Verdict::kError:
      return "error";
  }
  return "error";
}

std::string test_case(const RunResult& result, bool allow_unproven) {
  const std::string head =
      fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")",
                  xml_escape(result.case_name), xml_escape(describe_run(result)), result.seconds);
  const bool is_known = is_known_failure(result);
  const std::string_view element =
      is_known ? "skipped" : junit_element(result.verdict(), allow_unproven);
  if (element.empty()) return head + "/>\n";
  const std::string text = is_known ? explain(result) : result.message;
  const std::string message = xml_escape(text.substr(0, text.find('\n')));
  const std::string body =
      element == "skipped"
          ? fmt::format(R"(<skipped message="{}"/>)", message)
          : fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", element,
                        name_of(result.verdict()), message, xml_escape(explain(result)));
  return fmt::format("{}>\n      {}\n    </testcase>\n", head, body);
}

}  // namespace

void write_junit_report(const Report& report, const fs::path& path) {
  std::map<std::string_view, int64_t> elements = {{"error", report.complete ? 0 : 1}};
  const int64_t tests = report.summary.runs() + elements["error"];
  for (const std::string_view name : kNames<Verdict>) {
    const Verdict verdict = *kind_named<Verdict>(name);
    elements[junit_element(verdict, report.allow_unproven)] +=
        report.summary.count(verdict) - report.summary.known(verdict);
    elements["skipped"] += report.summary.known(verdict);
  }
  const std::string totals =
      fmt::format(R"(name="deoptcheck" tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests,
                  elements["failure"], elements["error"], report.seconds);

  AtomicFile file(path);
  file.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  file.write(fmt::format("<testsuites {0}>\n  <testsuite {0} skipped=\"{1}\">\n", totals,
                         elements["skipped"]));
  report.results.for_each(
      [&](const RunResult& result) { file.write(test_case(result, report.allow_unproven)); });
  if (!report.complete) {
    RunResult unfinished({{"deoptcheck", "", "incomplete", "", {}, {}}}, Verdict::kError);
    unfinished.message = "incomplete: the gate stopped before all of its runs were made";
    file.write(test_case(unfinished, false));
  }
  file.write("  </testsuite>\n</testsuites>\n");
  file.commit();
}

}  // namespace deoptcheck
