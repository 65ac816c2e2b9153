#pragma once

#include <vector>

#include "harness/host/build/build_cache.h"
#include "harness/host/build/builder_process.h"
#include "harness/host/formats/case.h"

namespace deoptcheck {

struct Job;

enum class Product {
  kInstrumented,  // for a worker
  kPlain,         // for java or dalvikvm
  kExtraJar,      // an ART test's NAME-ex.jar, which comes with either
};

// Builds each case with the oldest JDK that can, unless the cache has it.
class CaseBuilder {
 public:
  // What is built lies below `own_directory`. `cache` may be empty.
  CaseBuilder(const Layout& layout, const std::vector<TrustedJdk>& jdks, fs::path cache,
              fs::path own_directory, const std::function<bool()>& cancelled);

  // The newest Java that one of the JDKs can compile.
  int newest_release() const;

  // For a VM of that release; with a dexer, for ART. Throws BuildError if the tools refuse the
  // case, and InputError if it cannot be read or the build is cancelled.
  BuiltCase build(const Case& source, int release, const fs::path& dexer = {},
                  Product product = Product::kInstrumented);
  // The harness's own classes, as a jar that ART can load.
  fs::path build_runtime_dex(const fs::path& dexer);

 private:
  BuiltCase build_with(BuilderProcess& builder, const Job& job);

  std::vector<BuilderProcess> builders_;
  fs::path runtime_jar_;
  BuildCache cache_;
  std::string tools_hash_;
};

}  // namespace deoptcheck
