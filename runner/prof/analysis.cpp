#include "runner/prof/analysis.h"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <cstdio>

#include "profile/code/attribution.h"
#include "profile/code/text_lines.h"
#include "profile/export/folded_writer.h"
#include "profile/export/html_writer.h"
#include "profile/export/pprof_writer.h"
#include "profile/hprof/hprof_writer.h"
#include "runner/prof/reports.h"
#include "support/error.h"
#include "support/standard_streams.h"
#include "support/text.h"

namespace deoptcheck::runner::prof {
namespace {

namespace code = profile::code;
using code::InputFile;

// A pipe that nobody named would never be written to.
bool is_found(const fs::path& path) {
  if (is_stream(path)) {
    throw InputError(path.string() + ": is a pipe or a device, not a regular file");
  }
  return is_present(path);
}

// V8 adds ".ll" to the name of its text log. Either name will do.
std::optional<fs::path> locate_v8_log(const Inputs& inputs) {
  if (inputs.v8_log) {
    const fs::path& named = *inputs.v8_log;
    const fs::path extended = named.string() + ".ll";
    if (is_found(extended)) return extended;
    return is_present(named) || named.extension() == ".ll" ? named : extended;
  }
  if (!inputs.seek_v8_log || !inputs.jitdumps.empty() || !inputs.perf_maps.empty()) return {};
  for (const fs::path& directory : {inputs.trace.parent_path(), fs::path()}) {
    if (is_found(directory / "v8.log.ll")) return directory / "v8.log.ll";
  }
  return {};
}

// A map with another name than perf-PID.map speaks for every process.
std::optional<uint32_t> pid_of_perf_map(const fs::path& path) {
  const std::string stem = path.stem();
  if (!stem.starts_with("perf-")) return {};
  return code::parse_number(std::string_view(stem).substr(5), 10);
}

std::vector<code::CodeLog> read_code_logs(const Inputs& inputs) {
  std::vector<code::CodeLog> logs;
  logs.reserve(1 + inputs.jitdumps.size() + inputs.perf_maps.size());
  std::optional<InputFile> snapshot_log;
  if (inputs.snapshot_log) snapshot_log.emplace(*inputs.snapshot_log);
  if (const auto path = locate_v8_log(inputs)) {
    logs.push_back(code::read_v8_log(InputFile(*path), snapshot_log));
  }
  for (const fs::path& path : inputs.jitdumps) logs.push_back(code::read_jitdump(InputFile(path)));
  for (const fs::path& path : inputs.perf_maps) {
    logs.emplace_back(code::read_perf_map(InputFile(path))).pid = pid_of_perf_map(path);
  }
  return logs;
}

std::optional<InputFile> open_kallsyms(const Inputs& inputs) {
  if (inputs.kallsyms) return InputFile(*inputs.kallsyms);
  const fs::path path = inputs.host_root + "/proc/kallsyms";
  if (!inputs.kernel || !is_found(path)) return {};
  return InputFile(path);
}

// Known only for the host's own /proc/kallsyms.
std::string kallsyms_release(const Inputs& inputs) {
  utsname host{};
  return !inputs.kallsyms && inputs.host_root.empty() && ::uname(&host) == 0 ? host.release : "";
}

std::string checked_host_root(std::string root) {
  std::error_code ignored;
  if (!root.empty() && !fs::is_directory(root, ignored)) {
    throw InputError(root + ": --host-root is not a directory");
  }
  while (root.ends_with('/')) root.pop_back();
  return root;
}

template <typename Write>
void export_to(const fs::path& path, Write write) {
  if (path.empty()) return;
  AtomicFile file(path);
  write([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

void print_warnings(const profile::Warnings& warnings) {
  for (const std::string& warning : warnings) {
    fmt::print(stderr, "deoptcheck: warning: {}\n", printable(warning));
  }
}

void export_stacks(const profile::StackProfile& stacks, const Outputs& outputs) {
  using profile::Sink;
  export_to(outputs.folded, [&](const Sink& out) { print_warnings(write_folded(stacks, out)); });
  export_to(outputs.pprof, [&](const Sink& out) { print_warnings(write_pprof(stacks, out)); });
  export_to(outputs.hprof, [&](const Sink& out) { print_warnings(write_hprof(stacks, out)); });
  export_to(outputs.html, [&](const Sink& out) { write_html(stacks, out); });
}

void guard_inputs(const Inputs& inputs, const fs::path& recording, const Outputs& outputs) {
  OutputGuard guard = outputs.guard();
  guard.reads(recording).reads(outputs.objdump);
  for (const auto& file :
       {inputs.v8_log, locate_v8_log(inputs), inputs.snapshot_log, inputs.kallsyms}) {
    if (file) guard.reads(*file);
  }
  for (const fs::path& file : inputs.jitdumps) guard.reads(file);
  for (const fs::path& file : inputs.perf_maps) guard.reads(file);
  if (inputs.kernel) guard.reads(inputs.host_root + "/proc/kallsyms");
  guard.check();
}

}  // namespace

bool Outputs::needs_stacks() const {
  return dot || !folded.empty() || !pprof.empty() || !hprof.empty() || !html.empty();
}

OutputGuard Outputs::guard() const {
  return OutputGuard()
      .writes("--json", json, OutputFormat::kJson)
      .writes("--folded", folded)
      .writes("--pprof", pprof)
      .writes("--hprof", hprof, OutputFormat::kHprofText)
      .writes("--html", html);
}

void analyze(const Inputs& inputs, const Outputs& outputs) {
  const fs::path path = inputs.trace == "-" ? "/dev/stdin" : inputs.trace;
  guard_inputs(inputs, path, outputs);
  const Disassembler disassembler(outputs.objdump);
  const InputFile recording(path);
  const code::TickProfile ticks =
      code::attribute_ticks(recording, {.host_root = checked_host_root(inputs.host_root),
                                        .gc_marker = inputs.gc_marker,
                                        .event = inputs.event,
                                        .pids = inputs.pids,
                                        .code_logs = read_code_logs(inputs),
                                        .log_directory = inputs.trace.parent_path(),
                                        .name_kernel_symbols = inputs.kernel || inputs.kallsyms,
                                        .kallsyms = open_kallsyms(inputs),
                                        .kallsyms_release = kallsyms_release(inputs),
                                        .allow_truncated = inputs.allow_truncated,
                                        .keep_bodies = outputs.disassemble_top > 0,
                                        .keep_stacks = outputs.needs_stacks()});
  print_warnings(ticks.warnings);

  export_to(outputs.json, [&](const profile::Sink& out) { write_json_report(ticks, out); });
  if (ticks.stacks) export_stacks(*ticks.stacks, outputs);
  if (outputs.dot && ticks.stacks) {
    write_call_graph(*ticks.stacks, write_to_stdout);
  } else {
    write_text_report(ticks, recording.name(), outputs, disassembler, write_to_stdout);
  }
}

}  // namespace deoptcheck::runner::prof
