#include "harness/host/launch/work_directory.h"

#include "harness/host/formats/folders.h"
#include "support/error.h"
#include "support/temp_chain.h"

namespace deoptcheck::run_test {
namespace {

constexpr const char* kWorkMark = ".run-test";

// ART's run-test removes whatever is there. This removes only its own.
fs::path claim(const fs::path& wanted) {
  if (fs::exists(wanted) && !fs::is_empty(wanted)) {
    if (!fs::exists(wanted / kWorkMark)) {
      throw InputError("--output-path " + wanted.string() +
                       ": holds files that are not run-test's");
    }
    fs::remove_all(wanted);
  }
  make_directory(wanted);
  return wanted;
}

}  // namespace

WorkDirectory::WorkDirectory(const fs::path& test, const fs::path& wanted)
    : path_(fs::absolute(wanted.empty() ? create_temp_directory(temp_chain(), "deoptcheck-test-")
                                        : claim(wanted))) {
  if (wanted.empty()) janitor_.emplace(path_);
  try {
    const std::vector<fs::path> files = files_below(test, {});
    write_file(path_ / kWorkMark, "");
    for (const fs::path& file : files) {
      const fs::path copy = path_ / file.lexically_relative(test);
      fs::create_directories(copy.parent_path());
      fs::copy_file(file, copy);
    }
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
}

void WorkDirectory::remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace deoptcheck::run_test
