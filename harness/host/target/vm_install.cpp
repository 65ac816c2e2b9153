#include "harness/host/target/vm_install.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/process.h"

namespace deoptcheck {
namespace {

constexpr auto kVariants = std::to_array<std::string_view>({"server", "client", "zero", "minimal"});

fs::path library_in(const fs::path& home, const std::string& wanted) {
  for (const std::string_view variant : kVariants) {
    if (!wanted.empty() && variant != wanted) continue;
    for (const char* root : {"lib", "jre/lib"}) {
      for (const char* processor : {"", "amd64", "aarch64", "ppc64le", "s390x", "i386", "arm"}) {
        fs::path library = home / root / processor / variant / "libjvm.so";
        if (is_present(library)) return library;
      }
    }
  }
  return {};
}

std::optional<VmInstall> install_below(const fs::path& directory, const std::string& variant) {
  for (const char* below : {"", "lib/jvm", "images/jdk", "jdk"}) {
    const fs::path home = (directory / below / "").parent_path();
    if (fs::path library = library_in(home, variant); !library.empty()) {
      return VmInstall{{}, home, std::move(library)};
    }
  }
  return std::nullopt;
}

// Links are followed one at a time, since a patched JDK may be a tree of links into another.
std::optional<VmInstall> install_of_program(fs::path program, const std::string& variant) {
  while (true) {
    const fs::path directory = fs::canonical(program.parent_path());
    if (auto found = install_below(program.parent_path().parent_path(), variant)) return found;
    if (auto found = install_below(directory.parent_path(), variant)) return found;
    if (!fs::is_symlink(program)) return std::nullopt;
    program = (directory / fs::read_symlink(program)).lexically_normal();
  }
}

VmInstall install_of_library(const fs::path& library) {
  fs::path home = library.parent_path();
  while (home.has_relative_path() && !is_present(home / "bin" / "java")) home = home.parent_path();
  return {{}, home, library};
}

std::optional<VmInstall> art_install_at(const fs::path& path) {
  const std::string name = path.filename();
  if (name == "libart.so" || name == "libartd.so") {
    return VmInstall{{}, path.parent_path().parent_path(), path};
  }
  const fs::path home =
      (name.starts_with("dalvikvm") ? path.parent_path() : path / "").parent_path();
  for (const char* library : {"lib64/libart.so", "lib64/libartd.so"}) {
    if (is_present(home / library)) return VmInstall{{}, home, home / library};
  }
  return std::nullopt;
}

}  // namespace

VmInstall locate_vm(const fs::path& path, const std::string& variant) {
  if (!is_present(path)) throw InputError(path.string() + ": there is no such VM: no such file");
  const fs::path given = fs::absolute(path).lexically_normal();
  std::optional<VmInstall> found;
  if (fs::is_directory(given)) {
    found = install_below(given, variant);
  } else if (given.filename() == "libjvm.so") {
    found = install_of_library(given);
  } else if (given.filename().string().starts_with("java")) {
    found = install_of_program(given, variant);
  }
  if (!found) found = art_install_at(given);
  if (!found) {
    throw InputError(fmt::format("{}: not a Java VM: it has no lib/{}/libjvm.so", path.string(),
                                 variant.empty() ? "server" : variant));
  }
  found->given = given;
  return *found;
}

fs::path default_vm_path() {
  if (const char* home = std::getenv("JAVA_HOME"); home != nullptr && *home != '\0') return home;
  if (const auto java = find_on_path("java")) return *java;
  throw InputError("no VM to test: give --vm, set JAVA_HOME, or put java on PATH");
}

std::string take_vm_variant(std::vector<std::string>& options) {
  std::string variant;
  std::erase_if(options, [&](const std::string& option) {
    const bool names_one = option.starts_with('-') &&
                           std::ranges::find(kVariants, option.substr(1)) != kVariants.end();
    if (names_one) variant = option.substr(1);
    return names_one;
  });
  return variant;
}

}  // namespace deoptcheck
