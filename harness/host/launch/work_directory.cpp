#include "harness/host/launch/work_directory.h"

#include <fmt/format.h>

#include <set>

#include "harness/host/art_tests/test_build.h"
#include "support/error.h"
#include "support/temp_chain.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

// It is empty while the test runs, and then lists what was kept, with a zero after each entry.
constexpr const char* kWorkMark = ".run-test";
constexpr size_t kMaxMarkBytes = 64 * kMiB;

// Each file below the directory, with an entry that changes when the file does.
std::vector<std::pair<fs::path, std::string>> inventory_of(const fs::path& directory) {
  std::vector<std::pair<fs::path, std::string>> files;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(directory)) {
    const fs::path name = file.path().lexically_relative(directory);
    const fs::file_status status = file.symlink_status();
    if (fs::is_directory(status) || name == kWorkMark) continue;
    const std::string state = fs::is_regular_file(status)
                                  ? fmt::format("{} {}", file.file_size(),
                                                file.last_write_time().time_since_epoch().count())
                                  : "";
    files.emplace_back(name, state + ' ' + name.string());
  }
  return files;
}

// ART's run-test removes whatever is there. This removes only what it left itself.
void require_own_files(const fs::path& wanted) {
  const std::string refusal =
      "--output-path " + wanted.string() + ": holds files that are not run-test's";
  if (!fs::exists(wanted / kWorkMark)) throw InputError(refusal);
  const std::string mark = read_file(wanted / kWorkMark, kMaxMarkBytes);
  if (mark.empty()) return;
  const std::vector<std::string_view> listed = split(mark, '\0');
  const std::set<std::string_view> kept(listed.begin(), listed.end());
  for (const auto& [name, entry] : inventory_of(wanted)) {
    if (kept.contains(entry)) continue;
    throw InputError(
        fmt::format("{}: {} is new or changed, and would be lost", refusal, name.string()));
  }
}

// The mark goes last, so that what a kill leaves is still known as ours.
void empty_directory(const fs::path& directory) {
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(directory), {})) {
    if (entry.filename() != kWorkMark) fs::remove_all(entry);
  }
  fs::remove(directory / kWorkMark);
}

}  // namespace

WorkDirectory::WorkDirectory(const fs::path& test, const fs::path& wanted)
    : path_(fs::absolute(wanted.empty() ? create_temp_directory(temp_chain(), "deoptcheck-test-")
                                        : wanted)),
      was_there_(!wanted.empty() && fs::is_directory(wanted)) {
  if (wanted.empty()) {
    janitor_.emplace(path_);
  } else if (!was_there_) {
    make_directory(path_);
  } else if (!fs::is_empty(wanted)) {
    require_own_files(wanted);
    empty_directory(wanted);
  }
  try {
    write_file(path_ / kWorkMark, "");
    copy_test(test, path_);
  } catch (...) {
    remove();
    throw;
  }
}

WorkDirectory::~WorkDirectory() {
  if (!is_kept_) remove();
}

void WorkDirectory::keep() {
  is_kept_ = true;
  if (janitor_) janitor_->dismiss();
  try {
    std::string mark;
    for (const auto& [name, entry] : inventory_of(path_)) mark += entry + '\0';
    write_file(path_ / kWorkMark, mark);
  } catch (const std::runtime_error&) {
    // With no mark, no later run-test will remove anything here.
    std::error_code ignored;
    fs::remove(path_ / kWorkMark, ignored);
  }
}

void WorkDirectory::remove() const {
  try {
    empty_directory(path_);
    if (!was_there_) fs::remove(path_);
  } catch (
      const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): no verdict depends on it.
  }
}

}  // namespace deoptcheck::run_test
