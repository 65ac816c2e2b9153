#include "support/hash.h"

#include <fcntl.h>
#include <fmt/format.h>

#include "support/error.h"
#include "support/fd.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace deoptcheck {

struct Hash::State {
  XXH3_state_t xxh;
};

Hash::Hash() : state_(std::make_unique<State>()) { XXH3_128bits_reset(&state_->xxh); }
Hash::~Hash() = default;
Hash::Hash(Hash&& other) noexcept = default;
Hash& Hash::operator=(Hash&& other) noexcept = default;

Hash& Hash::add(std::string_view bytes) {
  XXH3_128bits_update(&state_->xxh, bytes.data(), bytes.size());
  return *this;
}

std::string Hash::hex() const {
  const XXH128_hash_t digest = XXH3_128bits_digest(&state_->xxh);
  return fmt::format("{:016x}{:016x}", digest.high64, digest.low64);
}

std::string digest_of_file(const std::string& path) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw InputError(fmt::format("{}: cannot read: {}", path, describe_errno(errno)));
  Hash hash;
  for (std::string chunk; read_some(file.get(), chunk); chunk.clear()) hash.add(chunk);
  return hash.hex();
}

}  // namespace deoptcheck
