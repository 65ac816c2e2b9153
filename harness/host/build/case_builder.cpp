#include "harness/host/build/case_builder.h"

#include <set>

#include "harness/host/build/job.h"
#include "harness/host/formats/folders.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr size_t kMaxSourceBytes = 64 * kMiB;
constexpr int kFirstReleaseWithModules = 9;

std::vector<Job::Source> read_sources(const std::vector<fs::path>& files) {
  std::vector<Job::Source> sources;
  sources.reserve(files.size());
  for (const fs::path& file : files) {
    sources.push_back({file, decode_text(read_file(file, kMaxSourceBytes), file)});
  }
  return sources;
}

std::vector<fs::path> smali_files(const Case& source, Product product) {
  if (product == Product::kExtraJar) return files_below(source.path / "smali-ex", {".smali"});
  std::vector<fs::path> files = files_below(source.path / "smali", {".smali"});
  std::ranges::move(files_below(source.path / "smali-multidex", {".smali"}),
                    std::back_inserter(files));
  return files;
}

// Its `release` depends on the JDK that is to build it, and is set later.
Job job_for(const Case& source, int vm_release, const fs::path& dexer, Product product) {
  Job job{.kind = product == Product::kInstrumented ? Job::Kind::kCase : Job::Kind::kPlain,
          .origin = source.path,
          .is_program = source.is_program,
          .is_art_test = source.is_art_test,
          .entry_class = source.entry_class,
          .entry_is_hint = source.entry_is_hint,
          .class_path = source.class_path,
          .dexer = dexer};
  // Only jars depend on it, so other cases are built once for all VMs newer than the compiler.
  if (!source.class_path.empty() && dexer.empty()) job.vm_release = vm_release;
  std::set<std::string> methods;
  for (const Check& check : source.checks) methods.insert(check.method.text());
  job.entry_methods.assign(methods.begin(), methods.end());
  for (const fs::path& jar : source.compile_only) job.compile_only.push_back(fs::absolute(jar));
  for (const auto& layer : source.source_layers) job.source_layers.push_back(read_sources(layer));
  if (product == Product::kExtraJar) {
    job.layers_left_out = job.source_layers.size();
    for (const auto& layer : source.extra_layers) job.source_layers.push_back(read_sources(layer));
  }
  if (!dexer.empty() || vm_release < kFirstReleaseWithModules) {
    for (std::vector<Job::Source>& layer : job.source_layers) {
      std::erase_if(layer,
                    [](const auto& one) { return one.path.filename() == "module-info.java"; });
    }
  }
  if (!dexer.empty()) job.smali = read_sources(smali_files(source, product));
  return job;
}

}  // namespace

CaseBuilder::CaseBuilder(const Layout& layout, const std::vector<TrustedJdk>& jdks, fs::path cache,
                         fs::path own_directory, const std::function<bool()>& cancelled)
    : runtime_jar_(layout.runtime_jar()), cache_(std::move(cache), std::move(own_directory)) {
  if (jdks.empty()) throw InputError("no JDK to compile cases with: use --compile-with HOME");
  for (const TrustedJdk& jdk : jdks) builders_.emplace_back(layout, jdk, cancelled);
  Hash tools;
  tools.add(read_file(runtime_jar_, kMaxJarBytes));
  for (const fs::path& jar : builder_class_path(layout)) tools.add(read_file(jar, kMaxJarBytes));
  tools_hash_ = tools.hex();
}

int CaseBuilder::newest_release() const { return builders_.back().jdk().release; }

BuiltCase CaseBuilder::build(const Case& source, int release, const fs::path& dexer,
                             Product product) {
  Job job = job_for(source, release, dexer, product);
  std::optional<Job> extra;
  if (source.has_extra_jar) extra = job_for(source, release, dexer, Product::kExtraJar);
  for (BuilderProcess& builder : builders_) {
    const int limit = builder.jdk().release;
    const bool is_last = &builder == &builders_.back() || limit >= release;
    if (!is_last && limit < source.requirements.min_version) continue;
    try {
      job.release = std::min(release, limit);
      BuiltCase built = build_with(builder, job);
      if (extra) {
        extra->release = job.release;
        built.extra_jar = build_with(builder, *extra).jar;
      }
      return built;
    } catch (const InputError&) {
      // The source may be in a newer Java than this JDK knows.
      if (is_last) throw;
    }
  }
  throw std::logic_error("the last builder neither built nor failed");
}

fs::path CaseBuilder::build_runtime_dex(const fs::path& dexer) {
  const Job job{.kind = Job::Kind::kRuntime,
                .origin = runtime_jar_,
                .class_path = {runtime_jar_},
                .dexer = dexer};
  return build_with(builders_.front(), job).jar;
}

BuiltCase CaseBuilder::build_with(BuilderProcess& builder, const Job& job) {
  const std::string key = key_of(job, tools_hash_ + builder.jdk().version, builder);
  if (auto cached = cache_.find(key)) return *std::move(cached);
  return cache_.store(key, run_job(job, cache_.draft(), builder));
}

}  // namespace deoptcheck
