#include "profile/export/pprof_writer.h"

#include <algorithm>
#include <array>
#include <protozero/pbf_builder.hpp>

#include "profile/export/gzip_writer.h"
#include "support/text.h"

namespace deoptcheck::profile {
namespace {

using protozero::pbf_builder;
using protozero::pbf_tag_type;

// The field numbers of profile.proto.
enum class PprofProfile : pbf_tag_type {
  kSampleType = 1,
  kSample = 2,
  kMapping = 3,
  kLocation = 4,
  kFunction = 5,
  kStringTable = 6,
  kTimeNanos = 9,
  kDurationNanos = 10,
  kDefaultSampleType = 14,
};
enum class PprofValueType : pbf_tag_type { kType = 1, kUnit = 2 };
enum class PprofSample : pbf_tag_type { kLocationId = 1, kValue = 2, kLabel = 3 };
enum class PprofLabel : pbf_tag_type { kKey = 1, kText = 2 };
enum class PprofMapping : pbf_tag_type { kId = 1, kFilename = 5, kHasFunctions = 7 };
enum class PprofLocation : pbf_tag_type { kId = 1, kMappingId = 2, kLine = 4 };
enum class PprofLine : pbf_tag_type { kFunctionId = 1, kLine = 2 };
enum class PprofFunction : pbf_tag_type { kId = 1, kName = 2, kSystemName = 3, kFilename = 4 };

constexpr uint64_t kPprofMappingId = 1;

std::vector<StackProfile::NodeId> sampled_nodes(const StackProfile& profile) {
  std::vector<StackProfile::NodeId> ids;
  for (StackProfile::NodeId id = 0; id < profile.nodes().size(); ++id) {
    if (profile.nodes()[id].self != 0 || profile.nodes()[id].calls != 0) ids.push_back(id);
  }
  return ids;
}

// A message is the sum of its fields, so each is sent on as soon as it is whole.
class PprofEncoder {
 public:
  PprofEncoder(const StackProfile& profile, const Sink& out)
      : profile_(profile),
        sampled_(sampled_nodes(profile)),
        stacks_(profile, sampled_),
        gzip_(out),
        counts_calls_(std::ranges::any_of(profile.nodes(), &StackProfile::Node::calls)) {}

  Warnings write() {
    intern("");
    add_header();
    for (StackProfile::FrameId id = 0; id < stacks_.frames().size(); ++id) {
      add_location(id + 1, stacks_.frames()[id]);
      flush();
    }
    add_location(no_frames_id(), {.name = "(no frames)"});
    for (const StackProfile::NodeId id : sampled_) {
      add_sample(id);
      flush();
    }
    for (const std::string* text : strings_) {
      message_.add_string(PprofProfile::kStringTable, valid_utf8(*text));
      flush();
    }
    gzip_.finish();
    return stacks_.warnings();
  }

 private:
  uint64_t no_frames_id() const { return stacks_.frames().size() + 1; }

  void flush() {
    gzip_.write(bytes_);
    bytes_.clear();
  }

  int64_t intern(const std::string& text) {
    const auto [entry, is_new] = string_ids_.try_emplace(text, strings_.size());
    if (is_new) strings_.push_back(&entry->first);
    return entry->second;
  }

  void add_sample_type(const std::string& type, const std::string& unit) {
    pbf_builder<PprofValueType> field(message_, PprofProfile::kSampleType);
    field.add_int64(PprofValueType::kType, intern(type));
    field.add_int64(PprofValueType::kUnit, intern(unit));
  }

  void add_header() {
    const ProfileInfo& info = profile_.info();
    if (counts_calls_) add_sample_type("calls", "count");
    add_sample_type(info.event, info.unit == WeightUnit::kNanoseconds ? "nanoseconds" : "count");
    message_.add_int64(PprofProfile::kDefaultSampleType, intern(info.event));
    message_.add_int64(PprofProfile::kTimeNanos, info.start_unix_nanos);
    message_.add_uint64(PprofProfile::kDurationNanos, info.duration_nanos);
    // Without a mapping that says so, pprof looks for a binary to take the names from.
    pbf_builder<PprofMapping> mapping(message_, PprofProfile::kMapping);
    mapping.add_uint64(PprofMapping::kId, kPprofMappingId);
    mapping.add_int64(PprofMapping::kFilename, intern(info.title));
    mapping.add_bool(PprofMapping::kHasFunctions, true);
  }

  // Each frame is a function and a location of the same id; pprof joins equal functions.
  void add_location(uint64_t id, const Frame& frame) {
    {
      pbf_builder<PprofFunction> function(message_, PprofProfile::kFunction);
      function.add_uint64(PprofFunction::kId, id);
      function.add_int64(PprofFunction::kName, intern(frame.label()));
      // pprof takes a name that equals its system name for C++, and cuts "<init>" out of it.
      if (!frame.descriptor.empty()) {
        function.add_int64(PprofFunction::kSystemName, intern(frame.label() + frame.descriptor));
      }
      function.add_int64(PprofFunction::kFilename, intern(frame.file));
    }
    pbf_builder<PprofLocation> location(message_, PprofProfile::kLocation);
    location.add_uint64(PprofLocation::kId, id);
    location.add_uint64(PprofLocation::kMappingId, kPprofMappingId);
    pbf_builder<PprofLine> line(location, PprofLocation::kLine);
    line.add_uint64(PprofLine::kFunctionId, id);
    line.add_int64(PprofLine::kLine, std::max(frame.line, 0));
  }

  void add_label(pbf_builder<PprofSample>& sample, const std::string& key,
                 const std::string& text) {
    pbf_builder<PprofLabel> label(sample, PprofSample::kLabel);
    label.add_int64(PprofLabel::kKey, intern(key));
    label.add_int64(PprofLabel::kText, intern(text));
  }

  void add_sample(StackProfile::NodeId id) {
    const StackProfile::Node& node = profile_.nodes()[id];
    std::vector<uint64_t> locations;
    for (const StackProfile::FrameId frame : stacks_.innermost_first(id)) {
      locations.push_back(frame + 1);
    }
    if (locations.empty()) locations.push_back(no_frames_id());
    const std::array<uint64_t, 2> values = {node.calls, node.self};

    pbf_builder<PprofSample> sample(message_, PprofProfile::kSample);
    sample.add_packed_uint64(PprofSample::kLocationId, locations.begin(), locations.end());
    sample.add_packed_uint64(PprofSample::kValue, values.begin() + (counts_calls_ ? 0 : 1),
                             values.end());
    const ProfileThread& thread = profile_.threads()[node.thread];
    add_label(sample, "thread", thread_label(thread));
    add_label(sample, "thread_id", std::to_string(thread.id));
  }

  const StackProfile& profile_;
  std::vector<StackProfile::NodeId> sampled_;
  StackLister stacks_;
  GzipWriter gzip_;
  bool counts_calls_;
  std::string bytes_;
  pbf_builder<PprofProfile> message_{bytes_};
  std::unordered_map<std::string, int64_t> string_ids_;
  std::vector<const std::string*> strings_;
};

}  // namespace

Warnings write_pprof(const StackProfile& profile, const Sink& out) {
  return PprofEncoder(profile, out).write();
}

}  // namespace deoptcheck::profile
