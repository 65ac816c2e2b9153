#include "results/formats/junit_report.h"

#include <fmt/format.h>

#include "results/model/notes.h"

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

std::string test_element(std::string_view group, std::string_view name, double seconds,
                         std::string_view body) {
  const std::string head = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")",
                                       xml_escape(group), xml_escape(name), seconds);
  return body.empty() ? head + "/>\n" : fmt::format("{}>\n      {}\n    </testcase>\n", head, body);
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

std::string problem_element(std::string_view element, Verdict verdict, const std::string& message,
                            const std::string& explanation) {
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", element, name_of(verdict),
                     xml_escape(first_line(message)), xml_escape(explanation));
}

std::string body_of(const RunResult& result, bool allow_unproven) {
  const bool is_known = is_known_failure(result);
  const std::string_view element =
      is_known ? "skipped" : junit_element(result.verdict(), allow_unproven);
  if (element == "failure" || element == "error") {
    return problem_element(element, result.verdict(), result.message, explain(result));
  }
  const std::string text = is_known ? explain(result) : remarks_on(result);
  if (element == "skipped") {
    return fmt::format(R"(<skipped message="{}">{}</skipped>)", xml_escape(first_line(text)),
                       xml_escape(text));
  }
  return text.empty() ? "" : fmt::format("<system-out>{}</system-out>", xml_escape(text));
}

// A test that stands for the whole gate, if that is not green for a reason that no run shows.
std::string gate_test(const Report& report) {
  const bool has_empty_end = exit_status(report) == 2 && report.summary.count(Verdict::kError) == 0;
  if (report.complete && !has_empty_end) return "";
  const std::string name = report.complete ? lowercase(conclusion(report)) : "incomplete";
  const std::string message =
      fmt::format("{}: {}", name,
                  report.complete ? verdict_counts(report.summary)
                                  : "the gate stopped before all of its runs were made");
  std::string explanation = message + '\n';
  for (const std::string& run : report.interrupted) explanation += "interrupted: " + run + '\n';
  return test_element("deoptcheck", name, 0,
                      problem_element("error", Verdict::kError, message, explanation));
}

std::string properties_of(const Report& report) {
  std::string lines;
  for (const auto& [name, value] : what_was_tested(report)) {
    lines += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", name, xml_escape(value));
  }
  return lines.empty() ? "" : "    <properties>\n" + lines + "    </properties>\n";
}

}  // namespace

void write_junit_report(const Report& report, const fs::path& path) {
  const std::string last_test = gate_test(report);
  std::map<std::string_view, int64_t> elements = {{"error", last_test.empty() ? 0 : 1}};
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
  file.write(properties_of(report));
  report.results.for_each([&](const RunResult& result) {
    file.write(test_element(result.case_name, describe_run(result), result.seconds,
                            body_of(result, report.allow_unproven)));
  });
  file.write(last_test);
  file.write("  </testsuite>\n</testsuites>\n");
  file.commit();
}

}  // namespace deoptcheck
