#include "harness/worker/serve/server.h"

#include <fcntl.h>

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
  StdoutCapture output;
  std::unique_ptr<Vm> vm;
  // An unmodified program's run ends with its VM, since shutdown hooks may still print.
  std::optional<Observation> pending;
  Stopwatch run_clock;
};
ServerState* server = nullptr;

void finish_pending_run(int exit_status) {
  Observation& observed = *server->pending;
  if (observed.outcomes.empty()) {
    observed.outcomes.emplace_back().position.phase = Phase::kUnmodified;
    observed.outcomes.back().is_first_call = true;
    observed.first_call_seconds = server->run_clock.seconds();
  }
  Outcome& outcome = observed.outcomes.front().outcome;
  outcome.value += server->output.take();
  outcome.exit_status = exit_status;
  observed.worker_is_spent = true;
  server->link->send(observed);
}

void on_vm_ending(std::optional<int> exit_status) {
  if (server->vm) server->vm->clean_up();
  if (server->pending && exit_status) {
    finish_pending_run(*exit_status);
  } else {
    server->link->send(Ending{server->progress.position(), exit_status});
  }
  // Sooner than the VM would, and without a core dump.
  ::_exit(exit_status.value_or(134));
}

std::string digest_of(const fs::path& library) {
  const Fd file(::open(library.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw VmError(fmt::format("{}: {}", library.string(), describe_errno(errno)));
  Hash hash;
  for (std::string chunk; read_some(file.get(), chunk); chunk.clear()) hash.add(chunk);
  return hash.hex();
}

void exit_vm(JNIEnv* env) {
  const JavaClass system(env, "java/lang/System");
  env->CallStaticVoidMethod(system.get(), system.static_method("exit", "(I)V"), 0);
  // A security manager has refused.
  on_vm_ending(0);
}

class RequestHandler {
 public:
  RequestHandler() : driver_(*server->vm, server->progress, server->output) {}

  void operator()(const Start& /*again*/) {}
  void operator()(const Stop& /*stop*/) { exit_vm(server->vm->env()); }

  void operator()(const SendTrace& /*request*/) {
    const std::optional<shim::Recording>& trace = driver_.last_trace;
    server->link->send(TraceFile{trace ? encode_trace(trace->summary, trace->records) : ""});
  }

  void operator()(const Request& request) {
    server->run_clock = Stopwatch();
    if (request.unmodified) server->pending.emplace();
    Observation observed;
    try {
      const LocalFrame frame(server->vm->env());
      if (!request.extra_jar.empty()) {
        write_file(server->directory / request.extra_jar_name,
                   read_file(request.extra_jar, 2048 * kMiB));
      }
      observed = perform(driver_, request, index_for(request));
    } catch (const std::exception& error) {
      observed.error = error.what();
      observed.worker_is_spent = true;
    }
    if (request.unmodified && !observed.outcomes.empty()) {
      server->pending = std::move(observed);
      server->progress.begin({Phase::kUnmodified, "", 1}, request.stall_seconds);
      return exit_vm(server->vm->env());
    }
    server->pending.reset();
    server->progress.begin({}, 0);
    server->link->send(observed);
  }

 private:
  const CaseIndex& index_for(const Request& request) {
    if (!index_ || indexed_file_ != request.manifest_file) {
      index_.emplace(parse_manifest(read_file(request.manifest_file, 2048 * kMiB)));
      indexed_file_ = request.manifest_file;
    }
    return *index_;
  }

  Driver driver_;
  std::string indexed_file_;
  std::optional<CaseIndex> index_;
};

}  // namespace

void serve(Link& link, const Start& start) {
  server = new ServerState;
  server->link = &link;
  server->directory = start.directory;
  ::setenv("DEX_LOCATION", start.directory.c_str(), 1);
  link.watch(server->progress);
  try {
    server->vm = maker_for(start.launch).create(start, on_vm_ending);
    RequestHandler handler;
    VmIdentity identity = server->vm->identity();
    if (start.asks_for_build) identity.build = digest_of(start.launch.vm_library);
    link.send(identity);
    while (const std::optional<ToWorker> message = link.receive()) std::visit(handler, *message);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s%s\n", server->output.take().c_str(), error.what());
  }
  ::_exit(1);
}

}  // namespace deoptcheck
