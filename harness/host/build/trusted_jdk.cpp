#include "harness/host/build/trusted_jdk.h"

#include <algorithm>

#include "harness/host/target/vm_install.h"
#include "support/error.h"
#include "support/process.h"

namespace deoptcheck {
namespace {

// The text between the first quotes after `key`.
std::string quoted_after(std::string_view text, std::string_view key) {
  const size_t found = text.find(key);
  if (found == std::string_view::npos) return "";
  text.remove_prefix(found + key.size());
  return std::string(text.substr(0, text.find('"')));
}

std::optional<TrustedJdk> usable_jdk_at(const fs::path& path) {
  try {
    return trusted_jdk_at(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

std::string version_of_jdk(const fs::path& home) {
  if (fs::exists(home / "release")) {
    std::string version = quoted_after(read_file(home / "release", kMiB), "JAVA_VERSION=\"");
    if (!version.empty()) return version;
  }
  return quoted_after(run_command({{home / "bin" / "java", "-version"}}).text, "version \"");
}

TrustedJdk trusted_jdk_at(const fs::path& path) {
  const fs::path home = locate_vm(path).home;
  if (!fs::exists(home / "bin" / "javac")) throw InputError(path.string() + ": has no bin/javac");
  const std::string version = version_of_jdk(home);
  const int release = feature_release(version);
  if (release == 0) throw InputError(path.string() + ": bin/java does not tell its version");
  return {home, release, version};
}

std::vector<TrustedJdk> default_trusted_jdks() {
  std::optional<TrustedJdk> first = usable_jdk_at(DEOPTCHECK_BUILD_JDK);
  if (const auto javac = find_on_path("javac"); !first && javac) first = usable_jdk_at(*javac);

  std::vector<TrustedJdk> all;
  std::error_code none_installed;
  for (const fs::directory_entry& home : fs::directory_iterator("/usr/lib/jvm", none_installed)) {
    const std::optional<TrustedJdk> other = usable_jdk_at(home);
    if (other && (!first || other->release > first->release)) all.push_back(*other);
  }
  std::ranges::sort(all, {}, [](const TrustedJdk& jdk) { return std::tie(jdk.release, jdk.home); });
  if (first) all.insert(all.begin(), *first);
  return all;
}

std::vector<TrustedJdk> trusted_jdks(const fs::path& compile_with) {
  if (compile_with.empty()) return default_trusted_jdks();
  try {
    return {trusted_jdk_at(compile_with)};
  } catch (const InputError& error) {
    throw InputError(std::string("--compile-with ") + error.what());
  }
}

}  // namespace deoptcheck
