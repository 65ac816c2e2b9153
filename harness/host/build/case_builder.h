#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "harness/host/build/build_cache.h"
#include "harness/host/build/job.h"

namespace deoptcheck {

// Builds each case with the oldest JDK that can, unless the cache has it. Threads take turns.
class CaseBuilder {
 public:
  // What is built lies below `own_directory`. `cache` may be empty.
  CaseBuilder(const Layout& layout, const std::vector<TrustedJdk>& jdks, fs::path cache,
              const fs::path& own_directory, const std::function<bool()>& cancelled);

  const Layout& layout() const { return layout_; }
  const TrustedJdk& oldest_jdk() const { return builders_.front().jdk(); }
  // The newest Java that one of the JDKs can compile.
  int newest_release() const;
  const std::function<bool()>& cancelled() const { return cancelled_; }
  // An empty one, which lasts as long as what is built.
  fs::path new_directory();

  // For a VM of that release; with a dexer, for ART. Throws BuildError if the tools refuse the
  // case, and InputError if it cannot be read or the build is cancelled.
  BuiltCase build(const Case& source, int release, const fs::path& dexer = {});
  // The harness's own classes, as a jar that ART can load.
  fs::path build_runtime_dex(const fs::path& dexer);
  // One step of a build whose result is not cached. It throws as build() does.
  Manifest make(Job job, int release, const fs::path& output);

  // As the javac of that JDK would: a trusted one of the same release does it, if there is one.
  // Throws as build() does.
  void compile_for(const fs::path& jdk, int release, const fs::path& origin,
                   std::vector<std::string> javac_words);

 private:
  // Sets the job's release, and has `attempt` try it with each builder that may do.
  template <typename Attempt>
  auto with_oldest_builder(Job& job, int release, int least_release, Attempt attempt);
  BuiltCase build_with(BuilderProcess& builder, const Job& job);

  Layout layout_;
  fs::path own_directory_;
  std::function<bool()> cancelled_;
  std::mutex mutex_;
  std::vector<BuilderProcess> builders_;
  std::map<fs::path, BuilderProcess> untrusted_builders_;
  BuildCache cache_;
  std::string tools_hash_;
  int directories_ = 0;
};

}  // namespace deoptcheck
