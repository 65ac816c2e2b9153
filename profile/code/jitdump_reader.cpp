#include <elf.h>

#include <algorithm>

#include "profile/code/code_log.h"
#include "profile/code/jitdump_format.h"
#include "profile/perf/cursor.h"

namespace deoptcheck::profile::code {
namespace {

void read_jitdump_record(perf::Cursor& in, CodeLog& log) {
  const auto header = in.read<jitdump::RecordHeader>();
  if (header.size < sizeof header) in.fail("a record is shorter than its header");
  perf::Cursor body = in.part(header.size - sizeof header);
  if (header.type == jitdump::kLoad) {
    const auto load = body.read<jitdump::Load>();
    CodeChange change{.time = header.time, .address = load.address, .size = load.size};
    change.name = body.c_string();
    // perf takes the instructions from the record's end, whatever padding precedes them.
    if (load.size < body.rest().size()) body.skip(body.rest().size() - load.size);
    change.instructions = body.bytes(load.size);
    log.add(change);
  } else if (header.type == jitdump::kMove) {
    const auto move = body.read<jitdump::Move>();
    log.add({.kind = CodeChange::Kind::kMove,
             .time = header.time,
             .address = move.old_address,
             .destination = move.new_address});
  }
}

}  // namespace

CodeLog read_jitdump(const InputFile& file) {
  if (file.bytes().starts_with("JiTD")) file.fail("big-endian jitdumps are not supported");
  if (!file.bytes().starts_with("DTiJ")) file.fail_as_not("a jitdump");
  perf::Cursor in(file);
  const auto header = in.read<jitdump::FileHeader>();
  if (header.size < sizeof header) in.fail("the header is too short");
  in.skip(header.size - sizeof header);

  const auto machine = static_cast<uint16_t>(header.elf_machine);
  const bool uses_cycle_counter = (header.flags & jitdump::kUsesCycleCounter) != 0;
  CodeLog log{.files = {file},
              .clock = uses_cycle_counter ? CodeLog::Clock::kNone : CodeLog::Clock::kMonotonic,
              .machine = {machine, machine != EM_386 && machine != EM_ARM},
              .pid = header.pid};
  try {
    while (!in.has_only_blanks_left()) read_jitdump_record(in, log);
  } catch (const perf::TruncatedInput& error) {
    log.truncation = error.what();
  }
  // Threads may write their records in another order than they stamped them.
  if (!std::ranges::is_sorted(log.changes, {}, &CodeChange::time)) {
    std::ranges::stable_sort(log.changes, {}, &CodeChange::time);
  }
  return log;
}

}  // namespace deoptcheck::profile::code
