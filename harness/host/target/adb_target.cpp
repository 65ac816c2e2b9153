#include "harness/host/target/adb_target.h"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/utsname.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <random>

#include "harness/host/target/adb.h"
#include "harness/host/target/logcat.h"
#include "harness/model/worker_files.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/inflow.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::chrono::seconds kKeeperSilence{30};

std::string device_script(const Layout& layout) {
  // Old versions of adbd take no command of more than 4 KiB.
  const std::string text = read_file(layout.data("device.sh"), kMiB);
  std::string script;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.starts_with('#')) script += std::string(trim(line)) + '\n';
  }
  return script;
}

class AdbTarget : public Target {
 public:
  AdbTarget(const Layout& layout, std::string serial)
      : serial_(std::move(serial)),
        script_(device_script(layout)),
        facts_(probe_device(layout, serial_)),
        layout_(layout) {
    open_directory();
  }

  ~AdbTarget() override {
    ::shutdown(keeper_link_.fd.get(), SHUT_WR);
    if (!is_lost_) read_until({&keeper_link_}, {.silence = kKeeperSilence});
  }

  std::string name() const override { return "adb:" + serial_; }
  // Not before it is needed, since run-test can do without a build for the device.
  std::string shim() override {
    const std::lock_guard lock(staging_mutex_);
    if (!has_binaries_) {
      const fs::path binaries = binaries_in(layout_);
      Arguments words = {"push"};
      for (const char* name : {"deoptcheck-worker", "libdeoptcheck.so", kWorkerLibraryName,
                               "libarttest.so", "libarttestd.so"}) {
        words.push_back(binaries / name);
      }
      words.push_back(directory_);
      call(words);
      // From Android 17, System.load may refuse a library that can be written to.
      ask({"protect_libraries", directory_});
      has_binaries_ = true;
    }
    return directory_ / layout_.shim().filename();
  }
  bool is_lost() const override { return is_lost_; }

  VmInstall find_vm(const fs::path& path, const std::string& variant) override {
    const std::string answer = ask({"find_vm", variant, path});
    const std::vector<std::string_view> lines = split(answer, '\n');
    if (lines.size() >= 2) return {lines[0], lines[0], lines[1]};
    fail(path.empty() ? "has no VM where one is expected: give --vm with a path on the device"
                      : path.string() + ": has neither libart.so nor libjvm.so on the device");
  }

  std::string stage(const fs::path& path) override {
    const std::lock_guard lock(staging_mutex_);
    if (const auto known = staged_.find(path); known != staged_.end()) return known->second;
    const bool is_directory = fs::is_directory(path);
    const std::string key =
        Hash().add(is_directory ? path.string() : read_file(path, 2048 * kMiB)).hex();
    // ART goes by the extension.
    const std::string copy = directory_ / (path.extension() == ".jar" ? key + ".jar" : key);
    if (std::ranges::none_of(staged_, [&](const auto& other) { return other.second == copy; })) {
      call({"push", fs::absolute(path), copy});
    }
    return staged_[path] = copy;
  }

  std::unique_ptr<WorkerProcess> start_worker(const Launch& launch, int link, int output) override;

  Command command_in(const std::string& directory, const Arguments& environment,
                     const Arguments& words) override {
    Arguments all = {"run_in", directory};
    all.insert(all.end(), environment.begin(), environment.end());
    all.insert(all.end(), words.begin(), words.end());
    Command command = shell_command(all, -1, -1);
    command.descriptors.clear();
    return command;
  }
  bool has_file(const fs::path& path) override { return trim(ask({"has_file", path})) == "yes"; }
  void put(const fs::path& file, const fs::path& copy) override { call({"push", file, copy}); }
  std::string crash_log_of(const std::string& directory) override {
    const std::string answer = ask({"crash_log_of", directory});
    const size_t first_end = std::min(answer.find('\n'), answer.size());
    return crash_in_logcat(std::string_view(answer).substr(first_end),
                           trim(std::string_view(answer).substr(0, first_end)));
  }

  void require_health() override {
    ask({"check_health", directory_});
    // A device that went and came back has lost its workers all the same.
    if (keeper_->has_ended()) lose(fmt::format("device {}: the connection was lost", serial_));
  }

  std::string ask(const Arguments& words) { return call(adb_shell_arguments(script_, words)); }

  void retire(const std::string& worker) {
    const std::lock_guard lock(mutex_);
    ended_workers_ += worker + ' ';
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(fmt::format("device {}: {}", serial_, cause));
  }

  [[noreturn]] void lose(const std::string& message) {
    const std::lock_guard lock(mutex_);
    if (!is_lost_.exchange(true)) why_lost_ = message;
    throw InputError(why_lost_);
  }

  std::string call(const Arguments& arguments) {
    if (is_lost_) lose("");
    try {
      return run_adb(serial_, arguments);
    } catch (const InputError& error) {
      lose(error.what());
    }
  }

