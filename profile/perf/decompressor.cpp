#include "profile/perf/decompressor.h"

#include <zstd.h>

namespace deoptcheck::profile::perf {

Decompressor::Decompressor()
    : stream_(ZSTD_createDCtx(), ZSTD_freeDCtx), window_(ZSTD_DStreamOutSize(), '\0') {
  if (!stream_) throw std::bad_alloc();
}

void Decompressor::add(Cursor piece, const Consumer& consume) {
  ZSTD_inBuffer in{piece.rest().data(), piece.rest().size(), 0};
  allowance_ += kMaxExpansion * in.size;
  ZSTD_outBuffer out{};
  do {
    out = {window_.data(), window_.size(), 0};
    const size_t result = ZSTD_decompressStream(stream_.get(), &out, &in);
    if (ZSTD_isError(result) != 0) {
      piece.fail(fmt::format("cannot decompress: {}", ZSTD_getErrorName(result)));
    }
    if (out.pos > allowance_) {
      piece.fail(fmt::format("compressed records grow more than {} times", kMaxExpansion));
    }
    allowance_ -= out.pos;
    pending_.append(window_, 0, out.pos);
    pending_.erase(0, consume(pending_));
  } while (in.pos < in.size || out.pos == out.size);
}

}  // namespace deoptcheck::profile::perf
