#include "profile/hprof/hprof_writer.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>

#include "profile/export/by_function.h"
#include "support/text.h"

namespace deoptcheck::profile {
namespace {

enum class HprofDialect : uint8_t { kAndroid, kJdk };

constexpr uint64_t kFirstTraceId = 300001;

struct HprofSample {
  StackProfile::NodeId node;
  uint64_t count;
};

// Java's "%.2f" rounds the shortest decimal form half up; C rounds the exact binary value.
std::string java_two_decimals(double value) {
  std::array<char, 400> buffer{};
  char* end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::fixed).ptr;
  std::string digits(buffer.begin(), end);
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  digits.resize(point + 3, '0');
  const uint64_t hundredths = (std::stoull(digits) + 5) / 10;
  return fmt::format("{}.{:02}", hundredths / 100, hundredths % 100);
}

std::string jdk_row(uint64_t rank, double share, double running_share, uint64_t count,
                    uint64_t trace_id, std::string_view method) {
  return fmt::format("{:4} {:5.2f}% {:5.2f}% {:7} {:5} {}", rank, share * 100, running_share * 100,
                     count, trace_id, method);
}

std::string hprof_location(const Frame& frame, HprofDialect dialect) {
  std::string file = frame.file.empty() ? "Unknown Source" : frame.file;
  if (dialect == HprofDialect::kJdk) {
    if (frame.line >= 0) return fmt::format("{}:{}", file, frame.line);
    return file + (frame.line == Frame::kNativeLine ? ":Native method" : ":Unknown line");
  }
  if (frame.line == Frame::kNativeLine) return "Native Method";
  if (frame.line < 0 || frame.file.empty()) return file;
  return fmt::format("{}:{}", file, frame.line);
}

std::string hprof_date(int64_t unix_nanos) {
  const time_t seconds = unix_nanos / 1'000'000'000;
  tm local{};
  tzset();
  localtime_r(&seconds, &local);
  return fmt::format(std::locale::classic(), "{:%a %b %d %H:%M:%S %Y}", local);
}

std::vector<HprofSample> largest_first(const StackProfile& profile) {
  const bool is_time = profile.info().unit == WeightUnit::kNanoseconds;
  std::vector<HprofSample> samples;
  for (StackProfile::NodeId id = 0; id < profile.nodes().size(); ++id) {
    const uint64_t self = profile.nodes()[id].self;
    const uint64_t count = is_time ? (self + 500) / 1000 : self;
    if (count > 0) samples.push_back({id, count});
  }
  std::ranges::stable_sort(samples, std::greater(), &HprofSample::count);
  return samples;
}

class HprofReport {
 public:
  HprofReport(const StackProfile& profile, HprofDialect dialect, const Sink& out)
      : threads_(profile.threads()),
        profile_(dialect == HprofDialect::kJdk ? join_threads(drop_descriptors(profile))
                                               : drop_descriptors(profile)),
        samples_(largest_first(profile_)),
        dialect_(dialect),
        out_(out) {}

  Warnings write() const {
    if (dialect_ == HprofDialect::kJdk) {
      out_(fmt::format("JAVA PROFILE 1.0.1, created {}\n\n--------\n\n", date()));
    }
    write_threads();
    std::vector<StackProfile::NodeId> sampled(samples_.size());
    std::ranges::transform(samples_, sampled.begin(), &HprofSample::node);
    StackLister stacks(profile_, sampled);
    write_traces(stacks);
    write_table();
    return stacks.warnings();
  }

 private:
  std::string date() const { return hprof_date(profile_.info().start_unix_nanos); }

  void write_threads() const {
    size_t object = 0;
    for (const ProfileThread& thread : threads_) {
      out_(fmt::format("THREAD START (obj={}, id = {}, name=\"{}\", group=\"{}\")\n", ++object,
                       thread.id, printable_line(thread_label(thread)),
                       printable_line(thread.group)));
    }
    for (const ProfileThread& thread : threads_) {
      if (thread.ended) out_(fmt::format("THREAD END (id = {})\n", thread.id));
    }
  }

  // The format has no escapes, so a name must stay on its line.
  std::string frame_line(const Frame& frame) const {
    return '\t' + printable_line(frame.label() + '(' + hprof_location(frame, dialect_)) + ")\n";
  }

  void write_traces(StackLister& stacks) const {
    std::vector<std::string> lines;
    lines.reserve(stacks.frames().size());
    for (const Frame& frame : stacks.frames()) lines.push_back(frame_line(frame));

    uint64_t trace_id = kFirstTraceId;
    for (const HprofSample& sample : samples_) {
      const StackProfile::Node& node = profile_.nodes()[sample.node];
      out_(dialect_ == HprofDialect::kJdk ? fmt::format("TRACE {}:\n", trace_id)
                                          : fmt::format("TRACE {}: (thread={})\n", trace_id,
                                                        profile_.threads()[node.thread].id));
      ++trace_id;
      if (node.is_root()) out_(frame_line(no_frames_));
      for (const StackProfile::FrameId id : stacks.innermost_first(sample.node)) out_(lines[id]);
    }
  }

  void write_table() const {
    uint64_t total = 0;
    for (const HprofSample& sample : samples_) total += sample.count;
    out_(fmt::format("CPU SAMPLES BEGIN (total = {}) {}\n", total, date()));
    out_("rank   self  accum   count trace method\n");
    const auto row = dialect_ == HprofDialect::kJdk ? jdk_row : hprof_row;
    double running = 0;
    for (size_t i = 0; i < samples_.size(); ++i) {
      const StackProfile::Node& node = profile_.nodes()[samples_[i].node];
      const Frame& top = node.is_root() ? no_frames_ : profile_.frames()[node.frame];
      const double share = static_cast<double>(samples_[i].count) / static_cast<double>(total);
      running += share;
      out_(row(i + 1, share, running, samples_[i].count, kFirstTraceId + i,
               printable_line(top.label())) +
           '\n');
    }
    out_("CPU SAMPLES END\n");
  }

  // Readers of the format expect a class and a method in every stack.
  const Frame no_frames_{"<unknown>", "<no-frames>"};
  const std::vector<ProfileThread>& threads_;
  StackProfile profile_;
  std::vector<HprofSample> samples_;
  HprofDialect dialect_;
  const Sink& out_;
};

}  // namespace

std::string hprof_row(uint64_t rank, double share, double running_share, uint64_t count,
                      uint64_t trace_id, std::string_view method) {
  return fmt::format(" {:3} {:>5}% {:>5}%  {:6}  {:4} {}", rank, java_two_decimals(share * 100),
                     java_two_decimals(running_share * 100), count, trace_id, method);
}

Warnings write_hprof(const StackProfile& profile, const Sink& out) {
  return HprofReport(profile, HprofDialect::kAndroid, out).write();
}

Warnings write_jdk_hprof(const StackProfile& profile, const Sink& out) {
  return HprofReport(profile, HprofDialect::kJdk, out).write();
}

}  // namespace deoptcheck::profile
