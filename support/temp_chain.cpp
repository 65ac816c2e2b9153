#include "support/temp_chain.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "support/error.h"

namespace deoptcheck {
namespace {

TempFile open_exclusively(const fs::path& directory, const std::string& prefix,
                          const std::string& suffix) {
  std::string name = (directory / (prefix + "XXXXXX" + suffix)).string();
  Fd fd(::mkostemps(name.data(), static_cast<int>(suffix.size()), O_CLOEXEC));
  return {std::move(fd), name};
}

// `create` returns false, with errno set, if it could not make its entry in the directory.
template <typename Create>
void create_in_first_usable(const std::vector<fs::path>& chain, Create create) {
  std::string reasons;
  for (const fs::path& directory : chain) {
    std::string problem = temp_directory_problem(directory);
    if (problem.empty()) {
      if (create(directory)) return;
      problem = describe_errno(errno);
    }
    reasons += fmt::format("\n  {}: {}", directory.string(), problem);
  }
  throw InputError("no usable temp directory:" + reasons);
}

}  // namespace

std::vector<fs::path> temp_chain(const std::string& preferred) {
  const char* from_environment = std::getenv("TMPDIR");
  std::vector<fs::path> chain;
  if (!preferred.empty()) {
    chain.emplace_back(preferred);
  } else if (from_environment != nullptr && *from_environment != '\0') {
    chain.emplace_back(from_environment);
  }
  for (const char* fallback : {"/tmp", "/data/local/tmp", "/sdcard"}) {
    if (std::ranges::find(chain, fs::path(fallback)) == chain.end()) chain.emplace_back(fallback);
  }
  return chain;
}

std::string temp_directory_problem(const fs::path& directory) {
  const TempFile trial = open_exclusively(directory, ".deoptcheck", "");
  if (!trial.fd) return describe_errno(errno);
  ::unlink(trial.path.c_str());
  // A full file system still takes empty files, so the trial needs content.
  constexpr size_t kTrialBytes = 64 * 1024;
  return write_all(trial.fd.get(), std::string(kTrialBytes, '\0')) ? "" : describe_errno(errno);
}

TempFile create_temp_file(const std::vector<fs::path>& chain, const std::string& prefix,
                          const std::string& suffix) {
  TempFile file;
  create_in_first_usable(chain, [&](const fs::path& directory) {
    file = open_exclusively(directory, prefix, suffix);
    return static_cast<bool>(file.fd);
  });
  return file;
}

fs::path create_temp_directory(const std::vector<fs::path>& chain, const std::string& prefix) {
  std::string name;
  create_in_first_usable(chain, [&](const fs::path& directory) {
    name = fs::absolute(directory / (prefix + "XXXXXX")).string();
    return ::mkdtemp(name.data()) != nullptr;
  });
  return name;
}

TempDirectory::TempDirectory(const std::string& prefix, const std::vector<fs::path>& chain)
    : path_(create_temp_directory(chain, prefix)), janitor_(path_) {}

}  // namespace deoptcheck
