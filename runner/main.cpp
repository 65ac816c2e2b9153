#include <CLI/CLI.hpp>
#include <cstdio>

#include "runner/commands/commands.h"
#include "runner/commands/empty_values.h"
#include "runner/commands/report_flags.h"
#include "support/standard_streams.h"
#include "support/text.h"

namespace deoptcheck::runner {
namespace {

constexpr int kBadInput = 2;

int dispatch(int argc, char** argv) {
  CLI::App app("Forces a JIT to deoptimize, proves that it did, and checks the answers.",
               "deoptcheck");
  app.set_version_flag("--version", "deoptcheck " DEOPTCHECK_VERSION);
  bool parse_only = false;
  app.add_flag("--parse-only", parse_only, "Check the form of the command line, and run nothing");
  app.require_subcommand(1);
  Action chosen;
  add_run_command(app, chosen);
  add_stress_command(app, chosen);
  add_run_test_command(app, chosen);
  add_list_command(app, chosen);
  add_doctor_command(app, chosen);
  add_new_command(app, chosen);
  add_results_commands(app, chosen);
  add_trace_command(app, chosen);
  add_prof_command(app, chosen);
  add_fuzz_command(app, chosen);
  add_reduce_command(app, chosen);
  add_manual_commands(app, chosen);
  refuse_empty_values(app, argc, argv);
  if (const std::optional<int> status = complete_if_asked(app, argc, argv)) return *status;
  if (const std::optional<int> status = run_test_if_asked(app, chosen, argc, argv)) return *status;
  try {
    app.parse(words_to_parse(app, argc, argv));
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return 0;
    withdraw_reports_of_bad_command(app);
    const auto bisects = [&](const char* name) {
      return app.get_subcommand(name)->count("--bisect") > 0;
    };
    return bisects("run") || bisects("stress") ? kBisectSkip : kBadInput;
  }
  return parse_only ? 0 : chosen();
}

}  // namespace
}  // namespace deoptcheck::runner

int main(int argc, char** argv) {
  deoptcheck::prepare_standard_streams();
  int status = 0;
  try {
    status = deoptcheck::runner::dispatch(argc, argv);
    deoptcheck::finish_stdout();
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "deoptcheck: %s\n", deoptcheck::printable(error.what()).c_str());
    // A red gate stays red when its console is lost.
    return status != 0 ? status : deoptcheck::runner::kBadInput;
  }
}
