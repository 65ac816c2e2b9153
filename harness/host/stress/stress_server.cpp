#include "harness/host/stress/stress_server.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <future>
#include <list>

#include "harness/model/messages.h"
#include "harness/model/worker_files.h"
#include "support/error.h"
#include "support/local_socket.h"

namespace deoptcheck {
namespace {

// False once the stop has come. What the other end has sent until then can still be read.
bool wait_for_input(const Fd& fd, const Fd& stop) {
  std::array<pollfd, 2> both = {{{fd.get(), POLLIN, 0}, {stop.get(), POLLIN, 0}}};
  while (::poll(both.data(), both.size(), -1) < 0) continue;
  return both[1].revents == 0;
}

}  // namespace

StressServer::StressServer(const Layout& layout, fs::path directory, StressOrders orders, Hook hook)
    : layout_(layout),
      directory_(std::move(directory)),
      orders_(std::move(orders)),
      hook_(std::move(hook)),
      listener_(listen_at(directory_ / kStressSocketName)) {
  for (const char* name : {kPreloadName, kStressLibraryName}) {
    if (!is_present(layout.library(name)))
      throw InputError(layout.library(name).string() + ": is missing");
    fs::create_symlink(layout.library(name), directory_ / name);
  }
  acceptor_ = std::thread([this] { accept_all(); });
}

std::string StressServer::variable() const {
  const char* others = std::getenv("LD_PRELOAD");
  const bool has_others = others != nullptr && *others != '\0';
  return fmt::format("LD_PRELOAD={}{}{}", has_others ? others : "", has_others ? ":" : "",
                     (directory_ / kPreloadName).string());
}

std::vector<fs::path> StressServer::finish(Performance& performance) {
  stop();
  if (!failure_.empty()) throw InputError(failure_);
  performance.vms = std::move(vms_);
  performance.tally = std::move(tally_);
  return directories_;
}

void StressServer::stop() {
  stop_.write_end.reset();
  if (acceptor_.joinable()) acceptor_.join();
  listener_.reset();
}

void StressServer::accept_all() {
  std::list<std::future<void>> served;
  while (wait_for_input(listener_, stop_.read_end)) {
    Fd link(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!link) continue;
    served.remove_if([](const std::future<void>& one) {
      return one.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    const fs::path own =
        directories_.emplace_back(directory_ / std::to_string(directories_.size() + 1));
    served.push_back(std::async(std::launch::async, [this, own, link = std::move(link)]() mutable {
      try {
        serve(link, own);
      } catch (const std::exception& error) {
        const std::lock_guard lock(mutex_);
        failure_ = error.what();
      }
      link.reset();
    }));
  }
}

void StressServer::serve(const Fd& link, const fs::path& directory) {
  make_directory(directory);
  if (!write_all(link.get(), encode(StressWelcome{orders_, directory, layout_.shim()}))) return;
  std::string received;
  do {
    while (const std::optional<FromWorker> message = take_message<FromWorker>(received)) {
      if (const auto* original = std::get_if<ClassToHook>(&*message)) {
        std::ignore = write_all(link.get(), encode(hook_(*original)));
        continue;
      }
      const std::lock_guard lock(mutex_);
      if (const auto* news = std::get_if<StressNews>(&*message)) tally_.add(*news);
      if (const auto* vm = std::get_if<StressedVm>(&*message)) vms_.push_back(*vm);
      if (std::holds_alternative<Stalled>(*message)) has_hung_vm_ = true;
    }
    if (!wait_for_input(link, stop_.read_end)) ::shutdown(link.get(), SHUT_RD);
  } while (read_some(link.get(), received));
  // A command may start thousands of VMs.
  std::error_code ignored;
  if (!orders_.keeps_logs) fs::remove(directory / kVmLogName, ignored);
}

}  // namespace deoptcheck
