#include "harness/vms/hotspot/host/hotspot_family.h"

#include <fmt/format.h>

#include <array>

#include "harness/host/target/vm_install.h"
#include "harness/vms/hotspot/common/hotspot_files.h"
#include "harness/vms/hotspot/host/java_launcher.h"
#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr auto kSuspects = std::to_array<Suspect>({
    {"-XX:-EliminateAllocations", "escape analysis's scalar-replaced objects and arrays",
     "how escape analysis's scalar-replaced objects and arrays get their fields and elements back",
     &Removed::allocations},
    {"-XX:-EliminateLocks", "the compiler's eliminated locks",
     "how eliminated locks are taken again (relocking)", &Removed::locks},
    {"-XX:-OptimizeStringConcat", "fused string concatenations",
     "the state kept for a fused string concatenation"},
    {"-XX:-UseLoopPredicate", "loop predicates", "the state kept for loop predicates"},
});

fs::path library_in(const fs::path& home, const std::string& wanted) {
  for (const std::string_view variant : kVmVariants) {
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
  const auto install_at = [&](const char* below) -> std::optional<VmInstall> {
    const fs::path home = (directory / below / "").parent_path();
    fs::path library = library_in(home, variant);
    return library.empty() ? std::nullopt : std::optional(VmInstall{{}, home, std::move(library)});
  };
  for (const char* below : {"", "lib/jvm"}) {
    if (auto found = install_at(below)) return found;
  }
  // In a build directory, `make` renews jdk/ and leaves the image as it was.
  auto image = install_at("images/jdk");
  auto exploded = install_at("jdk");
  const bool is_stale = !image || (exploded && fs::last_write_time(exploded->library) >
                                                   fs::last_write_time(image->library));
  return is_stale ? exploded : image;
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

// The lines of HotSpot's error log that say what happened and where.
std::vector<std::string_view> crash_headline(std::string_view log) {
  std::vector<std::string_view> lines;
  bool wanted = false;
  for (const std::string_view line : split(log.substr(0, 4000), '\n')) {
    const std::string_view text = trim(line.substr(line.starts_with('#') ? 1 : 0));
    if (text.starts_with("JRE version") || text.starts_with("---")) wanted = false;
    if (wanted && !text.empty() && lines.size() < 3) lines.push_back(text);
    if (text.starts_with("A fatal error") || text.starts_with("Problematic frame")) wanted = true;
    if (lines.size() > 1 && text.empty()) wanted = false;
  }
  return lines;
}

// "Internal Error (file.cpp:12), pid=..." names its place. A signal's is in the frame that follows,
// as in "V  [libjvm.so+0x5c3a1]  Node::in(int)+0x21".
std::string crash_place(const std::vector<std::string_view>& lines) {
  if (lines.empty()) return "";
  std::string place(lines[0].substr(0, std::min(lines[0].find(", pid="), lines[0].find(" at pc"))));
  for (const std::string_view line : lines) {
    const size_t library = line.find("[lib");
    if (line.starts_with("J ") || line.starts_with("j ")) place += " in Java code";
    if (library == std::string::npos) continue;
    const std::string_view function = trim(line.substr(line.find(']', library) + 1));
    place += " in ";
    place += function.empty() ? line.substr(library) : function.substr(0, function.find('('));
  }
  return place;
}

class HotSpotFamily : public VmFamily {
 public:
  std::string_view name() const override { return "hotspot"; }

  std::optional<VmInstall> locate(const fs::path& path, const std::string& variant) const override {
    if (fs::is_directory(path)) return install_below(path, variant);
    if (has_library(path)) return install_of_library(path);
    if (path.filename().string().starts_with("java")) return install_of_program(path, variant);
    return std::nullopt;
  }
  bool has_library(const fs::path& library) const override {
    return library.filename() == "libjvm.so";
  }
  fs::path path_to_name(const VmInstall& install) const override {
    return install.library.parent_path().filename() == "server" ? install.given : install.library;
  }

  bool runs_dex() const override { return false; }
  std::unique_ptr<run_test::Launcher> launcher(Target& /*target*/, const VmInstall& install,
                                               const run_test::RunOptions& options) const override {
    return run_test::make_java_launcher(install, options);
  }

  std::optional<CrashReport> crash_report(const FileReader& read) const override {
    CrashReport report{kErrorLogName, read(kErrorLogName, 256 * kMiB), "", ""};
    if (report.text.empty()) return std::nullopt;
    const std::vector<std::string_view> lines = crash_headline(report.text);
    report.headline = fmt::format("{}", fmt::join(lines, "\n"));
    report.symptom = crash_place(lines);
    report.replay = read(kReplayName, 256 * kMiB);
    return report;
  }

  bool may_steer_compiler(const std::string& option) const override {
    constexpr std::array kAboutOtherThings = {"GC",         "Heap",   "RAM",  "CodeCache",
                                              "Compressed", "Print",  "Log",  "Verify",
                                              "Unlock",     "Ignore", "Trace"};
    return option.starts_with("-XX:") &&
           std::ranges::none_of(kAboutOtherThings, [&](const char* word) {
             return option.find(word) != std::string::npos;
           });
  }

  std::span<const Suspect> suspects() const override { return kSuspects; }
  std::string without_intrinsics(const std::vector<std::string>& names) const override {
    return fmt::format("-XX:DisableIntrinsic={}", fmt::join(names, ","));
  }

  std::vector<std::string> logging_to(const fs::path& log) const override {
    return {"-XX:LogFile=" + log.string()};
  }

  std::vector<std::string> replaying(const std::string& method) const override {
    std::string name = method.substr(0, method.find('('));
    name = name == method ? name + "::*" : name.replace(name.rfind('.'), 1, "::");
    return {"-XX:CompileCommand=quiet",
            fmt::format("-XX:CompileCommand=option,{},DumpReplay", name)};
  }

  fs::path find_replay(const fs::path& directory, const std::string& compile_id) const override {
    constexpr std::string_view kBeforeId = "_compid";
    std::map<int, fs::path> by_id;
    for (const fs::path& file : fs::directory_iterator(directory)) {
      const std::string name = file.stem();
      const size_t mark = name.find(kBeforeId);
      if (!name.starts_with("replay_pid") || mark == std::string::npos) continue;
      if (name.substr(mark + kBeforeId.size()) == compile_id) return file;
      by_id[parse_whole<int>(name.substr(mark + kBeforeId.size())).value_or(0)] = file;
    }
    return by_id.empty() ? fs::path() : by_id.rbegin()->second;
  }

  std::string lenient_option() const override { return "-XX:+IgnoreUnrecognizedVMOptions"; }
};

}  // namespace

const VmFamily& hotspot_family() {
  static const HotSpotFamily family;
  return family;
}

}  // namespace deoptcheck
