#include <elf.h>

#include <array>
#include <unordered_map>

#include "profile/code/code_log.h"
#include "profile/code/text_lines.h"
#include "profile/perf/cursor.h"

namespace deoptcheck::profile::code {
namespace {

using NamesByNumber = std::unordered_map<uint64_t, std::string_view>;

Machine read_architecture(const InputFile& file, perf::Cursor& in) {
  constexpr std::array<std::pair<std::string_view, Machine>, 10> kArchitectures = {{
      {"x64", {EM_X86_64, true}},
      {"ia32", {EM_386, false}},
      {"arm64", {EM_AARCH64, true}},
      {"arm", {EM_ARM, false}},
      {"mips", {EM_MIPS, false}},
      {"mips64", {EM_MIPS, true}},
      {"ppc64", {EM_PPC64, true}},
      {"riscv64", {EM_RISCV, true}},
      {"riscv32", {EM_RISCV, false}},
      {"loong64", {258, true}},
  }};
  const std::string_view head = file.bytes().substr(0, 16);
  for (const auto& [name, machine] : kArchitectures) {
    if (head.substr(0, head.find('\0')) != name) continue;
    in.c_string();
    return machine;
  }
  file.fail_as_not("a V8 code log (node --ll-prof)");
}

NamesByNumber read_snapshot_names(const InputFile& file) {
  NamesByNumber names;
  for_each_line(file.bytes(), [&](std::string_view line, size_t number) {
    constexpr std::string_view kTag = "snapshot-code-name,";
    if (!line.starts_with(kTag)) return;
    line.remove_prefix(kTag.size());
    const size_t comma = std::min(line.find(','), line.size());
    const std::optional<uint64_t> position = parse_number(line.substr(0, comma), 10);
    line.remove_prefix(comma);
    if (!position || line.size() < 3 || !line.starts_with(",\"") || !line.ends_with('"')) {
      file.fail(fmt::format("line {}: expected {}POSITION,\"NAME\"", number, kTag));
    }
    names[*position] = line.substr(2, line.size() - 3);
  });
  if (names.empty()) file.fail_as_not("a V8 snapshot log");
  return names;
}

// The records are C structs with their natural padding, so every field takes one machine word.
class V8RecordReader {
 public:
  V8RecordReader(perf::Cursor in, CodeLog& log, NamesByNumber snapshot_names)
      : in_(in), log_(log), names_by_position_(std::move(snapshot_names)) {}

  void read_all() {
    while (!in_.has_only_blanks_left()) read_record();
  }

 private:
  using Kind = CodeChange::Kind;

  uint64_t pointer() { return log_.machine.is_64_bit ? in_.u64() : in_.u32(); }

  uint32_t count() {
    const auto value = static_cast<uint32_t>(pointer());
    if (value > INT32_MAX) in_.fail("a negative size");
    return value;
  }

  void read_record() {
    const perf::Cursor start = in_;
    switch (const uint8_t tag = in_.u8()) {
      case 'C':
        return read_creation();
      case 'M':
        return log_.add({.kind = Kind::kMove, .address = pointer(), .destination = pointer()});
      case 'D':
        return log_.add({.kind = Kind::kDelete, .address = pointer()});
      case 'G':
        if (!names_by_address_.empty()) names_by_address_ = NamesByNumber();
        return log_.add({.kind = Kind::kGc});
      case 'P':
        return read_snapshot_position();
      default:
        start.fail(fmt::format("an unknown record, with the tag {:#04x}", tag));
    }
  }

  void read_creation() {
    const uint32_t name_size = count();
    CodeChange change{.address = pointer(), .size = count()};
    change.name = in_.bytes(name_size);
    change.instructions = in_.bytes(change.size);
    if (const auto known = names_by_address_.find(change.address);
        known != names_by_address_.end()) {
      change.name = known->second;
      change.from_snapshot = true;
    }
    log_.add(change);
  }

  void read_snapshot_position() {
    const uint64_t address = pointer();
    if (const auto known = names_by_position_.find(count()); known != names_by_position_.end()) {
      names_by_address_[address] = known->second;
    }
  }

  perf::Cursor in_;
  CodeLog& log_;
  NamesByNumber names_by_position_;
  NamesByNumber names_by_address_;
};

}  // namespace

CodeLog read_v8_log(const InputFile& file, const std::optional<InputFile>& snapshot_log) {
  perf::Cursor in(file);
  CodeLog log{
      .files = {file}, .clock = CodeLog::Clock::kGcMarkers, .machine = read_architecture(file, in)};
  NamesByNumber snapshot_names;
  if (snapshot_log) {
    log.files.push_back(*snapshot_log);
    snapshot_names = read_snapshot_names(*snapshot_log);
  }
  try {
    V8RecordReader(in, log, std::move(snapshot_names)).read_all();
  } catch (const perf::TruncatedInput& error) {
    log.truncation = error.what();
  }
  return log;
}

}  // namespace deoptcheck::profile::code
