#include "profile/trace/conversions.h"

#include "profile/export/folded_writer.h"
#include "profile/export/html_writer.h"
#include "profile/export/pprof_writer.h"
#include "profile/hprof/hprof_writer.h"
#include "profile/trace/chrome_writer.h"
#include "profile/trace/trace_views.h"
#include "support/error.h"

namespace deoptcheck::profile {
namespace {

template <Warnings (*kWrite)(const StackProfile&, const Sink&)>
Warnings convert_stacks(const ProfileFile& file, const Sink& out) {
  return kWrite(file.stacks(), out);
}

Warnings convert_to_chrome(const ProfileFile& file, const Sink& out) {
  if (file.trace() == nullptr) {
    throw InputError(file.path().string() +
                     ": hprof text has no times to put on a timeline; html gives a flame graph");
  }
  write_chrome_trace(*file.trace(), out);
  return {};
}

Warnings convert_to_html(const ProfileFile& file, const Sink& out) {
  StackProfile stacks = file.stacks();
  const Timeline timeline =
      file.trace() != nullptr ? longest_calls(*file.trace(), stacks, kMaxHtmlBoxes) : Timeline();
  write_html(stacks, timeline, file.warnings(), out);
  return {};
}

constexpr Conversion kConversions[] = {
    {"hprof", convert_stacks<write_hprof>}, {"hprof-jdk", convert_stacks<write_jdk_hprof>},
    {"chrome", convert_to_chrome},          {"folded", convert_stacks<write_folded>},
    {"pprof", convert_stacks<write_pprof>}, {"html", convert_to_html},
};

}  // namespace

std::span<const Conversion> conversions() { return kConversions; }

}  // namespace deoptcheck::profile
