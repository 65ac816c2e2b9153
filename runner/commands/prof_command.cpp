#include <CLI/CLI.hpp>
#include <memory>

#include "runner/commands/commands.h"
#include "runner/prof/analysis.h"
#include "runner/prof/session.h"

namespace deoptcheck::runner {
namespace {

struct ProfArguments {
  prof::Inputs inputs;
  prof::Session session;  // its outputs serve both commands
  bool use_snapshot_log = false;
  fs::path snapshot_log = "obj/release/snapshot.log";
};

void add_prof_outputs(CLI::App& command, prof::Outputs& outputs) {
  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    return command.add_option(flag, value, help)->type_name(type)->group("Output");
  };
  const CLI::Validator count = CLI::Range(0, INT32_MAX).description("");
  add("--top", outputs.top, "N", "List only the N hottest symbols")->check(count);
  add("--disasm-top", outputs.disassemble_top, "N", "Disassemble the N hottest symbols")
      ->check(count);
  command
      .add_flag_callback(
          "--disasm-all", [&outputs] { outputs.disassemble_top = SIZE_MAX; },
          "Disassemble every symbol that has ticks")
      ->group("Output");
  add("--objdump", outputs.objdump, "PATH", "The objdump to use")->capture_default_str();
  command.add_flag("-q,--quiet", outputs.quiet, "Print only the tables of symbols and libraries")
      ->group("Output");
  command.add_flag("--dot", outputs.dot, "Print a Graphviz call graph in place of the report")
      ->group("Output");
  add("--json", outputs.json, "FILE", "Write the ticks as JSON");
  add("--folded", outputs.folded, "FILE", "Write folded stacks");
  add("--pprof", outputs.pprof, "FILE", "Write a pprof profile");
  add("--hprof", outputs.hprof, "FILE", "Write hprof text");
  add("--html", outputs.html, "FILE", "Write a flame graph page");
}

void add_prof_inputs(CLI::App& command, ProfArguments& arguments) {
  prof::Inputs& inputs = arguments.inputs;
  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    return command.add_option(flag, value, help)->type_name(type)->group("Input");
  };
  const auto add_flag = [&](const char* flag, bool& value, const char* help) {
    command.add_flag(flag, value, help)->group("Input");
  };
  add("--trace", inputs.trace, "FILE", "A recording by perf or simpleperf (perf.data)");
  add("--log", inputs.v8_log, "FILE", "V8's code log, with or without its .ll (v8.log)");
  add("--jitdump", inputs.jitdumps, "FILE", "A jitdump, if it is not found by itself");
  add("--perf-map", inputs.perf_maps, "FILE", "A perf map, if it is not found by itself");
  add("--host-root", inputs.host_root, "DIR", "Put in front of every mapped file's name");
  add("--gc-fake-mmap", inputs.gc_marker, "PATH", "The mapping that marks a GC of V8")
      ->capture_default_str();
  add("--event", inputs.event, "NAME", "Count only this event's samples");
  add("--pid", inputs.pids, "LIST", "Count only these processes' samples")->delimiter(',');
  add_flag("--kernel", inputs.kernel, "Name the kernel's symbols");
  add("--kallsyms", inputs.kallsyms, "FILE", "Take them from this copy of /proc/kallsyms");
  add_flag("--snapshot", arguments.use_snapshot_log, "Name an old V8's snapshot code");
  add("--snapshot-log", arguments.snapshot_log, "FILE", "Those names (obj/release/snapshot.log)");
  add_flag("--allow-truncated", inputs.allow_truncated, "Use what is whole of a file cut short");
}

CLI::App* add_prof_record(CLI::App& parent, prof::Session& session) {
  CLI::App* command =
      parent.add_subcommand("record", "Record a command that runs java or node, and report on it");
  prof::Sampling& sampling = session.sampling;
  command->add_option("COMMAND", session.command, "The command, after --")->required();
  command->add_option("-o,--output", session.directory, "Keep the recording and code logs here")
      ->type_name("DIR");
  command->add_option("-e,--event", sampling.event, "The perf event")->capture_default_str();
  command->add_option("-F,--frequency", sampling.frequency, "Samples per second")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->capture_default_str();
  command->add_flag("-g,--call-graph", sampling.call_graph, "Record stacks, as the exports do");
  command->add_flag("--kernel", sampling.kernel, "Also sample the kernel");
  add_prof_outputs(*command, session.outputs);
  return command;
}

}  // namespace

void add_prof_command(CLI::App& app, Action& chosen) {
  const auto arguments = std::make_shared<ProfArguments>();
  CLI::App* command = app.add_subcommand("prof", "Show which machine code a perf recording ran");
  command->require_subcommand(0, 1);
  add_prof_inputs(*command, *arguments);
  add_prof_outputs(*command, arguments->session.outputs);
  CLI::App* record = add_prof_record(*command, arguments->session);
  for (CLI::Option* option : command->get_options()) {
    if (option->get_group() == "Input") record->excludes(option);
  }

  command->callback([&chosen, arguments, record] {
    chosen = [arguments, records = record->parsed()] {
      prof::Session& session = arguments->session;
      if (records) {
        session.sampling.call_graph |= session.outputs.needs_stacks();
        return prof::profile_command(session);
      }
      if (arguments->use_snapshot_log) arguments->inputs.snapshot_log = arguments->snapshot_log;
      prof::analyze(arguments->inputs, session.outputs);
      return 0;
    };
  });
}

}  // namespace deoptcheck::runner