  Command shell_command(const Arguments& words, int link, int output) const {
    Arguments argv = adb_shell_arguments(script_, words);
    argv.insert(argv.begin(), {"adb", "-s", serial_});
    return {.argv = argv,
            .descriptors = {{0, link}, {1, link}, {2, output}},
            .own_process_group = true};
  }

  fs::path binaries_in(const Layout& layout) const {
    const std::string platform = facts_.abi.empty() ? "linux-" + facts_.machine : facts_.abi;
    fs::path folder = layout.library(platform.c_str());
    if (fs::exists(folder / layout.worker().filename())) return folder;
    utsname host{};
    ::uname(&host);
    if (facts_.abi.empty() && facts_.machine == host.machine) return folder.parent_path();
    fail(fmt::format("needs a worker built for {}, in {}: see docs/devices.md", platform,
                     folder.string()));
  }

  void open_directory() {
    std::string reasons;
    for (const auto& [directory, problem] : facts_.temp_directories) {
      if (problem.empty() && directory_.empty()) directory_ = directory;
      reasons += fmt::format("\n  {}: {}", directory, problem);
    }
    if (directory_.empty()) fail("no usable temp directory:" + reasons);
    directory_ /= fmt::format("deoptcheck-{:08x}", std::random_device()());
    auto [ours, theirs] = make_socket_pair();
    keeper_.emplace(shell_command({"keep_directory", directory_}, theirs.get(), theirs.get()));
    keeper_link_.fd = std::move(ours);
    theirs.reset();
    const std::string& answer = keeper_link_.text;
    const auto is_ready = [&] { return answer.ends_with("ready\n"); };
    if (read_until({&keeper_link_}, {.is_done = is_ready, .silence = kKeeperSilence}) !=
        ReadEnd::kDone) {
      fail(fmt::format("cannot make {}: {}", directory_.string(), trim(answer)));
    }
  }

  std::string serial_;
  std::string script_;
  DeviceFacts facts_;
  Layout layout_;
  fs::path directory_;

  std::optional<ChildProcess> keeper_;
  Inflow keeper_link_;

  std::mutex staging_mutex_;
  std::map<fs::path, std::string> staged_;
  bool has_binaries_ = false;

  std::mutex mutex_;
  int workers_ = 0;
  std::string ended_workers_;
  std::atomic<bool> is_lost_{false};
  std::string why_lost_;
};

// The adb client carries the link, and the worker ends itself when that closes.
class AdbWorker : public WorkerProcess {
 public:
  AdbWorker(AdbTarget& target, const Command& command, fs::path directory)
      : target_(target), client_(command), directory_(std::move(directory)) {}
  ~AdbWorker() override { target_.retire(directory_.filename()); }

  std::string directory() const override { return directory_; }
  std::string read_end_of(const char* name, size_t limit) override {
    return target_.ask({"read_end_of", directory_ / name, std::to_string(limit)});
  }
  void send_quit_signal() override { target_.ask({"send_quit_signal", directory_}); }
  void abort_for_log() override { target_.ask({"abort_for_log", directory_}); }
  bool has_ended() const override { return client_.has_ended(); }
  ExitStatus kill() override {
    constexpr int kSignalBase = 128;
    const ExitStatus status = client_.kill();
    return status.code > kSignalBase ? ExitStatus{0, status.code - kSignalBase} : status;
  }

 private:
  AdbTarget& target_;
  ChildProcess client_;
  fs::path directory_;
};

std::unique_ptr<WorkerProcess> AdbTarget::start_worker(const Launch& launch, int link, int output) {
  if (is_lost_) lose("");
  std::unique_lock lock(mutex_);
  const std::string own = std::to_string(++workers_);
  Arguments words = {"start_worker", directory_, own, std::exchange(ended_workers_, "")};
  lock.unlock();
  if (facts_.abi.empty()) std::ranges::copy(worker_environment(launch), std::back_inserter(words));
  if (const char* mode = std::getenv(kArtModeVariable)) {
    words.push_back(fmt::format("{}={}", kArtModeVariable, mode));
  }
  words.push_back(directory_ / layout_.worker().filename());
  return std::make_unique<AdbWorker>(*this, shell_command(words, link, output), directory_ / own);
}

}  // namespace

DeviceFacts probe_device(const Layout& layout, const std::string& serial) {
  const std::string answer = run_adb(serial, adb_shell_arguments(device_script(layout), {"probe"}));
  DeviceFacts facts;
  for (const std::string_view line : split(answer, '\n')) {
    std::vector<std::string_view> fields = split(line, '\t');
    fields.resize(3);
    if (fields[0] == "abi") facts.abi = fields[1];
    if (fields[0] == "api") facts.api_level = fields[1];
    if (fields[0] == "machine") facts.machine = fields[1];
    if (fields[0] == "temp") facts.temp_directories.emplace_back(fields[1], fields[2]);
  }
  return facts;
}

std::unique_ptr<Target> make_adb_target(const Layout& layout, const std::string& serial) {
  return std::make_unique<AdbTarget>(layout, serial);
}

}  // namespace deoptcheck
