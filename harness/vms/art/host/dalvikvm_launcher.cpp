#include "harness/vms/art/host/dalvikvm_launcher.h"

#include <fmt/format.h>

#include "harness/vms/art/host/art_commands.h"

namespace deoptcheck::run_test {
namespace {

constexpr int kReleaseForDex = 8;

class DalvikvmLauncher : public Launcher {
 public:
  DalvikvmLauncher(Target& target, const VmInstall& vm, const RunOptions& options)
      : target_(target), vm_(vm), art_(target, vm, options.release) {}

  int release() const override { return kReleaseForDex; }
  fs::path library() const override { return art_.library; }

  std::string version() const override {
    std::vector<std::string> environment;
    if (!art_.is_of_device())
      environment.push_back("LD_LIBRARY_PATH=" + library().parent_path().string());
    const CommandWords words = {art_.dalvikvm, "-XXlib:" + library().filename().string(),
                                "-showversion"};
    const std::string answer = run_command(target_.command_in("/", environment, words)).text;
    constexpr std::string_view kLead = "ART version ";
    const size_t lead = answer.find(kLead);
    if (lead == std::string::npos) return "";
    const size_t start = lead + kLead.size();
    return answer.substr(start, answer.find_first_of(" \r\n", start) - start);
  }

  RunOptions with_libraries(RunOptions options) const override {
    if (!art_.own_natives.empty()) {
      options.release = !art_.is_debug;
      // On a device, ART's own libraries must be found by their names alone.
      const std::string own = art_.is_of_device() ? "" : art_.own_natives.string() + ':';
      options.runtime_options.insert(
          options.runtime_options.begin(),
          fmt::format("-Djava.library.path={}{}", own, art_.test_libraries.string()));
    }
    options.test_libraries = {options.library_named("arttest")};
    options.lib = library().filename();
    return options;
  }

  VmCommands commands_for(const BuiltTest& test, const RunOptions& options,
                          const std::string& location) const override {
    std::optional<ArtInstall> other;
    if (options.lib != library().filename())
      other.emplace(target_, vm_, options.lib == "libart.so");
    const ArtInstall& art = other ? *other : art_;
    if (options.lib != art.library.filename())
      return VmCommands::none(fmt::format("it asks for {}, which this ART lacks", options.lib));
    return ArtCommands(art, options, test, location,
                       [this] { return fs::path(target_.shim()).parent_path(); })
        .make();
  }

 private:
  Target& target_;
  VmInstall vm_;
  ArtInstall art_;
};

}  // namespace

std::unique_ptr<Launcher> make_dalvikvm_launcher(Target& target, const VmInstall& vm,
                                                 const RunOptions& options) {
  return std::make_unique<DalvikvmLauncher>(target, vm, options);
}

}  // namespace deoptcheck::run_test
