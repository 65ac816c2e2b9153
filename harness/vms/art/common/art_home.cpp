#include "harness/vms/art/common/art_home.h"

#include <fmt/format.h>

#include "support/error.h"

namespace deoptcheck {
namespace {

std::vector<std::string> boot_jars_in(const fs::path& home, const ArtFiles& files) {
  std::vector<std::string> jars;
  for (const auto& [name, module] : {std::pair<std::string, std::string>{"core-oj", "art"},
                                     {"core-libart", "art"},
                                     {"okhttp", "art"},
                                     {"bouncycastle", "art"},
                                     {"apache-xml", "art"},
                                     {"core-icu4j", "i18n"},
                                     {"conscrypt", "conscrypt"}}) {
    for (const fs::path& jar :
         {home / "apex" / ("com.android." + module) / "javalib" / (name + ".jar"),
          home / "framework" / (name + "-hostdex.jar")}) {
      if (!files.exists(jar)) continue;
      jars.push_back(jar);
      break;
    }
  }
  return jars;
}

// Android's build names the jars from the top of its tree, wherever that lies now. The header of
// the image's code says how, in a list of keys and values that each end with a zero.
std::vector<std::string> boot_locations_of(const ArtHome& described, const fs::path& home,
                                           const ArtFiles& files) {
  constexpr std::string_view kKey("bootclasspath\0", 14);
  const std::string first = described.boot_jars.front().substr(home.string().size());
  for (const char* instruction_set : {"x86_64", "x86", "arm64"}) {
    const fs::path code = described.image.parent_path() / instruction_set /
                          described.image.filename().replace_extension(".oat");
    const std::string header = files.exists(code) ? files.read_start(code, kMiB / 8) : "";
    const size_t key = header.find(kKey);
    const size_t end = header.find(first, key);
    if (key == std::string::npos || end > header.find('\0', key + kKey.size())) continue;
    const std::string top = header.substr(key + kKey.size(), end - key - kKey.size());
    std::vector<std::string> locations;
    for (const std::string& jar : described.boot_jars)
      locations.push_back(top + jar.substr(home.string().size()));
    return locations;
  }
  return {};
}

}  // namespace

std::vector<std::string> ArtHome::boot_options() const {
  std::vector<std::string> words;
  if (!boot_jars.empty())
    words.push_back(fmt::format("-Xbootclasspath:{}", fmt::join(boot_jars, ":")));
  if (!boot_locations.empty())
    words.push_back(fmt::format("-Xbootclasspath-locations:{}", fmt::join(boot_locations, ":")));
  return words;
}

std::vector<std::string> ArtHome::options() const {
  std::vector<std::string> words = boot_options();
  // Without that image the runtime interprets its library, which only costs time.
  if (!image.empty()) words.insert(words.end(), {"-Ximage:" + image.string(), "-Xnoimage-dex2oat"});
  return words;
}

ArtHome describe_art_home(const fs::path& library, const fs::path& data, const ArtFiles& files) {
  const fs::path home = library.parent_path().parent_path();
  if (home.string().starts_with("/apex/") || home == "/system") return {};
  const fs::path images = home / "apex/art_boot_images/javalib";
  ArtHome described{{"ANDROID_ROOT=" + home.string(), "ANDROID_DATA=" + data.string()},
                    boot_jars_in(home, files),
                    {},
                    files.exists(images) ? images / "boot.art" : home / "framework/core.art"};
  for (const auto& [variable, module] : {std::pair{"ANDROID_RUNTIME_ROOT", "com.android.runtime"},
                                         {"ANDROID_ART_ROOT", "com.android.art"},
                                         {"ANDROID_I18N_ROOT", "com.android.i18n"},
                                         {"ANDROID_TZDATA_ROOT", "com.android.tzdata"}}) {
    described.environment.push_back(fmt::format("{}={}", variable, (home / module).string()));
  }
  if (described.boot_jars.empty()) {
    throw InputError(home.string() +
                     " has neither apex/com.android.art/javalib/core-oj.jar nor "
                     "framework/core-oj-hostdex.jar");
  }
  described.boot_locations = boot_locations_of(described, home, files);
  if (!described.boot_locations.empty() && !described.boot_locations.front().starts_with('/')) {
    const fs::path location = described.boot_locations.front();
    described.linked_folder = described.boot_jars.front();
    for (auto part = ++location.begin(); part != location.end(); ++part)
      described.linked_folder = described.linked_folder.parent_path();
  }
  return described;
}

}  // namespace deoptcheck
