#pragma once

#include <optional>

#include "profile/perf/decompressor.h"
#include "profile/perf/record_decoder.h"
#include "profile/perf/time_sorter.h"

namespace deoptcheck::profile::perf {

// Reads what `perf record` or `simpleperf record` wrote: to a file or a pipe, compressed or not.
class RecordingReader {
 public:
  // Throws InputError unless the file begins as a recording.
  explicit RecordingReader(InputFile file);
  RecordingReader(const RecordingReader&) = delete;
  RecordingReader& operator=(const RecordingReader&) = delete;

  // A pipe recording tells its metadata along the way, ahead of the samples that need it.
  const Metadata& metadata() const { return metadata_; }

  // Gives every event to the handler, in order of time. If the file is cut short, it throws
  // TruncatedInput after the last whole event.
  void read(const EventHandler& handler);

 private:
  Cursor section(Cursor& descriptor) const;
  void read_file_header(Cursor header);
  void read_features(std::string_view present, Cursor descriptors);
  void read_records(Cursor records, uint64_t end, TimeSorter& sorter);
  void read_compressed(Cursor piece, TimeSorter& sorter);
  void read_record(const perf_event_header& header, Cursor body, TimeSorter& sorter);

  InputFile file_;
  Metadata metadata_;
  RecordDecoder decoder_{metadata_};
  uint64_t data_begin_ = 0;
  uint64_t data_end_ = 0;
  std::optional<Cursor> initial_mappings_;
  std::optional<Decompressor> decompressor_;
  std::string truncation_;
};

}  // namespace deoptcheck::profile::perf
