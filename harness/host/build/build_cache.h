#pragma once

#include <optional>

#include "harness/model/manifest.h"
#include "support/files.h"

namespace deoptcheck {

constexpr size_t kMaxJarBytes = 2048 * kMiB;

struct BuiltCase {
  fs::path jar;
  fs::path manifest_file;
  Manifest manifest;  // without its methods, which only workers need
};

// $XDG_CACHE_HOME/deoptcheck, or ~/.cache/deoptcheck. Empty if neither is set.
fs::path user_cache_directory();

// Keeps what was built under its key. Several programs may share one directory, and anyone may
// delete it, so the files that are handed out lie in a directory of this program's own.
class BuildCache {
 public:
  // `shared` may be empty, or impossible to write.
  BuildCache(fs::path shared, fs::path own) : shared_(std::move(shared)), own_(std::move(own)) {
    make_directory(own_);
  }

  // Nothing if the entry is missing or damaged.
  std::optional<BuiltCase> find(const std::string& key) const;

  // Where the builder is to write the jar that store() then takes.
  fs::path draft() const { return own_ / "draft.jar"; }
  BuiltCase store(const std::string& key, std::string_view manifest) const;

 private:
  fs::path shared_;
  fs::path own_;
};

}  // namespace deoptcheck
