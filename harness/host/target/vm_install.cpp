#include "harness/host/target/vm_install.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/process.h"

namespace deoptcheck {

const VmFamily& family_of(const fs::path& library) {
  for (const VmFamily* family : vm_families()) {
    if (family->has_library(library)) return *family;
  }
  throw InputError(library.string() + ": not the library of a Java VM");
}

const VmFamily& VmInstall::family() const { return family_of(library); }

VmInstall locate_vm(const fs::path& path, const std::string& variant) {
  if (!is_present(path)) throw InputError(path.string() + ": there is no such VM: no such file");
  const fs::path given = fs::absolute(path).lexically_normal();
  for (const VmFamily* family : vm_families()) {
    if (std::optional<VmInstall> found = family->locate(given, variant)) {
      found->given = given;
      return *std::move(found);
    }
  }
  throw InputError(fmt::format("{}: not a Java VM: it has no lib/{}/libjvm.so", path.string(),
                               variant.empty() ? "server" : variant));
}

fs::path default_vm_path() {
  if (const char* home = std::getenv("JAVA_HOME"); home != nullptr && *home != '\0') return home;
  if (const auto java = find_on_path("java")) return *java;
  throw InputError("no VM to test: give --vm, set JAVA_HOME, or put java on PATH");
}

fs::path host_build_of_art() {
  for (const auto& [variable, below] :
       {std::pair{"ANDROID_HOST_OUT", ""}, {"ANDROID_BUILD_TOP", "out/host/linux-x86"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::absolute(value) / below;
  }
  return {};
}

std::string take_vm_variant(std::vector<std::string>& options) {
  std::string variant;
  std::erase_if(options, [&](const std::string& option) {
    const bool names_one = option.starts_with('-') &&
                           std::ranges::find(kVmVariants, option.substr(1)) != kVmVariants.end();
    if (names_one) variant = option.substr(1);
    return names_one;
  });
  return variant;
}

}  // namespace deoptcheck
