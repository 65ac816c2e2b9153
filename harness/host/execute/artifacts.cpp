#include "harness/host/execute/artifacts.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "harness/host/build/case_builder.h"
#include "support/error.h"
#include "support/temp_chain.h"

namespace deoptcheck {
namespace {

constexpr int kMaxFiles = 10000;
constexpr size_t kMaxKeptBytes = 512 * kMiB;
constexpr size_t kGatesKept = 20;
// A class path may be very long, and matching it would take a deep stack.
constexpr size_t kLongestOptionBytes = 8000;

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
    fs::path folder =
        result.artifacts.empty() ? "" : fs::path(result.artifacts.front()).parent_path();
    // The directory may hold the folders of an earlier gate, or of one beside this.
    while (folder.empty()) {
      folder = fs::absolute(directory_) /
               fmt::format("{}-{}", ++folders_, as_file_name(result.case_name));
      if (!fs::create_directory(folder)) folder.clear();
    }
    const fs::path file = folder / name;
    ++files_;
    write_file(file, bytes);
    bytes_ += bytes.size();
    return result.artifacts.emplace_back(file.string());
  } catch (const std::exception& error) {
    result.message += fmt::format("\n{} could not be kept: {}", name, error.what());
    return "";
  }
}

void Artifacts::keep_circumstances(RunResult& result, const std::string& library,
                                   const std::string& debugging) {
  // A report is passed around, and a command line may hold a password.
  static const std::regex secret("^(-D[^=]*(pass|secret|token|key|credential)[^=]*=).+",
                                 std::regex::icase);
  std::string text = fmt::format("{}\n{}\n\n", library, result.vm_build);
  for (std::string& option : result.vm_options) {
    option = std::regex_replace(abbreviate(option, kLongestOptionBytes), secret, "$1(hidden)");
    text += option + '\n';
  }
  keep(result, "vm.txt", text);
  if (debugging.empty()) return;
  keep(result, std::string(kDebugScriptName),
       fmt::format("#!/usr/bin/env bash\ncd {} && exec {}{}\n",
                   shell_quote(fs::current_path().string()), shell_quote(program_.string()),
                   debugging.substr(debugging.find(' '))));
}

void Artifacts::keep_death(RunResult& result, const Death& death) {
  const std::string log = keep(result, death.log_name, death.log);
  if (!log.empty()) result.message += "\nsee " + log;
  keep(result, "crash-replay.log", death.replay);
}

void Artifacts::keep_copy(RunResult& result, const std::string& name, const fs::path& file) {
  std::error_code absent;
  if (fs::file_size(file, absent) <= kMaxKeptBytes)
    keep(result, name, read_file(file, kMaxKeptBytes));
}

}  // namespace deoptcheck
