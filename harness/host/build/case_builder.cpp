#include "harness/host/build/case_builder.h"

#include <fmt/format.h>

#include <set>

#include "harness/host/formats/discovery.h"
#include "support/error.h"
#include "support/hash.h"

namespace deoptcheck {
namespace {

constexpr size_t kMaxSourceBytes = 64 * kMiB;
constexpr size_t kMaxJarBytes = 2048 * kMiB;

}  // namespace

// What the builder is told, and a key for its result that does not depend on where the case is.
class CaseBuilder::JobText {
 public:
  void add(std::string_view key, std::string_view value) {
    const std::string field = job_field(key, value);
    text_ += field;
    hash_.add(field);
  }
  void add_path(std::string_view key, const fs::path& path) {
    text_ += job_field(key, path.string());
    hash_.add(job_field(key, path.filename().string()));
  }
  void add_tool(std::string_view key, const fs::path& path) {
    add(key, path.string());
    depend_on(fmt::format("{} {}", fs::file_size(path),
                          fs::last_write_time(path).time_since_epoch().count()));
  }
  void add_layers(const std::vector<std::vector<fs::path>>& layers) {
    for (const std::vector<fs::path>& layer : layers) {
      add("layer", "");
      for (const fs::path& file : layer) {
        add_path("path", file);
        add("content", read_file(file, kMaxSourceBytes));
      }
    }
  }
  void depend_on(std::string_view content) { hash_.add(job_field("input", content)); }

  const std::string& text() const { return text_; }
  std::string key() const { return hash_.hex(); }

