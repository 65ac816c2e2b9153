#pragma once

#include <vector>

#include "harness/host/build/builder_process.h"
#include "harness/host/formats/case.h"
#include "harness/model/manifest.h"

namespace deoptcheck {

struct BuiltCase {
  fs::path jar;
  fs::path manifest_file;
  Manifest manifest;  // without its methods, which only workers need
  fs::path extra_jar = {};
};

enum class Product {
  kInstrumented,  // for a worker
  kPlain,         // for java or dalvikvm
  kExtraJar,      // an ART test's NAME-ex.jar, which comes with either
};

// $XDG_CACHE_HOME/deoptcheck, or ~/.cache/deoptcheck. Empty if neither is set.
fs::path user_cache_directory();

// Builds cases, and keeps what it built under a hash of everything that went into it. Several
// programs may share the cache; an entry that is damaged is built again.
class CaseBuilder {
 public:
  // `fallback` stands in for a cache that cannot be written.
  CaseBuilder(const Layout& layout, const std::vector<TrustedJdk>& jdks, fs::path cache,
              fs::path fallback);

  // The newest Java that one of the JDKs can compile.
  int newest_release() const;

  // For a VM of that release; with a dexer, for ART. Throws InputError.
  BuiltCase build(const Case& source, int release, const fs::path& dexer = {},
                  Product product = Product::kInstrumented);
  // The harness's own classes, as a jar that ART can load.
  fs::path build_runtime_dex(const fs::path& dexer);

 private:
  class JobText;

  static JobText job_for(const Case& source, int release, const fs::path& dexer, Product product);
  BuiltCase build_with(BuilderProcess& builder, JobText job, const fs::path& origin);

  std::vector<BuilderProcess> builders_;
  fs::path runtime_jar_;
  fs::path cache_;
  fs::path fallback_;
  std::string tools_hash_;
};

}  // namespace deoptcheck
