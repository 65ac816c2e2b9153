#include "fuzz/source/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "harness/host/build/trusted_jdk.h"
#include "support/error.h"
#include "support/text.h"

namespace deoptcheck::fuzz {
namespace {

// In the order of Role.
constexpr auto kRoleNames = std::to_array<std::string_view>(
    {"member", "parameter", "statement", "body", "clause", "loop-control", "value"});
constexpr int kOldestOutliningJdk = 11;

// The newest, since it knows the most syntax.
fs::path outlining_jdk(const fs::path& compile_with) {
  std::vector<TrustedJdk> jdks = default_trusted_jdks();
  if (!compile_with.empty()) jdks.push_back(trusted_jdk_at(compile_with));
  const auto newest = std::ranges::max_element(jdks, {}, &TrustedJdk::release);
  if (newest == jdks.end() || newest->release < kOldestOutliningJdk) {
    throw InputError("reducing and mutating need a JDK 11 or later: use --compile-with HOME");
  }
  return newest->home;
}

}  // namespace

Outliner::Outliner(Layout layout, fs::path compile_with)
    : layout_(std::move(layout)), compile_with_(std::move(compile_with)) {}

Outline Outliner::outline(CaseFiles files) {
  Outline outline{std::move(files), {}};
  const fs::path directory = scratch_.path() / "case";
  outline.files.write(directory);
  std::string request = layout_.runtime_jar();
  for (const Description& entry : outline.files.description.value("classPath", Description())) {
    request += ':' + entry.get<std::string>();
  }
  std::vector<std::string> names;
  for (const auto& [name, text] : outline.files.sources) {
    if (!name.ends_with(".java") || name.find('\n') != std::string::npos) continue;
    names.push_back(name);
    request += '\n' + (directory / "src" / name).string();
  }
  if (names.empty()) return outline;

  std::istringstream answer(ask(request + "\n\n"));
  for (std::string line, role; std::getline(answer, line);) {
    std::istringstream fields(line);
    Node node;
    size_t file = 0;
    // Other lines are the VM's own warnings.
    if (!(fields >> file >> node.start >> node.end >> node.parent >> node.declaration >> role >>
          node.kind)) {
      continue;
    }
    fields >> node.detail;
    node.file = names.at(file);
    node.role = static_cast<Role>(std::ranges::find(kRoleNames, role) - kRoleNames.begin());
    outline.nodes.push_back(std::move(node));
  }
  return outline;
}

void Outliner::start() {
  auto [ours, theirs] = make_socket_pair();
  process_ = std::make_unique<ChildProcess>(
      Command{.argv = {outlining_jdk(compile_with_) / "bin" / "java", "-XX:TieredStopAtLevel=1",
                       "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xss16m", "-cp",
                       layout_.data("outline.jar"), "deoptcheck.outline.Main"},
              .descriptors = {{0, theirs.get()}, {1, theirs.get()}, {2, theirs.get()}},
              .unset_environment = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"},
              .set_environment = {"LC_ALL=C.UTF-8"},
              .own_process_group = true});
  link_ = std::move(ours);
}

std::string Outliner::ask(const std::string& request) {
  if (!process_) start();
  std::string answer = "\n";
  const bool sent = write_all(link_.get(), request);
  while (read_some(link_.get(), answer)) {
    if (sent && answer.ends_with("\nend\n")) return answer;
  }
  const ExitStatus status = process_->kill();
  process_.reset();
  throw InputError(
      fmt::format("the Java parser {}{}", status.describe(), abbreviate(answer, 2000)));
}

}  // namespace deoptcheck::fuzz
