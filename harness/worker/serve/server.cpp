#include "harness/worker/serve/server.h"

#include <fcntl.h>

#include <csignal>

#include "harness/worker/triggers/triggers.h"
#include "support/error.h"
#include "support/files.h"

namespace deoptcheck {
namespace {

// The VM may end on any thread at any time, so this is never destroyed.
struct ServerState {
  Link* link = nullptr;
  fs::path directory;
  Progress progress;
  Capture out;
  // The runner keeps the end of it, for the report of a crash.
  Capture err{Fd(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0))};
  std::unique_ptr<Vm> vm;
  std::optional<Surroundings> surroundings;
  std::optional<Driver> driver;
};
ServerState* server = nullptr;

void on_vm_ending(std::optional<int> exit_status) {
  if (server->vm) server->vm->clean_up();
  if (exit_status && server->driver && server->driver->last_words) {
    server->link->send(*server->driver->last_words);
  } else {
    if (exit_status) server->err.take();
    server->link->send(Ending{server->progress.position(), exit_status});
  }
  // Sooner than the VM would, and without a core dump.
  ::_exit(exit_status.value_or(134));
}

// The VM would take these for a request to exit, and the runner that for the case's doing.
void die_of_outside_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
}

std::string digest_of(const fs::path& library) {
  const Fd file(::open(library.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw VmError(fmt::format("{}: {}", library.string(), describe_errno(errno)));
  Hash hash;
  for (std::string chunk; read_some(file.get(), chunk); chunk.clear()) hash.add(chunk);
  return hash.hex();
}

class RequestHandler {
 public:
  explicit RequestHandler(Driver& driver) : driver_(driver) {}

  void operator()(const Start& /*again*/) {}
  void operator()(const StressWelcome& /*stray*/) {}
  void operator()(const HookedClass& /*stray*/) {}
  void operator()(const Stop& /*stop*/) { driver_.vm().shut_down(); }

  void operator()(const Calibrate& /*request*/) {
    constexpr double kLongestSeconds = 20;
    server->progress.begin({}, kLongestSeconds);
    const LocalFrame frame(current_env());
    const Calibration calibration = driver_.vm().calibrate();
    server->progress.begin({}, 0);
    server->link->send(calibration);
  }

  void operator()(const SendTrace& /*request*/) {
    const std::optional<shim::Recording>& trace = driver_.last_trace;
    server->link->send(TraceFile{trace ? encode_trace(trace->summary, trace->records) : ""});
  }

  void operator()(const Request& request) {
    Observation observed;
    try {
      const LocalFrame frame(current_env());
      const Body& body = request.body;
      if (!body.extra_jar.empty()) {
        write_file(server->directory / body.extra_jar_name, read_file(body.extra_jar, 2048 * kMiB));
      }
      observed = perform(driver_, request, index_for(body));
    } catch (const std::exception& error) {
      observed.obstacle = {Reason::kSetUp, error.what()};
      observed.worker_is_spent = true;
    }
    server->progress.begin({}, 0);
    server->link->send(observed);
  }

 private:
  const CaseIndex& index_for(const Body& body) {
    if (!index_ || indexed_file_ != body.manifest_file) {
      index_.emplace(parse_manifest(read_file(body.manifest_file, 2048 * kMiB)));
      indexed_file_ = body.manifest_file;
    }
    return *index_;
  }

  Driver& driver_;
  std::string indexed_file_;
  std::optional<CaseIndex> index_;
};

}  // namespace

void serve(Link& link, const Start& start) {
  server = new ServerState;
  ::dup2(server->out.write_end(), STDOUT_FILENO);
  server->link = &link;
  server->directory = start.directory;
  ::setenv("DEX_LOCATION", start.directory.c_str(), 1);
  link.watch(server->progress);
  try {
    if (!start.launch.working_directory.empty()) fs::current_path(start.launch.working_directory);
    server->vm = maker_for(start.launch).create(start, on_vm_ending);
    server->vm->divert_stderr(server->err.write_end());
    die_of_outside_signals();
    Surroundings& surroundings = server->surroundings.emplace(server->out, server->err);
    RequestHandler handler(
        server->driver.emplace(*server->vm, start.launch, server->progress, surroundings));
    server->driver->hook_class = [&link](const ClassToHook& original) {
      return link.hook(original);
    };
    server->driver->leave = [] { on_vm_ending(0); };
    VmIdentity identity = server->vm->identity();
    if (start.asks_for_build) identity.build = digest_of(start.launch.vm_library);
    link.send(identity);
    while (const std::optional<ToWorker> message = link.receive()) std::visit(handler, *message);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s%s\n", server->out.take().c_str(), error.what());
    server->err.take();
  }
  ::_exit(1);
}

}  // namespace deoptcheck
