#pragma once

#include <functional>
#include <memory>
#include <string>

#include "profile/perf/cursor.h"

struct ZSTD_DCtx_s;

namespace deoptcheck::profile::perf {

// Undoes `perf record -z`: one zstd stream, cut into pieces with no regard for the records in it.
class Decompressor {
 public:
  static constexpr uint64_t kMaxExpansion = 2000;

  // Takes whole records from the front of its argument, and returns how many bytes those were.
  using Consumer = std::function<size_t(std::string_view)>;

  Decompressor();

  void add(Cursor piece, const Consumer& consume);
  bool is_inside_record() const { return !pending_.empty(); }

 private:
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s*)> stream_;
  std::string window_;
  std::string pending_;
  uint64_t allowance_ = kMiB;
};

}  // namespace deoptcheck::profile::perf
