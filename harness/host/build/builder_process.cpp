#include "harness/host/build/builder_process.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr size_t kShownOutputBytes = 2000;
constexpr std::chrono::minutes kLongestJob{30};

}  // namespace

std::vector<fs::path> builder_class_path(const Layout& layout) {
  std::vector<fs::path> jars;
  for (const std::string_view name : split(DEOPTCHECK_BUILDER_JARS, ':')) {
    jars.push_back(layout.data(std::string(name).c_str()));
  }
  return jars;
}

BuilderProcess::BuilderProcess(Layout layout, TrustedJdk jdk, std::function<bool()> cancelled)
    : layout_(std::move(layout)), jdk_(std::move(jdk)), cancelled_(std::move(cancelled)) {}

void BuilderProcess::start() {
  std::string class_path;
  for (const fs::path& jar : builder_class_path(layout_)) {
    class_path += (class_path.empty() ? "" : ":") + jar.string();
  }
  std::vector<std::string> argv = {jdk_.home / "bin" / "java", "-XX:TieredStopAtLevel=1",
                                   "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss16m"};
  // For the arguments of javac's diagnostics.
  if (jdk_.release > 8) {
    for (const char* package : {"api", "util"}) {
      argv.push_back(
          fmt::format("--add-exports=jdk.compiler/com.sun.tools.javac.{}=ALL-UNNAMED", package));
    }
  }
  argv.insert(argv.end(), {"-cp", class_path, "deoptcheck.builder.Main", layout_.runtime_jar()});

  auto [ours, theirs] = make_socket_pair();
  Pipe output = make_pipe();
  process_ = std::make_unique<ChildProcess>(Command{
      .argv = std::move(argv),
      .descriptors = {{0, theirs.get()}, {1, output.write_end.get()}, {2, output.write_end.get()}},
      .unset_environment = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"},
      .set_environment = {"LC_ALL=C.UTF-8"},
      .own_process_group = true});
  link_ = {std::move(ours)};
  output_ = {std::move(output.read_end), kShownOutputBytes};
}

std::string BuilderProcess::ask(const std::string& job) {
  if (!process_) start();
  const auto has_answer = [this] { return link_.text.ends_with('\n'); };
  ReadEnd end = ReadEnd::kEnded;
  if (write_all(link_.fd.get(), job + '\n')) {
    end = read_until({&link_, &output_},
                     {.is_done = [&] { return has_answer() || cancelled_(); },
                      .writer_has_ended = [this] { return process_->has_ended(); },
                      .silence = kLongestJob});
  }
  if (has_answer()) return std::exchange(link_.text, {});
  const ExitStatus status = process_->kill();
  process_.reset();
  if (end == ReadEnd::kDone) throw InputError("the build was interrupted");
  if (end == ReadEnd::kSilence) {
    throw InputError(fmt::format("{}: the compiler gave no answer in {} minutes",
                                 jdk_.home.string(), kLongestJob.count()));
  }
  read_pending({&output_});
  throw InputError(fmt::format("{}: the compiler {}\n{}", jdk_.home.string(), status.describe(),
                               abbreviate(output_.text, kShownOutputBytes)));
}

}  // namespace deoptcheck
