#include "harness/host/art_tests/build_options.h"

#include "harness/host/art_tests/keywords.h"
#include "harness/host/formats/art_test.h"
#include "harness/model/java_version.h"
#include "support/numbers.h"

namespace deoptcheck::run_test {
namespace {

constexpr int kLargestAlignment = 1 << 15;

constexpr auto kBuildKeywords = std::to_array<Keyword<BuildOptions>>({
    {"need_dex", &BuildOptions::need_dex},
    {"api_level", &BuildOptions::api_level},
    {"use_desugar", &BuildOptions::use_desugar},
    {"use_hiddenapi", &BuildOptions::use_hiddenapi},
    {"use_smali", &BuildOptions::use_smali},
    {"use_jasmin", &BuildOptions::use_jasmin},
    {"zip_compression_method", &BuildOptions::zip_compression_method},
    {"zip_align_bytes", &BuildOptions::zip_align_bytes},
    {"javac_source_arg", &BuildOptions::release},
    {"javac_target_arg", &BuildOptions::release},
    {"javac_args", &BuildOptions::javac_args},
    {"javac_classpath", &BuildOptions::javac_classpath},
    {"d8_flags", &BuildOptions::d8_flags},
    {"d8_dex_container", &BuildOptions::d8_dex_container},
    {"delete_srcs", &BuildOptions::delete_srcs},
});

[[noreturn]] void refuse_build_value(const char* keyword, const nlohmann::json& value) {
  throw UnsupportedTest(
      fmt::format("its build.py asks for {}={}, which is not supported", keyword, value.dump()));
}

// Scripts give these numbers as text too. `read` gives 0 for a text that it does not know.
template <typename Read>
void spell_as_number(nlohmann::json& keywords, const char* name, Read read) {
  const auto value = keywords.find(name);
  if (value == keywords.end() || !value->is_string()) return;
  const int number = read(value->get<std::string>());
  if (number == 0) refuse_build_value(name, *value);
  *value = number;
}

}  // namespace

BuildOptions with_build_keywords(BuildOptions options, nlohmann::json keywords,
                                 const fs::path& script) {
  for (const char* name : {"need_dex", "zip_align_bytes"}) {
    if (keywords.contains(name) && keywords[name].is_null()) keywords.erase(name);
  }
  spell_as_number(keywords, "api_level", api_level_named);
  spell_as_number(keywords, "zip_align_bytes",
                  [](const std::string& text) { return parse_whole<int>(text).value_or(0); });
  spell_as_number(keywords, "javac_source_arg", feature_release);
  spell_as_number(keywords, "javac_target_arg", feature_release);
  take_keywords<BuildOptions>(keywords, kBuildKeywords, script, options);

  if (options.zip_compression_method != "store" && options.zip_compression_method != "deflate")
    refuse_build_value("zip_compression_method", options.zip_compression_method);
  if (options.zip_align_bytes < 1 || options.zip_align_bytes > kLargestAlignment)
    refuse_build_value("zip_align_bytes", options.zip_align_bytes);
  for (const std::string& flag : options.d8_flags) {
    // Those are for d8's own VM, which it shares here.
    if (options.need_dex && flag.starts_with("-J")) refuse_build_value("d8_flags", flag);
  }
  return options;
}

}  // namespace deoptcheck::run_test
