#include "harness/host/build/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/host/build/build_cache.h"
#include "harness/host/formats/build_error.h"
#include "harness/host/formats/folders.h"
#include "support/hash.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr size_t kMaxSourceBytes = 64 * kMiB;

enum class PathSpelling { kWhole, kLastName };

const char* job_kind_name(Job::Kind kind) {
  switch (kind) {
    case Job::Kind::kCase:
      return "CASE";
    case Job::Kind::kClasses:
      return "CLASSES";
    case Job::Kind::kPlain:
      return "PLAIN";
    case Job::Kind::kRuntime:
      return "RUNTIME";
    case Job::Kind::kNamedPaths:
      return "NAMED_PATHS";
    case Job::Kind::kHooked:
      return "HOOKED";
    case Job::Kind::kJavac:
      return "JAVAC";
  }
  throw std::logic_error("no such kind of job");
}

std::string job_line(const Job& job, const fs::path& output, PathSpelling spelling) {
  using Json = nlohmann::json;
  const auto spell = [&](const fs::path& path) {
    return (spelling == PathSpelling::kWhole ? path : path.filename()).string();
  };
  const auto paths = [&](const std::vector<fs::path>& all) {
    Json list = Json::array();
    for (const fs::path& path : all) list.push_back(spell(path));
    return list;
  };
  const auto sources = [&](const std::vector<Job::Source>& all) {
    Json list = Json::array();
    for (const auto& [path, text] : all) list.push_back({{"path", spell(path)}, {"text", text}});
    return list;
  };
  Json layers = Json::array();
  for (const auto& layer : job.source_layers) layers.push_back(sources(layer));

  Json line;
  line["kind"] = job_kind_name(job.kind);
  line["origin"] = spelling == PathSpelling::kWhole ? job.origin.string() : "";
  line["output"] = output.string();
  line["release"] = job.release;
  line["vmRelease"] = job.vm_release;
  line["program"] = job.is_program;
  line["artTest"] = job.is_art_test;
  line["entryClass"] = job.entry_class;
  line["entryIsHint"] = job.entry_is_hint;
  line["entryMethods"] = job.entry_methods;
  line["classPath"] = paths(job.class_path);
  line["compileOnly"] = paths(job.compile_only);
  line["sourceLayers"] = std::move(layers);
  line["classFolders"] = paths(job.class_folders);
  line["javacOptions"] = job.javac_options;
  line["dexer"] = job.dexer.string();
  line["smali"] = sources(job.smali);
  line["dexerOptions"] = job.dexer_options;
  line["apiLevel"] = job.api_level;
  line["desugars"] = job.desugars;
  for (const Job::Part& part : job.parts) {
    line["parts"].push_back({{"path", spell(part.path)}, {"smali", sources(part.smali)}});
  }
  line["dexFolder"] = job.dex_folder.string();
  line["compresses"] = job.compresses;
  line["alignment"] = job.alignment;
  line["firstHook"] = job.first_hook;
  line["seed"] = static_cast<int64_t>(job.seed);
  // A path may be in any encoding.
  return line.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Jars may be named without the extension, and only the builder reads their manifests.
std::vector<fs::path> paths_named_by_manifests(const Job& job, BuilderProcess& builder) {
  const auto is_file = [](const fs::path& entry) { return !fs::is_directory(entry); };
  if (job.kind == Job::Kind::kRuntime || std::ranges::none_of(job.class_path, is_file)) return {};
  const Job question{
      .kind = Job::Kind::kNamedPaths, .origin = job.origin, .class_path = job.class_path};
  const std::vector<std::string> named = nlohmann::json::parse(run_job(question, {}, builder));
  return {named.begin(), named.end()};
}

void add_part(Hash& hash, std::string_view part) {
  hash.add(fmt::format("{} ", part.size())).add(part);
}

void add_classes(Hash& hash, const fs::path& entry) {
  for (const fs::path& file :
       fs::is_directory(entry) ? files_below(entry, {".class"}) : std::vector{entry}) {
    add_part(hash, file.lexically_relative(entry).string());
    add_part(hash, read_file(file, kMaxJarBytes));
  }
}

// Tools are large, and change only when they are installed anew.
void add_tool(Hash& hash, const fs::path& tool) {
  add_part(hash, fmt::format("{} {} {}", tool.string(), fs::file_size(tool),
                             fs::last_write_time(tool).time_since_epoch().count()));
}

}  // namespace

std::vector<Job::Source> read_sources(const std::vector<fs::path>& files) {
  std::vector<Job::Source> sources;
  sources.reserve(files.size());
  for (const fs::path& file : files) {
    sources.push_back({file, decode_text(read_file(file, kMaxSourceBytes), file)});
  }
  return sources;
}

std::string key_of(const Job& job, std::string_view tools, BuilderProcess& builder) {
  Hash hash;
  add_part(hash, tools);
  add_part(hash, job_line(job, {}, PathSpelling::kLastName));
  for (const fs::path& entry : job.class_path) add_classes(hash, entry);
  for (const fs::path& folder : job.class_folders) add_classes(hash, folder);
  for (const fs::path& entry : paths_named_by_manifests(job, builder)) add_classes(hash, entry);
  for (const fs::path& jar : job.compile_only) add_tool(hash, jar);
  if (!job.dexer.empty()) add_tool(hash, job.dexer);
  return hash.hex();
}

std::string run_job(const Job& job, const fs::path& output, BuilderProcess& builder) {
  std::string answer = builder.ask(job_line(job, output, PathSpelling::kWhole));
  const nlohmann::json json = nlohmann::json::parse(answer);
  if (json.contains("error")) throw BuildError(json["error"], json.at("missing"));
  return answer;
}

}  // namespace deoptcheck
