#include "harness/host/execute/artifacts.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>

#include "harness/host/build/case_builder.h"
#include "support/error.h"
#include "support/temp_chain.h"

namespace deoptcheck {
namespace {

constexpr int kMaxFiles = 2000;
constexpr size_t kMaxKeptBytes = 512 * kMiB;
constexpr size_t kGatesKept = 20;

// Gates of the last hour may still be running, and stay.
void remove_old_gates(const fs::path& all) {
  std::error_code ignored;
  std::vector<fs::path> gates(fs::directory_iterator(all, ignored), {});
  std::ranges::sort(gates, std::greater());
  const auto cutoff = fs::file_time_type::clock::now() - std::chrono::hours(1);
  for (size_t i = kGatesKept; i < gates.size(); ++i) {
    if (fs::last_write_time(gates[i], ignored) < cutoff) fs::remove_all(gates[i], ignored);
  }
}

fs::path new_gate_directory() {
  std::vector<fs::path> chain = temp_chain();
  if (const fs::path cache = user_cache_directory(); !cache.empty()) {
    std::error_code shows_in_the_chain;
    fs::create_directories(cache / "failures", shows_in_the_chain);
    remove_old_gates(cache / "failures");
    chain.insert(chain.begin(), cache / "failures");
  }
  return create_temp_directory(
      chain, fmt::format("deoptcheck-{:%Y%m%d-%H%M%S}-", fmt::gmtime(std::time(nullptr))));
}

std::string as_file_name(std::string text) {
  text.resize(std::min<size_t>(text.size(), 100));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return text;
}

}  // namespace

std::string Artifacts::keep(RunResult& result, const std::string& name, std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  if (bytes.empty() || files_ >= kMaxFiles || bytes_ >= kMaxKeptBytes) return "";
  try {
    if (directory_.empty()) directory_ = new_gate_directory();
    std::error_code shows_in_the_write;
    fs::create_directories(directory_, shows_in_the_write);
    fs::path file;
    // The directory may hold the files of an earlier gate.
    for (int number = ++files_; file.empty() || fs::exists(file); number += kMaxFiles) {
      file = fs::absolute(directory_) /
             fmt::format("{}-{}-{}", number, as_file_name(result.case_name), name);
    }
    write_file(file, bytes);
    bytes_ += bytes.size();
    return result.artifacts.emplace_back(file.string());
  } catch (const std::exception& error) {
    result.message += fmt::format("\n{} could not be kept: {}", name, error.what());
    return "";
  }
}

}  // namespace deoptcheck