 private:
  std::string text_;
  Hash hash_;
};

CaseBuilder::JobText CaseBuilder::job_for(const Case& source, int release, const fs::path& dexer,
                                          Product product) {
  JobText job;
  if (product != Product::kInstrumented) job.add("plain", "");
  if (source.is_art_test) job.add("artTest", "");
  for (const fs::path& jar : source.compile_only) job.add_tool("compileOnly", fs::absolute(jar));
  job.add("release", std::to_string(release));
  job.add(source.is_program ? "main" : "class", source.entry_class);
  if (source.entry_is_hint) job.add("hint", "");
  std::set<std::string> methods;
  for (const Check& check : source.checks) methods.insert(check.method.text());
  for (const std::string& method : methods) job.add("method", method);
  for (const fs::path& entry : source.class_path) {
    job.add_path("classPath", entry);
    for (const fs::path& file :
         fs::is_directory(entry) ? files_below(entry, {".class"}) : std::vector{entry}) {
      job.depend_on(read_file(file, kMaxJarBytes));
    }
  }
  job.add_layers(source.source_layers);
  if (product == Product::kExtraJar) {
    job.add("leaveOut", "");
    job.add_layers(source.extra_layers);
  }
  if (dexer.empty()) return job;
  job.add_tool("dexer", dexer);
  std::vector<fs::path> smali;
  for (const char* folder : product == Product::kExtraJar
                                ? std::vector{"smali-ex"}
                                : std::vector{"smali", "smali-multidex"}) {
    std::ranges::move(files_below(source.path / folder, {".smali"}), std::back_inserter(smali));
  }
  if (const auto program = find_on_path("smali"); program && !smali.empty()) {
    job.add_tool("smaliProgram", *program);
  }
  for (const fs::path& file : smali) {
    job.add_path("path", fs::absolute(file));
    job.add("smali", read_file(file, kMaxSourceBytes));
  }
  return job;
}

namespace {

BuiltCase entry_at(const fs::path& stem, std::string_view manifest) {
  BuiltCase built{stem.string() + ".jar", stem.string() + ".json", parse_manifest(manifest)};
  built.manifest.methods = {};
  return built;
}

std::string checksum_of(std::string_view jar, std::string_view manifest) {
  return Hash().add(jar).add(manifest).hex();
}

std::optional<BuiltCase> load_entry(const fs::path& stem) {
  try {
    const std::string checksum = read_file(stem.string() + ".sum", kMiB);
    const std::string manifest = read_file(stem.string() + ".json", kMaxJarBytes);
    if (checksum != checksum_of(read_file(stem.string() + ".jar", kMaxJarBytes), manifest)) {
      return std::nullopt;
    }
    return entry_at(stem, manifest);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void store_entry(const fs::path& stem, std::string_view jar, std::string_view manifest) {
  std::error_code shows_in_the_write;
  fs::create_directories(stem.parent_path(), shows_in_the_write);
  write_file(stem.string() + ".jar", jar);
  write_file(stem.string() + ".json", manifest);
  write_file(stem.string() + ".sum", checksum_of(jar, manifest));
}

}  // namespace

fs::path user_cache_directory() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "deoptcheck"}, {"HOME", ".cache/deoptcheck"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::absolute(value) / below;
  }
  return {};
}

CaseBuilder::CaseBuilder(const Layout& layout, const std::vector<TrustedJdk>& jdks, fs::path cache,
                         fs::path fallback)
    : runtime_jar_(layout.runtime_jar()), cache_(std::move(cache)), fallback_(std::move(fallback)) {
  if (jdks.empty()) throw InputError("no JDK to compile cases with: use --compile-with HOME");
  for (const TrustedJdk& jdk : jdks) builders_.emplace_back(layout, jdk);
  if (cache_.empty()) cache_ = fallback_;
  Hash tools;
  for (const char* jar : {"builder.jar", "deoptcheck.jar", "asm.jar"}) {
    tools.add(read_file(layout.data(jar), kMaxJarBytes));
  }
  tools_hash_ = tools.hex();
}

int CaseBuilder::newest_release() const { return builders_.back().jdk().release; }

BuiltCase CaseBuilder::build(const Case& source, int release, const fs::path& dexer,
                             Product product) {
  for (BuilderProcess& builder : builders_) {
    const int limit = builder.jdk().release;
    const bool is_last = &builder == &builders_.back() || limit >= release;
    if (!is_last && limit < source.requirements.min_version) continue;
    try {
      const auto make = [&](Product wanted) {
        JobText job = job_for(source, std::min(release, limit), dexer, wanted);
        // Only jars depend on it, so other cases are built once for all newer VMs.
        if (!source.class_path.empty() && dexer.empty()) {
          job.add("vmRelease", std::to_string(release));
        }
        return build_with(builder, std::move(job), source.path);
      };
      BuiltCase built = make(product);
      if (source.has_extra_jar) built.extra_jar = make(Product::kExtraJar).jar;
      return built;
    } catch (const InputError&) {
      // The source may be in a newer Java than this JDK knows.
      if (is_last) throw;
    }
  }
  throw std::logic_error("the last builder neither built nor failed");
}

fs::path CaseBuilder::build_runtime_dex(const fs::path& dexer) {
  JobText job;
  job.add("runtime", "");
  job.add_tool("dexer", dexer);
  job.add_path("classPath", runtime_jar_);
  return build_with(builders_.front(), std::move(job), runtime_jar_).jar;
}

BuiltCase CaseBuilder::build_with(BuilderProcess& builder, JobText job, const fs::path& origin) {
  job.depend_on(tools_hash_ + builder.jdk().version);
  const fs::path name = fs::path("cases") / job.key();
  if (auto cached = load_entry(cache_ / name)) return *std::move(cached);

  const fs::path draft = fallback_ / "draft.jar";
  const std::string manifest = builder.build(job.text() + job_field("output", draft.string()) +
                                             job_field("origin", origin.string()));
  BuiltCase built = entry_at(cache_ / name, manifest);
  const std::string jar = read_file(draft, kMaxJarBytes);
  try {
    store_entry(cache_ / name, jar, manifest);
  } catch (const InputError&) {
    store_entry(fallback_ / name, jar, manifest);
    built = entry_at(fallback_ / name, manifest);
  }
  return built;
}

}  // namespace deoptcheck
