#pragma once

#include <memory>
#include <string>

#include "harness/host/build/trusted_jdk.h"
#include "support/inflow.h"
#include "support/layout.h"
#include "support/process.h"

namespace deoptcheck {

// The builder's own jar, and its libraries.
std::vector<fs::path> builder_class_path(const Layout& layout);

// The Java program that compiles and instruments cases. It starts with the first job and then
// stays, since a warm javac is many times faster than a new one.
class BuilderProcess {
 public:
  BuilderProcess(Layout layout, TrustedJdk jdk, std::function<bool()> cancelled);

  const TrustedJdk& jdk() const { return jdk_; }

  // One line each way. Throws InputError if the builder itself fails, takes too long or is
  // cancelled.
  std::string ask(const std::string& job);

 private:
  void start();

  Layout layout_;
  TrustedJdk jdk_;
  std::function<bool()> cancelled_;
  Inflow link_;
  Inflow output_;
  std::unique_ptr<ChildProcess> process_;
};

}  // namespace deoptcheck
