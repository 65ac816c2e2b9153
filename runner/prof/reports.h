#pragma once

#include "profile/code/tick_profile.h"
#include "profile/export/sink.h"
#include "runner/prof/analysis.h"
#include "runner/prof/disassembler.h"

namespace deoptcheck::runner::prof {

// The report of V8's ll_prof, and the ticks of each tier.
void write_text_report(const profile::code::TickProfile& ticks, const std::string& recording,
                       const Outputs& outputs, const Disassembler& disassembler,
                       const profile::Sink& out);

void write_json_report(const profile::code::TickProfile& ticks, const profile::Sink& out);

// For Graphviz. An edge counts the samples whose stacks hold that call.
void write_call_graph(const profile::StackProfile& stacks, const profile::Sink& out);

}  // namespace deoptcheck::runner::prof
