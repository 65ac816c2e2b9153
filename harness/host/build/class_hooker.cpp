#include "harness/host/build/class_hooker.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "harness/host/build/job.h"
#include "harness/host/formats/build_error.h"
#include "harness/host/formats/folders.h"
#include "support/hash.h"

namespace deoptcheck {
namespace {

constexpr size_t kMaxClassBytes = 64 * kMiB;

}  // namespace

ClassHooker::ClassHooker(const Layout& layout, TrustedJdk jdk, fs::path directory,
                         std::function<bool()> cancelled)
    : layout_(layout),
      directory_(std::move(directory)),
      builder_(layout, std::move(jdk), std::move(cancelled)) {}

const std::map<std::string, std::string>& ClassHooker::harness_classes() {
  const std::lock_guard lock(mutex_);
  if (!harness_classes_.empty()) return harness_classes_;
  const fs::path root = layout_.data("stress");
  for (const fs::path& file : files_below(root, {".class"}))
    harness_classes_[file.lexically_relative(root).replace_extension()] =
        read_file(file, kMaxClassBytes);
  return harness_classes_;
}

HookedClass ClassHooker::hook(const ClassToHook& original, uint64_t seed, Ledger& ledger) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = ledger.by_digest_.try_emplace(Hash().add(original.bytes).hex());
  HookedClass& hooked = known->second;
  if (!is_new) return hooked;

  const fs::path file = directory_ / "hooked.class";
  // Some file systems write a file through to the disk if it was cut short first.
  fs::remove(file);
  if (!(std::ofstream(file, std::ios::binary) << original.bytes << std::flush))
    throw InputError(file.string() + ": cannot be written");
  nlohmann::json answer;
  try {
    answer = nlohmann::json::parse(run_job(
        {.kind = Job::Kind::kHooked, .origin = file, .first_hook = ledger.next_hook_, .seed = seed},
        file, builder_));
  } catch (const BuildError&) {
    // The VM will say what is wrong with it.
    return hooked;
  }
  hooked = {read_file(file, kMaxClassBytes), answer.at("sourceFile")};
  for (const nlohmann::json& method : answer.at("methods")) {
    hooked.methods.push_back({method.at("name"), method.at("firstHook"), method.at("hookBcis"),
                              method.at("polls"), method.at("loopBcis"), method.at("marks")});
    ledger.next_hook_ += static_cast<int>(hooked.methods.back().hook_bcis.size());
  }
  return hooked;
}

}  // namespace deoptcheck
