#include <fmt/format.h>

#include <algorithm>

#include "runner/prof/reports.h"
#include "support/error.h"
#include "support/text.h"

namespace deoptcheck::runner::prof {
namespace {

using profile::code::CodeBody;
using profile::code::SymbolTicks;
using profile::code::TickProfile;
using profile::code::Tier;

double percent_of(uint64_t part, uint64_t whole) { return whole == 0 ? 0 : 100.0 * part / whole; }

class TextReport {
 public:
  TextReport(const TickProfile& ticks, const profile::Sink& out) : ticks_(ticks), out_(out) {}

  void write_sources(const std::string& recording) const {
    constexpr size_t kMostListed = 8;
    const std::vector<std::string>& logs = ticks_.code_logs;
    out_(fmt::format("Perf trace file: {}\n", printable_line(recording)));
    for (size_t i = 0; i < std::min(logs.size(), kMostListed); ++i) {
      out_(fmt::format("Code log: {}\n", printable_line(logs[i])));
    }
    if (logs.size() > kMostListed) out_(fmt::format("and {} more\n", logs.size() - kMostListed));
    out_("\n");
  }

  void write_symbols(const Outputs& outputs, const Disassembler& disassembler) const {
    out_("Ticks per symbol:\n");
    for (size_t i = 0; i < std::min(ticks_.symbols.size(), outputs.top); ++i) {
      const SymbolTicks& symbol = ticks_.symbols[i];
      write_row(symbol.ticks, fmt::format("{} [{}]", symbol.name, symbol.origin));
      if (i < outputs.disassemble_top) write_disassembly(symbol, disassembler);
    }
    if (ticks_.symbols.size() > outputs.top) {
      out_(fmt::format("{:18}and {} more\n", "", ticks_.symbols.size() - outputs.top));
    }
  }

  void write_libraries() const {
    out_("\nTicks per library:\n");
    for (const auto& library : ticks_.libraries) write_row(library.ticks, library.name);
  }

  void write_tiers() const {
    out_("\nTicks per tier:\n");
    for (size_t i = 0; i < profile::code::kTierCount; ++i) {
      const auto tier = static_cast<Tier>(i);
      if (ticks_.ticks_in(tier) > 0) write_row(ticks_.ticks_in(tier), name_of(tier));
    }
  }

  void write_stats() const {
    uint64_t in_v8 = 0;
    for (const SymbolTicks& symbol : ticks_.symbols) {
      if (symbol.name.starts_with("v8::internal::")) in_v8 += symbol.ticks;
    }
    out_(fmt::format("\nStats:\n{:10} total trace events\n{:10} total ticks\n", ticks_.records,
                     ticks_.samples));
    out_(fmt::format("{:10} ticks not in symbols\n", ticks_.outside_symbols));
    write_row(ticks_.unaccounted, "unaccounted ticks");
    write_row(ticks_.ticks_in(Tier::kOptimized), "ticks in optimized code");
    write_row(ticks_.ticks_in(Tier::kBaseline) + ticks_.ticks_in(Tier::kCompiled),
              "ticks in other lazily compiled code");
    write_row(in_v8, "ticks in v8::internal::*");
    out_(fmt::format("{:10} used symbols\n", ticks_.symbols.size()));
  }

 private:
  void write_row(uint64_t count, std::string_view label) const {
    out_(fmt::format("{:10} {:5.1f}% {}\n", count, percent_of(count, ticks_.samples),
                     printable_line(label)));
  }

  void write_note(std::string_view text) const {
    out_(fmt::format("{:16}({})\n", "", printable_line(text)));
  }

  void write_disassembly(const SymbolTicks& symbol, const Disassembler& disassembler) const {
    if (symbol.bodies.empty()) write_note("no disassembly: its machine code is not on this host");
    for (const CodeBody& body : symbol.bodies) {
      if (symbol.bodies.size() > 1) {
        write_note(fmt::format("a version of {} bytes, with {} ticks", body.size, body.ticks));
      }
      try {
        write_instructions(body, disassembler.disassemble(body), symbol.ticks);
      } catch (const InputError& error) {
        write_note(fmt::format("no disassembly: {}", error.what()));
      }
      out_("\n");
    }
  }

  // A sample need not fall on an instruction's first byte.
  void write_instructions(const CodeBody& body, const std::vector<Instruction>& instructions,
                          uint64_t symbol_ticks) const {
    auto tick = body.ticks_by_offset.begin();
    for (size_t i = 0; i < instructions.size(); ++i) {
      const uint64_t end =
          i + 1 < instructions.size() ? instructions[i + 1].address - body.address : UINT64_MAX;
      uint64_t count = 0;
      for (; tick != body.ticks_by_offset.end() && tick->first < end; ++tick) count += tick->second;
      const std::string margin =
          count == 0 ? "" : fmt::format("{:5} | {:6.2f}%", count, percent_of(count, symbol_ticks));
      out_(fmt::format("{:15} {:x}: {}\n", margin, instructions[i].address,
                       printable_line(instructions[i].text)));
    }
  }

  const TickProfile& ticks_;
  const profile::Sink& out_;
};

}  // namespace

void write_text_report(const TickProfile& ticks, const std::string& recording,
                       const Outputs& outputs, const Disassembler& disassembler,
                       const profile::Sink& out) {
  const TextReport report(ticks, out);
  if (!outputs.quiet) report.write_sources(recording);
  report.write_symbols(outputs, disassembler);
  report.write_libraries();
  if (outputs.quiet) return;
  report.write_tiers();
  report.write_stats();
}

}  // namespace deoptcheck::runner::prof
