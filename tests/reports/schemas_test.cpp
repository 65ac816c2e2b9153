#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "harness/host/formats/case_reader.h"
#include "reports/samples.h"
#include "results/formats/json_report.h"

namespace deoptcheck::test {
namespace {

nlohmann::json json_in(const fs::path& file) {
  return nlohmann::json::parse(read_file(file, 16 * kMiB), nullptr, true, true);
}

nlohmann::json schema_for(const std::string& name) {
  return json_in(source_dir() / "schemas" / (name + ".schema.json"));
}

// Empty if the document is valid.
std::string violations(const nlohmann::json& definition, const nlohmann::json& document) {
  using Adapter = valijson::adapters::NlohmannJsonAdapter;
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(Adapter(definition), schema);
  valijson::ValidationResults results;
  if (valijson::Validator().validate(schema, Adapter(document), &results)) return "";
  std::string text = "invalid:";
  for (const auto& error : results) text += '\n' + error.description;
  return text;
}

// The published schema allows fields that a later version adds. This one allows only those it
// names.
void close_objects(nlohmann::json& schema) {
  if (schema.contains("properties")) schema["additionalProperties"] = false;
  for (nlohmann::json& part : schema) {
    if (part.is_object()) close_objects(part);
  }
}

TEST(Schemas, DescribeEveryFieldOfTheResults) {
  const Sandbox box;
  write_json_report(sample_report(random_runs(3, 80)), box / "r.json");
  nlohmann::json schema = schema_for("results");
  close_objects(schema);
  nlohmann::json results = json_in(box / "r.json");
  EXPECT_EQ(violations(schema, results), "");
  results["results"][0]["verdict"] = "fine";
  EXPECT_NE(violations(schema, results), "");
}

TEST(Schemas, ListEveryReason) {
  EXPECT_EQ(schema_for("results")["definitions"]["reason"]["enum"], nlohmann::json(kNames<Reason>));
}

TEST(Schemas, AcceptEveryCaseOfTheProject) {
  const nlohmann::json schema = schema_for("case");
  int cases = 0;
  for (const char* folder : {"cases", "examples", "runner/data"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(source_dir() / folder)) {
      if (file.filename() != "case.json") continue;
      EXPECT_EQ(violations(schema, json_in(file)), "") << file;
      ++cases;
    }
  }
  EXPECT_GT(cases, 20);
}

TEST(Schemas, RefuseWhatTheCaseReaderRefuses) {
  const Sandbox box;
  box.write("src/A.java", "");
  for (const char* text :
       {R"({"class":"A"})", R"({"class":"A","checks":[]})", R"({"main":"A","class":"A"})",
        R"({"main":"A","tier":[]})", R"({"main":"A","tiers":["c2"]})",
        R"({"main":"A","tracing":{"during":3}})",
        R"({"class":"A","checks":[{"method":"f","returns":1,"throws":"E"}]})"}) {
    EXPECT_NE(violations(schema_for("case"), json_in(box.write("case.json", text))), "") << text;
    EXPECT_THAT(error_of([&] { read_case({"a", box.path()}); }), HasSubstr("case.json:")) << text;
  }
}

TEST(Schemas, AcceptTheExampleOfKnownFailures) {
  nlohmann::json known = json_in(source_dir() / "examples/known-failures.json");
  EXPECT_EQ(violations(schema_for("known-failures"), known), "");
  known["knownFailures"][0].erase("reason");
  EXPECT_NE(violations(schema_for("known-failures"), known), "");
}

}  // namespace
}  // namespace deoptcheck::test
