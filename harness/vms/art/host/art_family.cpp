#include "harness/vms/art/host/art_family.h"

#include <algorithm>
#include <array>

#include "harness/vms/art/common/art_files.h"
#include "harness/vms/art/host/dalvikvm_launcher.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

class ArtFamily : public VmFamily {
 public:
  std::string_view name() const override { return "art"; }

  std::optional<VmInstall> locate(const fs::path& path,
                                  const std::string& /*variant*/) const override {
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
  bool has_library(const fs::path& library) const override { return is_libart(library.string()); }

  // By its bare name, since LD_PRELOAD cannot hold a path with a blank in it.
  std::vector<std::string> environment(const fs::path& library) const override {
    return {"LD_LIBRARY_PATH=" + library.parent_path().string(), "LD_PRELOAD=libsigchain.so"};
  }
  bool runs_dex() const override { return true; }
  std::unique_ptr<run_test::Launcher> launcher(Target& target, const VmInstall& install,
                                               const run_test::RunOptions& options) const override {
    return run_test::make_dalvikvm_launcher(target, install, options);
  }

  // Without the lines that are only there as evidence.
  std::string diverted_output(const FileReader& read) const override {
    constexpr auto kEvidence = std::to_array<std::string_view>(
        {" jit.cc:", " jit_code_cache.cc:", " jit_compiler.cc:", " quick_exception_handler.cc:",
         " quick_deoptimization_entrypoints.cc:", " thread.cc:", " debugger_interface.cc:"});
    const std::string log = read(kArtLogName, kMiB);
    std::string output;
    for (const std::string_view line : split(log, '\n')) {
      const auto has = [&](std::string_view part) { return line.find(part) != line.npos; };
      if (!has(" I ") || std::ranges::none_of(kEvidence, has)) output.append(line) += '\n';
    }
    return output;
  }

  std::string lenient_option() const override { return "-ignore-unrecognized"; }
};

}  // namespace

const VmFamily& art_family() {
  static const ArtFamily family;
  return family;
}

}  // namespace deoptcheck
