#include "profile/hprof/hprof_reader.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "profile/hprof/hprof_lines.h"
#include "support/text.h"

namespace deoptcheck::profile {
namespace {

class HprofReader {
 public:
  explicit HprofReader(InputFile& input) : input_(input) {}

  HprofText read() {
    if (input_.peek(3).starts_with("\xEF\xBB\xBF")) input_.skip(3);
    for (std::string_view line = input_.line(); !line.empty(); line = input_.line()) {
      if (input_.offset() > kMaxHprofBytes) {
        input_.fail(fmt::format("over the limit of {} MiB", kMaxHprofBytes / kMiB));
      }
      is_whole_ = line.ends_with('\n');
      if (!trim(line).empty()) read_line(trim(line), line[0] == '\t' || line[0] == ' ');
    }
    if (tables_ == 0) {
      input_.fail(has_times_ ? "it has a CPU TIME report, and only CPU SAMPLES can be read: record "
                               "with cpu=samples"
                             : "it has no CPU SAMPLES report");
    }
    build_profile();
    return std::move(result_);
  }

 private:
  enum class Part : uint8_t { kBetween, kPreamble, kTrace, kTable };

  struct Trace {
    std::optional<uint64_t> thread;
    std::vector<uint32_t> innermost_first;  // indexes into frames_
  };

  // The last line of a file that was cut short may be anything.
  template <typename Value>
  bool accept(const std::optional<Value>& value, std::string_view line, std::string_view expected) {
    if (value || !is_whole_) return value.has_value();
    input_.fail_at_line(
        fmt::format("expected {}, found \"{}\"", expected, printable(abbreviate(line, 60))));
  }

  void read_line(std::string_view line, bool is_indented) {
    if (part_ == Part::kPreamble) {
      if (line.starts_with("--------")) part_ = Part::kBetween;
    } else if (part_ == Part::kTable) {
      read_table_line(line);
    } else if (part_ == Part::kTrace && is_indented) {
      read_frame(line);
    } else {
      part_ = Part::kBetween;
      read_heading(line);
    }
  }

  void read_heading(std::string_view line) {
    if (line.starts_with("JAVA PROFILE ")) {
      part_ = Part::kPreamble;
    } else if (line.starts_with("THREAD START")) {
      const auto thread = hprof::parse_thread_start(line);
      if (accept(thread, line, "a thread's id, name and group")) threads_[thread->id] = *thread;
    } else if (line.starts_with("THREAD END")) {
      const auto id = hprof::parse_thread_end(line);
      if (accept(id, line, "a thread's id") && threads_.contains(*id)) threads_[*id].ended = true;
    } else if (line.starts_with("TRACE ")) {
      const auto heading = hprof::parse_trace_heading(line);
      if (!accept(heading, line, "a trace's id")) return;
      trace_ = &(traces_[heading->id] = {heading->thread, {}});
      part_ = Part::kTrace;
    } else if (line.starts_with("CPU SAMPLES BEGIN")) {
      const auto heading = hprof::parse_table_heading(line);
      if (accept(heading, line, "the total of samples")) begin_table(*heading);
    } else if (line.starts_with("CPU TIME")) {
      has_times_ = true;
    }
  }

  void read_frame(std::string_view line) {
    if (line == "<empty>" || line.starts_with("<unknown>.<no-frames>(")) return;
    const auto [known, is_new] = frame_indexes_.try_emplace(std::string(line), frames_.size());
    if (is_new) {
      const std::optional<Frame> frame = hprof::parse_frame(line);
      if (!accept(frame, line, "a frame such as a.B.c(B.java:1)")) return;
      frames_.push_back(*frame);
    }
    trace_->innermost_first.push_back(known->second);
  }

  void begin_table(const hprof::TableHeading& heading) {
    if (heading.total > INT64_MAX) input_.fail_at_line("the total does not fit in 63 bits");
    heading_ = heading;
    counts_.clear();
    counted_ = 0;
    ++tables_;
    part_ = Part::kTable;
  }

  void read_table_line(std::string_view line) {
    if (line == "CPU SAMPLES END") part_ = Part::kBetween;
    if (part_ != Part::kTable || line.starts_with("rank ")) return;
    const auto row = hprof::parse_table_row(line);
    if (!accept(row, line, "a row of rank, self, accum, count, trace and method")) return;
    if (!traces_.contains(row->trace)) {
      input_.fail_at_line(fmt::format("there is no TRACE {} before this row", row->trace));
    }
    if (row->count > heading_.total - counted_) {
      input_.fail_at_line(fmt::format("the counts pass the total of {}", heading_.total));
    }
    counted_ += row->count;
    counts_[row->trace] += row->count;
  }

  StackProfile::NodeId root_of(std::optional<uint64_t> thread) {
    // Without thread=y, the JDK's agent joins the stacks of all threads.
    return result_.profile.add_thread(thread ? ProfileThread{*thread}
                                             : ProfileThread{0, "any thread"});
  }

  void build_profile() {
    StackProfile& profile = result_.profile;
    profile.set_info(
        {.title = input_.path().filename(), .start_unix_nanos = heading_.start_unix_nanos});
    for (const auto& [id, thread] : threads_) profile.add_thread(thread);
    for (const auto& [id, count] : counts_) {
      const Trace& trace = traces_.at(id);
      StackProfile::NodeId node = root_of(trace.thread);
      for (size_t i = trace.innermost_first.size(); i-- > 0;) {
        node = profile.add_child(node, profile.add_frame(frames_[trace.innermost_first[i]]));
      }
      profile.add_weight(node, count);
    }
    // The JDK's agent leaves out rows below its cutoff, but counts them in the total.
    if (counted_ < heading_.total) {
      const std::array stack = {profile.add_frame({"<unknown>", "<not-listed>"})};
      profile.add_stack(root_of(std::nullopt), stack, heading_.total - counted_);
    }
    if (part_ == Part::kTable) {
      result_.warnings.push_back(fmt::format("the report is truncated: it lists {} of {} samples",
                                             counted_, heading_.total));
    }
    if (tables_ > 1) {
      result_.warnings.push_back(fmt::format("it has {} reports; this is the last", tables_));
    }
  }

  InputFile& input_;
  HprofText result_;
  Part part_ = Part::kBetween;
  bool is_whole_ = true;
  bool has_times_ = false;
  std::map<uint64_t, ProfileThread> threads_;
  std::vector<Frame> frames_;
  std::unordered_map<std::string, uint32_t> frame_indexes_;
  std::map<uint64_t, Trace> traces_;
  Trace* trace_ = nullptr;

  size_t tables_ = 0;
  hprof::TableHeading heading_{};
  std::map<uint64_t, uint64_t> counts_;  // by trace
  uint64_t counted_ = 0;
};

}  // namespace

HprofText read_hprof(InputFile& input) { return HprofReader(input).read(); }

}  // namespace deoptcheck::profile
