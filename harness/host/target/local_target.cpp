#include "harness/host/target/local_target.h"

#include <fcntl.h>

#include <csignal>

#include "harness/model/worker_files.h"

namespace deoptcheck {
namespace {

class LocalWorker : public WorkerProcess {
 public:
  LocalWorker(const Command& command, fs::path directory)
      : process_(command), directory_(std::move(directory)) {}
  ~LocalWorker() override {
    process_.kill();
    std::error_code ignored;
    fs::remove_all(directory_, ignored);
  }

  std::string directory() const override { return directory_; }
  std::string read_end_of(const char* name, size_t limit) override {
    const Fd file(::open((directory_ / name).c_str(), O_RDONLY | O_CLOEXEC));
    // A shorter file refuses this, and is read from its start.
    ::lseek(file.get(), -static_cast<off_t>(limit), SEEK_END);
    std::string bytes;
    while (bytes.size() < limit && read_some(file.get(), bytes)) continue;
    return bytes;
  }
  void send_quit_signal() override { process_.send_signal(SIGQUIT); }
  bool has_ended() const override { return process_.has_ended(); }
  ExitStatus kill() override { return process_.kill(); }

 private:
  ChildProcess process_;
  fs::path directory_;
};

class LocalTarget : public Target {
 public:
  LocalTarget(Layout layout, Scratch& scratch) : layout_(std::move(layout)), scratch_(scratch) {}

  std::string name() const override { return ""; }
  VmInstall find_vm(const fs::path& path, const std::string& variant) override {
    return locate_vm(path.empty() ? default_vm_path() : path, variant);
  }
  std::string stage(const fs::path& path) override { return path; }
  std::string shim() override { return layout_.shim(); }

  std::unique_ptr<WorkerProcess> start_worker(const Launch& launch, int link, int output) override {
    if (!launch.gdb_script.empty()) {
      Command command{.argv = words_of_gdb(launch.gdb_script),
                      .descriptors = {{kWorkerLinkFd, link}},
                      .set_environment = worker_environment(launch)};
      command.argv.push_back(layout_.worker());
      return std::make_unique<LocalWorker>(command, scratch_.new_directory());
    }
    const Fd no_input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    return std::make_unique<LocalWorker>(
        Command{
            .argv = {layout_.worker()},
            .descriptors = {{0, no_input.get()}, {1, output}, {2, output}, {kWorkerLinkFd, link}},
            .set_environment = worker_environment(launch),
            .own_process_group = true},
        scratch_.new_directory());
  }

  Command command_in(const std::string& directory, const std::vector<std::string>& environment,
                     const std::vector<std::string>& words) override {
    Command command{.argv = {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", directory},
                    .set_environment = environment};
    command.argv.insert(command.argv.end(), words.begin(), words.end());
    return command;
  }
  bool has_file(const fs::path& path) override { return ::access(path.c_str(), F_OK) == 0; }

  void require_health() override {}
  bool is_lost() const override { return false; }

 private:
  Layout layout_;
  Scratch& scratch_;
};

}  // namespace

std::unique_ptr<Target> make_local_target(Layout layout, Scratch& scratch) {
  return std::make_unique<LocalTarget>(std::move(layout), scratch);
}

}  // namespace deoptcheck
