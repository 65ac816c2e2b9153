#include "harness/host/build/builder_process.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/text.h"

namespace deoptcheck {

std::string job_field(std::string_view key, std::string_view value) {
  return fmt::format("{} {}\n{}", key, value.size(), value);
}

BuilderProcess::BuilderProcess(Layout layout, TrustedJdk jdk)
    : layout_(std::move(layout)), jdk_(std::move(jdk)) {}

void BuilderProcess::start() {
  std::string class_path = layout_.data("builder.jar");
  for (const char* jar : {"asm.jar", "jasmin.jar", "cup.jar"}) {
    class_path += ':' + layout_.data(jar).string();
  }
  auto [ours, theirs] = make_socket_pair();
  process_ = std::make_unique<ChildProcess>(
      Command{.argv = {jdk_.home / "bin" / "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
                       "-XX:-UsePerfData", "-Xss16m", "-cp", class_path, "deoptcheck.builder.Main",
                       layout_.runtime_jar()},
              .descriptors = {{0, theirs.get()}, {1, theirs.get()}, {2, theirs.get()}},
              .unset_environment = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"},
              .set_environment = {"LC_ALL=C.UTF-8"},
              .own_process_group = true});
  link_ = std::move(ours);
}

std::string BuilderProcess::build(const std::string& job) {
  if (!process_) start();
  std::string output;
  const bool sent = write_all(link_.get(), job + job_field("end", ""));
  while (read_some(link_.get(), output)) {
    if (!sent || !output.ends_with("}\n")) continue;
    // The VM's own warnings may come before the answer.
    const size_t line = output.rfind('\n', output.size() - 2) + 1;
    if (output.compare(line, 2, "{\"") == 0) return output.substr(line);
  }
  const ExitStatus status = process_->kill();
  process_.reset();
  throw InputError(fmt::format("{}: the compiler {}\n{}", jdk_.home.string(), status.describe(),
                               abbreviate(output, 2000)));
}

}  // namespace deoptcheck
