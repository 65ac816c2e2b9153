#include "runner/run_test/test_site.h"

#include <fmt/format.h>

#include "harness/host/build/trusted_jdk.h"
#include "harness/host/target/adb.h"
#include "harness/host/target/adb_target.h"
#include "harness/host/target/local_target.h"
#include "harness/model/worker_files.h"
#include "support/error.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

constexpr int kReleaseForDex = 8;

fs::path host_art_path() {
  for (const auto& [variable, below] :
       {std::pair{"ANDROID_HOST_OUT", ""}, {"ANDROID_BUILD_TOP", "out/host/linux-x86"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::path(value) / below;
  }
  throw InputError("--host needs an ART: give --vm, or set ANDROID_HOST_OUT");
}

std::unique_ptr<Target> device_of(const RunOptions& options, const Layout& layout) {
  const std::vector<std::string> serials = choose_adb_devices({options.target});
  if (serials.size() > 1) {
    throw InputError(fmt::format("there are several devices ({}): choose with --target adb:SERIAL",
                                 fmt::join(serials, ", ")));
  }
  return make_adb_target(layout, serials.front());
}

}  // namespace

TestSite::TestSite(const RunOptions& options, Scratch& scratch) {
  const bool is_local = options.jvm || options.host;
  target = is_local ? make_local_target(layout, scratch) : device_of(options, layout);
  const bool seeks_host_art = options.vm.empty() && options.host && !options.jvm;
  vm = target->find_vm(seeks_host_art ? host_art_path() : options.vm, "");
  if (is_art_library(vm.library.string()) == options.jvm) {
    throw InputError(vm.home.string() + (options.jvm ? ": is an ART, which takes --host"
                                                     : ": is a JDK, which takes --jvm"));
  }
  if (!options.jvm) {
    describe_art(options);
    return;
  }
  release = feature_release(version_of_jdk(vm.home));
  if (release == 0) throw InputError(vm.home.string() + ": bin/java does not tell its version");
}

void TestSite::describe_art(const RunOptions& options) {
  const auto first_of = [&](std::initializer_list<fs::path> paths) -> fs::path {
    for (const fs::path& path : paths) {
      if (target->has_file(path)) return path;
    }
    return {};
  };
  release = kReleaseForDex;
  const fs::path libraries = vm.library.parent_path();
  is_debug = target->has_file(libraries / "libartd.so") &&
             (!options.release || !target->has_file(libraries / "libart.so"));

  const bool is_wide = libraries.filename() == "lib64";
  const std::string machine = run_command(target->command_in("/", {}, {"uname", "-m"})).text;
  const bool is_arm = machine.starts_with("a");
  instruction_set = is_arm ? "arm" : "x86";
  if (is_wide) instruction_set += is_arm ? "64" : "_64";
  if (machine.starts_with("riscv")) instruction_set = "riscv64";

  const fs::path bin = vm.home / "bin";
  const std::string bits = is_wide ? "64" : "32";
  dalvikvm = first_of({bin / ("dalvikvm" + bits), bin / "dalvikvm"});
  if (dalvikvm.empty()) throw InputError(vm.home.string() + ": has no bin/dalvikvm");
  const std::string compiler = is_debug ? "dex2oatd" : "dex2oat";
  dex2oat = first_of({bin / (compiler + bits), bin / compiler});

  // The other kind would load the other libart into the process.
  if (is_debug == options.release) return;
  const std::string library = fmt::format("lib{}.so", options.library_name());
  const std::string tests = is_wide ? "nativetest64" : "nativetest";
  own_natives = first_of({libraries / library, vm.home / tests / library,
                          fs::path("/data") / tests / "art" / instruction_set / library})
                    .parent_path();
}

}  // namespace deoptcheck::run_test
