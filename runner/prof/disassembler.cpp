#include "runner/prof/disassembler.h"

#include <fmt/format.h>

#include "profile/code/elf_wrapper.h"
#include "profile/code/text_lines.h"
#include "runner/prof/analysis.h"
#include "support/error.h"
#include "support/process.h"
#include "support/temp_chain.h"

namespace deoptcheck::runner::prof {
namespace {

bool is_runnable(const std::string& program) {
  if (program.find('/') == std::string::npos) return find_on_path(program).has_value();
  std::error_code ignored;
  return fs::is_regular_file(program, ignored) && ::access(program.c_str(), X_OK) == 0;
}

}  // namespace

Disassembler::Disassembler(const std::string& objdump) : objdump_(objdump) {
  if (is_runnable(objdump)) return;
  if (objdump != Outputs::kDefaultObjdump) {
    fmt::print(stderr, "Cannot find {}, falling back to default objdump\n", printable(objdump));
  }
  objdump_ = is_runnable(Outputs::kDefaultObjdump) ? Outputs::kDefaultObjdump : "objdump";
}

std::vector<Instruction> Disassembler::disassemble(const profile::code::CodeBody& body) const {
  if (!body.elf_file.empty()) {
    return run({fmt::format("--start-address={:#x}", body.address),
                fmt::format("--stop-address={:#x}", body.address + body.size),
                fs::absolute(body.elf_file)});
  }
  if (body.instructions.empty()) throw InputError("a perf map holds no machine code");
  const TempDirectory scratch("deoptcheck-prof-");
  const fs::path object = scratch.path() / "code.o";
  write_file(object, profile::code::wrap_in_elf(body.instructions, body.machine));
  return run({object});
}

std::vector<Instruction> Disassembler::run(const std::vector<std::string>& arguments) const {
  Command command{.argv = {objdump_, "--disassemble", "--demangle", "--no-show-raw-insn"},
                  .set_environment = {"LC_ALL=C"}};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  const CommandOutput output = run_command(command);

  std::vector<Instruction> instructions;
  std::string_view complaint = "it printed no instructions";
  profile::code::for_each_line(output.text, [&](std::string_view line, size_t) {
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos) return;
    if (const auto address = profile::code::parse_number(line.substr(0, colon), 16)) {
      instructions.push_back({*address, std::string(trim(line.substr(colon + 1)))});
    } else if (!output.status.ok()) {
      complaint = line;
    }
  });
  if (instructions.empty() || !output.status.ok()) {
    throw InputError(fmt::format("{} {}: {}; --objdump picks one for another architecture",
                                 objdump_, output.status.describe(), abbreviate(complaint, 200)));
  }
  return instructions;
}

}  // namespace deoptcheck::runner::prof
