#include "profile/perf/recording_reader.h"

#include "profile/perf/features.h"

namespace deoptcheck::profile::perf {
namespace {

constexpr std::string_view kRecordingMagic = "PERFILE2";
constexpr uint64_t kPipeHeaderSize = 16;
constexpr uint64_t kSectionDescriptorSize = 16;

// The records that the tools add to the kernel's.
enum ToolRecord : uint32_t {
  kAttributeRecord = 64,
  kTracingDataRecord = 66,
  kBuildIdRecord = 67,
  kEndOfRoundRecord = 68,
  kAuxTraceRecord = 71,
  kFeatureRecord = 80,
  kCompressedRecord = 81,
  kAlignedCompressedRecord = 83,
  kSimpleperfEventIdRecord = 32774,
};

Cursor read_record_body(const perf_event_header& header, Cursor& records) {
  if (header.size < sizeof header) records.fail("a record is shorter than its header");
  return records.part(header.size - sizeof header);
}

}  // namespace

RecordingReader::RecordingReader(InputFile file) : file_(std::move(file)) {
  const std::string_view magic = file_.bytes().substr(0, kRecordingMagic.size());
  if (magic == "2ELIFREP") file_.fail("recordings from big-endian machines are not supported");
  if (magic.empty() || !kRecordingMagic.starts_with(magic)) file_.fail_as_not("a perf recording");
  Cursor header(file_);
  header.skip(kRecordingMagic.size());
  if (header.u64() == kPipeHeaderSize) {
    data_begin_ = kPipeHeaderSize;
    data_end_ = file_.bytes().size();
  } else {
    read_file_header(header);
  }
}

Cursor RecordingReader::section(Cursor& descriptor) const {
  Cursor whole(file_);
  whole.skip(descriptor.u64());
  return whole.part(descriptor.u64());
}

void RecordingReader::read_file_header(Cursor header) {
  const uint64_t entry_size = header.u64();
  if (entry_size < kSectionDescriptorSize) header.fail("an event's description is too short");
  for (Cursor entries = section(header); !entries.at_end();) {
    const Cursor attribute = entries.part(entry_size - kSectionDescriptorSize);
    decoder_.add_counter(attribute, section(entries));
  }
  if (metadata_.counters.empty()) header.fail("no event is described");

  data_begin_ = header.u64();
  const uint64_t data_size = header.u64();
  header.skip(kSectionDescriptorSize);  // event types, long unused
  const std::string_view features = header.bytes(32);
  Cursor rest(file_);
  rest.skip(data_begin_);
  data_end_ = file_.bytes().size();
  if (data_size == 0) {
    truncation_ = file_.name() + ": truncated: the recorder was killed, or is still running";
    return;
  }
  try {
    rest.skip(data_size);
    data_end_ = rest.offset();
    read_features(features, rest);
  } catch (const TruncatedInput& error) {
    truncation_ = error.what();
  }
}

void RecordingReader::read_features(std::string_view present, Cursor descriptors) {
  constexpr size_t kDirectoryFeature = 24;
  constexpr size_t kSimpleperfInitialMappingsFeature = 134;
  for (size_t feature = 0; feature < 8 * present.size(); ++feature) {
    if ((present[feature / 8] >> (feature % 8) & 1) == 0) continue;
    if (feature == kDirectoryFeature) {
      file_.fail("recordings in several files are not supported; record without --threads");
    }
    const Cursor content = section(descriptors);
    if (feature == kSimpleperfInitialMappingsFeature) initial_mappings_ = content;
    read_feature(feature, content, metadata_);
  }
}

void RecordingReader::read(const EventHandler& handler) {
  TimeSorter sorter(handler);
  try {
    if (initial_mappings_) {
      const uint64_t end = initial_mappings_->offset() + initial_mappings_->rest().size();
      read_records(*initial_mappings_, end, sorter);
    }
    Cursor records(file_);
    records.skip(data_begin_);
    read_records(records, data_end_, sorter);
  } catch (const TruncatedInput& error) {
    if (truncation_.empty()) truncation_ = error.what();
  }
  sorter.finish();
  if (truncation_.empty() && decompressor_ && decompressor_->is_inside_record()) {
    truncation_ = file_.name() + ": truncated inside a compressed record";
  }
  if (truncation_.empty() && metadata_.counters.empty()) {
    truncation_ = file_.name() + ": truncated before any event's description";
  }
  if (!truncation_.empty()) throw TruncatedInput(truncation_);
}

void RecordingReader::read_records(Cursor records, uint64_t end, TimeSorter& sorter) {
  uint64_t released = records.offset();
  while (records.offset() < end) {
    const auto header = records.read<perf_event_header>();
    Cursor body = read_record_body(header, records);
    switch (header.type) {
      case kCompressedRecord:
        read_compressed(body, sorter);
        break;
      case kAlignedCompressedRecord:
        read_compressed(body.part(body.u64()), sorter);
        break;
      // These two are followed by data that their headers do not count, except that simpleperf
      // keeps tracing data inside the record.
      case kTracingDataRecord:
        if (body.rest().size() <= sizeof(uint64_t)) records.skip(body.u32());
        break;
      case kAuxTraceRecord:
        records.skip(body.u64());
        break;
      default:
        read_record(header, body, sorter);
    }
    if (records.offset() - released > kMiB) {
      file_.release(released, records.offset());
      released = records.offset();
    }
  }
}

void RecordingReader::read_compressed(Cursor piece, TimeSorter& sorter) {
  if (!decompressor_) decompressor_.emplace();
  decompressor_->add(piece, [&](std::string_view bytes) {
    std::string_view rest = bytes;
    while (rest.size() >= sizeof(perf_event_header)) {
      Cursor record(file_, rest, piece.offset());
      const auto header = record.read<perf_event_header>();
      if (header.size > rest.size()) break;
      // Metadata keeps views of its bytes, and these are about to be overwritten.
      if (header.type == kFeatureRecord) record.fail("a header section among compressed records");
      read_record(header, read_record_body(header, record), sorter);
      rest = record.rest();
    }
    return bytes.size() - rest.size();
  });
}

void RecordingReader::read_record(const perf_event_header& header, Cursor body,
                                  TimeSorter& sorter) {
  ++metadata_.records;
  switch (header.type) {
    case kAttributeRecord: {
      Cursor size_field = body;
      size_field.skip(offsetof(perf_event_attr, size));
      const Cursor attribute = body.part(size_field.u32());
      return decoder_.add_counter(attribute, body);
    }
    case kBuildIdRecord:
      return read_build_id(header.misc, body, metadata_);
    case kEndOfRoundRecord:
      return sorter.end_round();
    case kFeatureRecord: {
      const uint64_t feature = body.u64();
      return read_feature(feature, body, metadata_);
    }
    case kSimpleperfEventIdRecord:
      for (uint64_t left = body.u64(); left > 0; --left) {
        const uint64_t counter = body.u64();
        decoder_.add_id(body.u64(), counter);
      }
      return;
    default:
      if (header.type >= kAttributeRecord) return;
      if (std::optional<Event> event = decoder_.decode(header, body)) sorter.add(std::move(*event));
      // simpleperf has no rounds: it sorts as it records.
      if (metadata_.from_simpleperf) sorter.finish();
  }
}

}  // namespace deoptcheck::profile::perf
