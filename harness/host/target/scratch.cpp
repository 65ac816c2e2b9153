#include "harness/host/target/scratch.h"

#include <fcntl.h>

#include "support/error.h"
#include "support/temp_chain.h"

namespace deoptcheck {

Scratch::Scratch() : path_(create_temp_directory(temp_chain(), "deoptcheck-")) {
  Pipe pipe = make_pipe();
  const Fd nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  // The pipe closes however this process ends. The second removal is for workers' last writes.
  janitor_ = std::make_unique<ChildProcess>(
      Command{.argv = {"/bin/sh", "-c", R"(read -r _; rm -rf "$0"; sleep 1; rm -rf "$0")", path_},
              .descriptors = {{0, pipe.read_end.get()}, {1, nowhere.get()}, {2, nowhere.get()}},
              .own_process_group = true});
  lifeline_ = std::move(pipe.write_end);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::new_directory() {
  fs::path directory = path_ / std::to_string(++directories_);
  make_directory(directory);
  return directory;
}

}  // namespace deoptcheck
