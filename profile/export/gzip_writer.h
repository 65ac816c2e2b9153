#pragma once

#include <memory>

#include "profile/export/sink.h"

struct z_stream_s;

namespace deoptcheck::profile {

// Compresses what it is given into one gzip stream.
class GzipWriter {
 public:
  explicit GzipWriter(Sink out);
  ~GzipWriter();
  GzipWriter(const GzipWriter&) = delete;
  GzipWriter& operator=(const GzipWriter&) = delete;

  void write(std::string_view bytes);
  void finish();

 private:
  void compress(std::string_view bytes, int flush);

  Sink out_;
  std::unique_ptr<z_stream_s> stream_;
};

}  // namespace deoptcheck::profile
