#include "harness/host/launch/test_site.h"

#include <fmt/format.h>

#include "harness/host/target/adb.h"
#include "harness/host/target/adb_target.h"
#include "harness/host/target/local_target.h"
#include "support/error.h"
#include "support/hash.h"

namespace deoptcheck::run_test {
namespace {

fs::path host_art_path() {
  if (fs::path home = host_build_of_art(); !home.empty()) return home;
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

std::string digest_on(Target& target, const fs::path& library) {
  if (target.name().empty()) return digest_of_file(library);
  Hash digest;
  stream_file_of(target, library, [&](std::string_view piece) { digest.add(piece); });
  return digest.hex();
}

}  // namespace

void stream_file_of(Target& target, const fs::path& file,
                    const std::function<void(std::string_view)>& take) {
  if (stream_command(target.command_in("/", {}, {"cat", file}), take).ok()) return;
  throw InputError(fmt::format("{}: {}: cannot read", target.name(), file.string()));
}

TestSite::TestSite(const RunOptions& options, Scratch& scratch) : shows_commands(options.dev) {
  const bool is_local = options.jvm || options.host;
  target = is_local ? make_local_target(layout, scratch) : device_of(options, layout);
  const bool seeks_host_art = options.vm.empty() && options.host && !options.jvm;
  vm = target->find_vm(seeks_host_art ? host_art_path() : options.vm, "");
  if (vm.family().runs_dex() == options.jvm) {
    throw InputError(vm.home.string() + (options.jvm ? ": is an ART, which takes --host"
                                                     : ": is a JDK, which takes --jvm"));
  }
  launcher = vm.family().launcher(*target, vm, options);
}

VmDescription TestSite::describe() const {
  const std::string version = launcher->version();
  return {fmt::format("{}-{}", vm.family().name(), version.empty() ? "unknown" : version), vm.home,
          version, digest_on(*target, launcher->library())};
}

}  // namespace deoptcheck::run_test
