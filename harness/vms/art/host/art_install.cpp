#include "harness/vms/art/host/art_install.h"

#include <fmt/format.h>

#include "support/error.h"

namespace deoptcheck::run_test {
namespace {

CommandOutput run_on(Target& target, const CommandWords& words) {
  return run_command(target.command_in("/", {}, words));
}

std::string instruction_set_of(Target& target, bool is_wide) {
  const std::string machine = run_on(target, {"uname", "-m"}).text;
  if (machine.starts_with("riscv")) return "riscv64";
  if (machine.starts_with("a")) return is_wide ? "arm64" : "arm";
  return is_wide ? "x86_64" : "x86";
}

}  // namespace

ArtInstall::ArtInstall(Target& target, const VmInstall& vm, bool wants_release) {
  const auto first_of = [&](std::initializer_list<fs::path> paths) -> fs::path {
    for (const fs::path& path : paths) {
      if (target.has_file(path)) return path;
    }
    return {};
  };
  const fs::path libraries = vm.library.parent_path();
  const bool names_release = vm.given.filename() == "libart.so";
  is_debug = target.has_file(libraries / "libartd.so") &&
             (!(wants_release || names_release) || !target.has_file(libraries / "libart.so"));
  library = libraries / fmt::format("libart{}.so", suffix());
  const bool is_wide = libraries.filename() == "lib64";
  instruction_set = instruction_set_of(target, is_wide);
  home =
      describe_art_home(library, ".",
                        {[&](const fs::path& path) { return target.has_file(path); },
                         [&](const fs::path& path, size_t bytes) {
                           return run_on(target, {"head", "-c", std::to_string(bytes), path}).text;
                         }});

  const fs::path bin = vm.home / "bin";
  const std::string bits = is_wide ? "64" : "32";
  dalvikvm = first_of({bin / ("dalvikvm" + bits), bin / "dalvikvm"});
  if (dalvikvm.empty()) throw InputError(vm.home.string() + ": has no bin/dalvikvm");
  const std::string compiler = std::string("dex2oat") + suffix();
  dex2oat = first_of({bin / (compiler + bits), bin / compiler});
  profman = first_of({bin / "profman", bin / "profmand"});
  // The compiler's options lie in one of these.
  const fs::path of_compiler =
      first_of({libraries / fmt::format("libart{}-compiler.so", suffix()), library});
  has_test_mode = run_on(target, {"grep", "-q", "compile-art-test", of_compiler}).status.ok();

  const std::string tests = is_wide ? "nativetest64" : "nativetest";
  const fs::path of_device = fs::path("/data") / tests;
  test_libraries = is_of_device() ? of_device / "art" / instruction_set : vm.home / tests;
  // One of the other kind would load the other libart into the process.
  const std::string natives = fmt::format("libarttest{}.so", suffix());
  const fs::path of_module = "com.android.art" / libraries.filename() / natives;
  own_natives = first_of({libraries / natives, libraries / of_module, of_device / of_module,
                          test_libraries / natives})
                    .parent_path();
  if (!own_natives.empty())
    agent = first_of({own_natives / fmt::format("libtiagent{}.so", suffix())});
}

}  // namespace deoptcheck::run_test
