#pragma once

#include <memory>
#include <string>

#include "harness/host/build/trusted_jdk.h"
#include "support/layout.h"
#include "support/process.h"

namespace deoptcheck {

// One field of a job for the builder.
std::string job_field(std::string_view key, std::string_view value);

// The Java program that compiles and instruments cases. It starts with the first job and then
// stays, since a warm javac is many times faster than a new one.
class BuilderProcess {
 public:
  BuilderProcess(Layout layout, TrustedJdk jdk);

  const TrustedJdk& jdk() const { return jdk_; }

  // The manifest's text. Throws InputError if the builder itself fails.
  std::string build(const std::string& job);

 private:
  void start();

  Layout layout_;
  TrustedJdk jdk_;
  Fd link_;
  std::unique_ptr<ChildProcess> process_;
};

}  // namespace deoptcheck
