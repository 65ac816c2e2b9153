#pragma once

// Runs the real program on the real VM.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "testing/testing.h"

namespace deoptcheck::test {

struct GateOutput {  // NOLINT(bugprone-exception-escape): moving JSON does not throw
  int status = -1;
  std::string text;
  nlohmann::json report;

  // The results of the case, in the order of the plan.
  std::vector<nlohmann::json> results(std::string_view case_name) const {
    std::vector<nlohmann::json> found;
    for (const nlohmann::json& result : report.at("results")) {
      if (result["case"] == case_name) found.push_back(result);
    }
    return found;
  }

  // The distinct verdicts of the case, in alphabetical order and separated by blanks.
  std::string verdicts(std::string_view case_name) const {
    std::set<std::string> all;
    for (const nlohmann::json& result : results(case_name)) all.insert(result["verdict"]);
    return fmt::format("{}", fmt::join(all, " "));
  }
};

// A directory of cases, with a cache and a temp directory of its own.
class Gate : public ::testing::Test {
 protected:
  Gate() {
    fs::create_directories(sandbox / "tmp");
    environment = {"XDG_CACHE_HOME=" + (sandbox / "cache").string(),
                   "TMPDIR=" + (sandbox / "tmp").string(), "JAVA_HOME=" + default_jdk().string()};
  }

  // `members` are those of class A, and `json` is the rest of case.json.
  void add_case(const std::string& name, const std::string& members, const std::string& json) {
    sandbox.write("cases/" + name + "/src/A.java",
                  "import deoptcheck.Deopt;\nimport dalvik.system.VMDebug;\npublic class A {\n" +
                      members + "\n}\n");
    sandbox.write("cases/" + name + "/case.json", R"({"class": "A", )" + json + "}");
  }

  void add_program(const std::string& name, const std::string& body) {
    sandbox.write(
        "cases/" + name + "/src/Main.java",
        "public class Main { public static void main(String[] args) throws Exception {\n" + body +
            "\n}}\n");
  }

  std::vector<std::string> command_for(const std::vector<std::string>& flags) const {
    std::vector<std::string> words = {"run", "--json", sandbox / "report.json"};
    if (fs::exists(sandbox / "cases")) words.push_back(sandbox / "cases");
    words.insert(words.end(), flags.begin(), flags.end());
    return words;
  }

  nlohmann::json saved_report() const {
    const bool exists = fs::exists(sandbox / "report.json");
    return exists ? nlohmann::json::parse(sandbox.read("report.json")) : nlohmann::json();
  }

  GateOutput run(const std::vector<std::string>& flags = {}) const {
    fs::remove(sandbox / "report.json");
    const CommandOutput output = run_deoptcheck(command_for(flags), environment);
    return {output.status.code, output.text, saved_report()};
  }

  Sandbox sandbox;
  std::vector<std::string> environment;
};

constexpr const char* kSum =
    "static int sum(int n) { int s = 0; for (int i = 1; i <= n; i++) s += i; Deopt.here(); return "
    "s; }";
constexpr const char* kSumCheck = R"("checks": [{"method": "sum", "args": [10], "returns": 55}])";

}  // namespace deoptcheck::test
