#include "harness/host/build/case_builder.h"

#include <set>

#include "support/error.h"
#include "support/hash.h"

namespace deoptcheck {
namespace {

constexpr int kFirstReleaseWithModules = 9;

// Its `release` depends on the JDK that is to build it, and is set later.
Job job_for(const Case& source, int vm_release, const fs::path& dexer) {
  Job job{.kind = Job::Kind::kCase,
          .origin = source.path,
          .is_program = source.is_program,
          .is_art_test = source.is_art_test,
          .entry_class = source.entry_class,
          .entry_is_hint = source.entry_is_hint,
          .class_path = source.class_path,
          .class_folders = source.class_folders,
          .dexer = dexer,
          .api_level = source.api_level};
  job.javac_options = {"-g"};
  for (const std::string& option : source.vm_options) {
    if (option.starts_with("--add-modules=") && dexer.empty()) job.javac_options.push_back(option);
  }
  // Only jars depend on it, so other cases are built once for all VMs newer than the compiler.
  if (!source.class_path.empty() && dexer.empty()) job.vm_release = vm_release;
  std::set<std::string> methods;
  for (const Check& check : source.checks) methods.insert(check.method.text());
  job.entry_methods.assign(methods.begin(), methods.end());
  for (const auto& layer : source.source_layers) job.source_layers.push_back(read_sources(layer));
  if (!dexer.empty() || vm_release < kFirstReleaseWithModules) {
    for (std::vector<Job::Source>& layer : job.source_layers) {
      std::erase_if(layer,
                    [](const auto& one) { return one.path.filename() == "module-info.java"; });
    }
  }
  if (!dexer.empty()) job.smali = read_sources(source.smali_files);
  return job;
}

}  // namespace

CaseBuilder::CaseBuilder(const Layout& layout, const std::vector<TrustedJdk>& jdks, fs::path cache,
                         const fs::path& own_directory, const std::function<bool()>& cancelled)
    : layout_(layout),
      own_directory_(own_directory),
      cancelled_(cancelled),
      cache_(std::move(cache), own_directory) {
  if (jdks.empty()) throw InputError("no JDK to compile cases with: use --compile-with HOME");
  for (const TrustedJdk& jdk : jdks) builders_.emplace_back(layout, jdk, cancelled);
  Hash tools;
  tools.add(read_file(layout.runtime_jar(), kMaxJarBytes));
  for (const fs::path& jar : builder_class_path(layout)) tools.add(read_file(jar, kMaxJarBytes));
  tools_hash_ = tools.hex();
}

int CaseBuilder::newest_release() const { return builders_.back().jdk().release; }

fs::path CaseBuilder::new_directory() {
  const std::lock_guard lock(mutex_);
  fs::path directory = own_directory_ / "staged" / std::to_string(++directories_);
  make_directory(directory);
  return directory;
}

template <typename Attempt>
auto CaseBuilder::with_oldest_builder(Job& job, int release, int least_release, Attempt attempt) {
  const std::lock_guard lock(mutex_);
  for (BuilderProcess& builder : builders_) {
    const int limit = builder.jdk().release;
    const bool is_last = &builder == &builders_.back() || limit >= release;
    if (!is_last && limit < least_release) continue;
    try {
      job.release = std::min(release, limit);
      return attempt(builder);
    } catch (const InputError&) {
      // The source may be in a newer Java than this JDK knows.
      if (is_last) throw;
    }
  }
  throw std::logic_error("the last builder neither built nor failed");
}

BuiltCase CaseBuilder::build(const Case& source, int release, const fs::path& dexer) {
  Job job = job_for(source, release, dexer);
  return with_oldest_builder(job, release, source.requirements.min_version,
                             [&](BuilderProcess& builder) { return build_with(builder, job); });
}

Manifest CaseBuilder::make(Job job, int release, const fs::path& output) {
  return with_oldest_builder(job, release, 0, [&](BuilderProcess& builder) {
    if (cancelled_()) throw InputError("the build was interrupted");
    return parse_manifest(run_job(job, output, builder));
  });
}

void CaseBuilder::compile_for(const fs::path& jdk, int release, const fs::path& origin,
                              std::vector<std::string> javac_words) {
  const std::lock_guard lock(mutex_);
  const auto trusted = std::ranges::find(
      builders_, release, [](const BuilderProcess& one) { return one.jdk().release; });
  if (trusted == builders_.end() && !untrusted_builders_.contains(jdk))
    untrusted_builders_.try_emplace(jdk, layout_, trusted_jdk_at(jdk), cancelled_);
  run_job({.kind = Job::Kind::kJavac, .origin = origin, .javac_options = std::move(javac_words)},
          {}, trusted != builders_.end() ? *trusted : untrusted_builders_.at(jdk));
}

fs::path CaseBuilder::build_runtime_dex(const fs::path& dexer) {
  const Job job{.kind = Job::Kind::kRuntime,
                .origin = layout_.runtime_jar(),
                .class_path = {layout_.runtime_jar()},
                .dexer = dexer};
  const std::lock_guard lock(mutex_);
  return build_with(builders_.front(), job).jar;
}

BuiltCase CaseBuilder::build_with(BuilderProcess& builder, const Job& job) {
  const std::string key = key_of(job, tools_hash_ + builder.jdk().version, builder);
  if (auto cached = cache_.find(key)) return *std::move(cached);
  return cache_.store(key, run_job(job, cache_.draft(), builder));
}

}  // namespace deoptcheck
