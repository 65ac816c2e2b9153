#include <algorithm>

#include "profile/trace/conversions.h"
#include "runner/commands/trace_commands.h"
#include "support/output_guard.h"

namespace deoptcheck::runner {
namespace {

struct TraceConvertOptions {
  TraceInput input;
  std::string format;
  std::string output;
};

OutputFormat output_format(const std::string& conversion) {
  if (conversion == "chrome") return OutputFormat::kJson;
  return conversion.starts_with("hprof") ? OutputFormat::kHprofText : OutputFormat::kOther;
}

int convert_trace(const TraceConvertOptions& options) {
  OutputGuard()
      .reads(options.input.path())
      .reads(options.input.path() + ".sec")
      .writes("-o", options.output == "-" ? "/dev/stdout" : options.output,
              output_format(options.format))
      .check();
  const auto file = options.input.open();
  const profile::Conversion& conversion =
      *std::ranges::find(profile::conversions(), options.format, &profile::Conversion::format);
  write_trace_output(options.output, [&](const profile::Sink& out) {
    print_trace_warnings(options.input.path(), conversion.write(*file, out));
  });
  return 0;
}

}  // namespace

void add_trace_convert(CLI::App& trace, Action& chosen) {
  std::vector<std::string> formats;
  for (const profile::Conversion& conversion : profile::conversions()) {
    formats.emplace_back(conversion.format);
  }
  const auto options = std::make_shared<TraceConvertOptions>();
  CLI::App& convert = *trace.add_subcommand("convert", "Write a trace in another tool's format");
  options->input.add_options(convert);
  convert.add_option("--to", options->format, "The format to write")
      ->transform(CLI::IsMember(formats, CLI::ignore_case))
      ->required();
  convert.add_option("-o,--output", options->output, "The file to write, or - for stdout")
      ->required();
  convert.callback([options, &chosen] { chosen = [options] { return convert_trace(*options); }; });
}

}  // namespace deoptcheck::runner
