#include "runner/gate/sharding.h"

#include <fmt/format.h>

#include <cstdlib>

#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/numbers.h"

namespace deoptcheck::runner {
namespace {

std::string shard_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return std::string(trim(value != nullptr ? value : ""));
}

std::optional<Shard> shard_of(std::string_view index, std::string_view count) {
  const Shard shard{parse_whole<int>(index).value_or(-1), parse_whole<int>(count).value_or(0)};
  if (shard.index < 0 || shard.index >= shard.count) return std::nullopt;
  return shard;
}

}  // namespace

Shard parse_shard(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() == 2) {
    if (const std::optional<Shard> shard = shard_of(parts[0], parts[1])) return *shard;
  }
  throw InputError(fmt::format(R"(--shard: "{}" is not I/N, with I from 0 to N-1)", text));
}

std::optional<Shard> shard_from_environment() {
  for (const std::string prefix : {"TEST_", "GTEST_"}) {
    const std::string index = shard_variable(prefix + "SHARD_INDEX");
    const std::string count = shard_variable(prefix + "TOTAL_SHARDS");
    if (index.empty() && count.empty()) continue;
    const std::optional<Shard> shard = shard_of(index, count);
    if (!shard) {
      throw InputError(fmt::format(
          R"({0}SHARD_INDEX is "{1}" and {0}TOTAL_SHARDS is "{2}": both must be numbers, )"
          "with the index from 0 to one less than the total",
          prefix, index, count));
    }
    const std::string status_file = shard_variable(prefix + "SHARD_STATUS_FILE");
    if (!status_file.empty() && !is_present(status_file)) write_file(status_file, "");
    return shard;
  }
  return std::nullopt;
}

std::string plan_hash(const std::vector<RunName>& plan) {
  Hash hash;
  for (const RunName& names : plan) {
    hash.add(fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n", names.case_name, names.check, names.option_set,
                         name_of(names.tier), name_of(names.trigger), names.repetition));
  }
  return hash.hex();
}

std::vector<size_t> places_of(Shard shard, size_t runs) {
  std::vector<size_t> places;
  for (size_t place = shard.index; place < runs; place += shard.count) places.push_back(place);
  return places;
}

}  // namespace deoptcheck::runner
