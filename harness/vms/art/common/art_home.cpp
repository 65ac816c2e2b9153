#include "harness/vms/art/common/art_home.h"

#include <fmt/format.h>

#include "support/error.h"

namespace deoptcheck {

std::vector<std::string> ArtHome::options() const {
  if (image.empty()) return {};
  // Without that image the runtime interprets its library, which only costs time.
  return {boot_class_path, "-Ximage:" + image.string(), "-Xnoimage-dex2oat"};
}

ArtHome describe_art_home(const fs::path& home, const fs::path& data,
                          const std::function<bool(const fs::path&)>& exists) {
  if (home.string().starts_with("/apex/") || home == "/system") return {};
  ArtHome described{{"ANDROID_ROOT=" + home.string(), "ANDROID_DATA=" + data.string()},
                    "",
                    home / "framework/core.art"};
  for (const auto& [variable, module] : {std::pair{"ANDROID_RUNTIME_ROOT", "com.android.runtime"},
                                         {"ANDROID_ART_ROOT", "com.android.art"},
                                         {"ANDROID_I18N_ROOT", "com.android.i18n"},
                                         {"ANDROID_TZDATA_ROOT", "com.android.tzdata"}}) {
    described.environment.push_back(fmt::format("{}={}", variable, (home / module).string()));
  }
  std::vector<std::string> jars;
  for (const std::string name : {"core-oj", "core-libart", "okhttp", "bouncycastle", "apache-xml",
                                 "core-icu4j", "conscrypt"}) {
    for (const fs::path& jar : {home / "apex/com.android.art/javalib" / (name + ".jar"),
                                home / "apex/com.android.i18n/javalib" / (name + ".jar"),
                                home / "framework" / (name + "-hostdex.jar")}) {
      if (!exists(jar)) continue;
      jars.push_back(jar);
      break;
    }
  }
  if (jars.empty()) throw InputError(home.string() + " has no framework/core-oj-hostdex.jar");
  described.boot_class_path = fmt::format("-Xbootclasspath:{}", fmt::join(jars, ":"));
  return described;
}

}  // namespace deoptcheck
