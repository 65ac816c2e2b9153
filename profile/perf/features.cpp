#include "profile/perf/features.h"

#include <linux/perf_event.h>

#include "profile/perf/simpleperf_files.h"
#include "support/text.h"

namespace deoptcheck::profile::perf {
namespace {

constexpr uint64_t kBuildIdFeature = 2;
constexpr uint64_t kKernelReleaseFeature = 4;
constexpr uint64_t kEventNamesFeature = 12;
constexpr uint64_t kSimpleperfFilesFeature = 128;
constexpr uint64_t kSimpleperfInfoFeature = 129;
constexpr uint64_t kSimpleperfProtobufFilesFeature = 132;

void read_build_ids(Cursor section, Metadata& metadata) {
  while (!section.at_end()) {
    const auto header = section.read<perf_event_header>();
    if (header.size < sizeof header) section.fail("a build id is shorter than its header");
    read_build_id(header.misc, section.part(header.size - sizeof header), metadata);
  }
}

void read_event_names(Cursor section, Metadata& metadata) {
  const uint32_t count = section.u32();
  const uint32_t attribute_size = section.u32();
  for (uint32_t i = 0; i < count && i < metadata.counters.size(); ++i) {
    section.skip(attribute_size);
    const uint32_t ids = section.u32();
    metadata.counters[i].name = section.part(section.u32()).c_string();
    section.array(ids, sizeof(uint64_t));
  }
}

void read_simpleperf_info(Cursor section, Metadata& metadata) {
  while (!section.at_end()) {
    const std::string_view key = section.c_string();
    if (key.empty()) break;  // padding
    const std::string_view value = section.c_string();
    if (key != "event_type_info") continue;
    const std::vector<std::string_view> lines = split(value, '\n');
    if (lines.size() != metadata.counters.size()) continue;
    for (size_t i = 0; i < lines.size(); ++i) {
      metadata.counters[i].name = lines[i].substr(0, lines[i].find(','));
    }
  }
}

}  // namespace

std::string format_build_id(std::string_view bytes) {
  bytes = bytes.substr(0, 20);
  while (bytes.ends_with('\0')) bytes.remove_suffix(1);
  std::string text;
  for (const unsigned char byte : bytes) text += fmt::format("{:02x}", byte);
  return text;
}

void read_build_id(uint16_t misc, Cursor body, Metadata& metadata) {
  constexpr uint16_t kHasSize = 1 << 15;
  body.skip(sizeof(uint32_t));  // pid
  std::string_view id = body.bytes(20);
  const uint8_t size = body.u8();
  if ((misc & kHasSize) != 0) id = id.substr(0, size);
  body.skip(3);
  metadata.build_ids[std::string(body.c_string())] = format_build_id(id);
}

void read_feature(uint64_t feature, Cursor section, Metadata& metadata) {
  if (feature >= kSimpleperfFilesFeature) metadata.from_simpleperf = true;
  switch (feature) {
    case kBuildIdFeature:
      return read_build_ids(section, metadata);
    case kKernelReleaseFeature:
      metadata.kernel_release = section.part(section.u32()).c_string();
      return;
    case kEventNamesFeature:
      return read_event_names(section, metadata);
    case kSimpleperfFilesFeature:
      return read_packed_device_files(section, metadata);
    case kSimpleperfInfoFeature:
      return read_simpleperf_info(section, metadata);
    case kSimpleperfProtobufFilesFeature:
      return read_protobuf_device_files(section, metadata);
    default:
      return;
  }
}

}  // namespace deoptcheck::profile::perf
