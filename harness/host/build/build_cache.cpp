#include "harness/host/build/build_cache.h"

#include "support/error.h"
#include "support/hash.h"

namespace deoptcheck {
namespace {

// The three files of one entry.
struct CacheEntry {
  CacheEntry(const fs::path& cache, const std::string& key)
      : jar(cache / "cases" / (key + ".jar")),
        manifest(fs::path(jar).replace_extension(".json")),
        checksum(fs::path(jar).replace_extension(".sum")) {}

  fs::path jar;
  fs::path manifest;
  fs::path checksum;
};

struct CachedBytes {
  std::string jar;
  std::string manifest;

  std::string checksum() const { return Hash().add(jar).add(manifest).hex(); }
};

std::optional<CachedBytes> read_entry(const CacheEntry& entry) {
  try {
    const std::string checksum = read_file(entry.checksum, kMiB);
    CachedBytes bytes{read_file(entry.jar, kMaxJarBytes), read_file(entry.manifest, kMaxJarBytes)};
    if (bytes.checksum() == checksum) return bytes;
  } catch (const InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

void write_entry(const CacheEntry& entry, const CachedBytes& bytes) {
  make_directory(entry.jar.parent_path());
  write_file(entry.jar, bytes.jar);
  write_file(entry.manifest, bytes.manifest);
  write_file(entry.checksum, bytes.checksum());
}

BuiltCase built_case(const CacheEntry& entry, const CachedBytes& bytes) {
  BuiltCase built{entry.jar, entry.manifest, parse_manifest(bytes.manifest)};
  built.manifest.methods = {};
  return built;
}

}  // namespace

fs::path user_cache_directory() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "deoptcheck"}, {"HOME", ".cache/deoptcheck"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::absolute(value) / below;
  }
  return {};
}

std::optional<BuiltCase> BuildCache::find(const std::string& key) const {
  const CacheEntry own(own_, key);
  if (const auto bytes = read_entry(own)) return built_case(own, *bytes);
  const auto bytes = shared_.empty() ? std::nullopt : read_entry({shared_, key});
  if (!bytes) return std::nullopt;
  write_entry(own, *bytes);
  return built_case(own, *bytes);
}

BuiltCase BuildCache::store(const std::string& key, std::string_view manifest) const {
  const CachedBytes bytes{read_file(draft(), kMaxJarBytes), std::string(manifest)};
  const CacheEntry own(own_, key);
  write_entry(own, bytes);
  try {
    if (!shared_.empty()) write_entry({shared_, key}, bytes);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the next gate builds it again.
  }
  return built_case(own, bytes);
}

}  // namespace deoptcheck
