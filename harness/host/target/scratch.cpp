#include "harness/host/target/scratch.h"

namespace deoptcheck {

fs::path Scratch::new_directory() {
  fs::path directory = path() / std::to_string(++directories_);
  make_directory(directory);
  return directory;
}

}  // namespace deoptcheck
