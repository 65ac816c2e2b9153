#include "profile/export/gzip_writer.h"

#include <zlib.h>

#include <array>
#include <new>

namespace deoptcheck::profile {

GzipWriter::GzipWriter(Sink out) : out_(std::move(out)), stream_(std::make_unique<z_stream>()) {
  constexpr int kGzipWindow = MAX_WBITS + 16;
  if (deflateInit2(stream_.get(), Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

GzipWriter::~GzipWriter() { deflateEnd(stream_.get()); }

void GzipWriter::write(std::string_view bytes) { compress(bytes, Z_NO_FLUSH); }

void GzipWriter::finish() { compress({}, Z_FINISH); }

void GzipWriter::compress(std::string_view bytes, int flush) {
  stream_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream_->avail_in = bytes.size();
  std::array<char, 16384> buffer;
  do {
    stream_->next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_->avail_out = buffer.size();
    deflate(stream_.get(), flush);
    out_({buffer.data(), buffer.size() - stream_->avail_out});
  } while (stream_->avail_out == 0);
}

}  // namespace deoptcheck::profile
