#include "support/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cerrno>

#include "support/error.h"

namespace deoptcheck {
namespace {

constexpr size_t kChunkBytes = 64 * 1024;

// Renaming over these would replace the name, not write to what it stands for.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  const std::string& name = path.native();
  return fs::is_other(fs::status(path, ignored)) || name == "/dev/stdout" ||
         name == "/dev/stderr" || name.starts_with("/dev/fd/");
}

}  // namespace

bool is_present(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

std::string read_file(const fs::path& path, size_t limit) {
  const auto failure = [&](std::string_view cause) {
    return InputError(fmt::format("{}: cannot read: {}", path.string(), cause));
  };
  const auto too_large = [&] { return failure(fmt::format("over the limit of {} bytes", limit)); };
  const Fd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!fd || ::fstat(fd.get(), &status) != 0) throw failure(describe_errno(errno));
  if (static_cast<size_t>(status.st_size) > limit) throw too_large();

  std::string content;
  content.reserve(status.st_size);
  std::array<char, kChunkBytes> chunk;
  for (;;) {
    const ssize_t count = ::read(fd.get(), chunk.data(), chunk.size());
    if (count == 0) return content;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw failure(describe_errno(errno));
    content.append(chunk.data(), count);
    if (content.size() > limit) throw too_large();
  }
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  if (fs::is_directory(path_, error)) fail(EISDIR);
  if (is_stream(path_)) {
    fd_.reset(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  } else {
    if (::access(path_.c_str(), W_OK) != 0 && errno != ENOENT) fail(errno);
    // Through a symbolic link, the file that it names is replaced.
    target_ = fs::weakly_canonical(path_, error);
    if (error) fail(error.value());
    static std::atomic<int> drafts;
    const std::string name = fmt::format(".deoptcheck-{}-{}.part", ::getpid(), drafts++);
    draft_ = (target_.parent_path() / name).string();
    fd_.reset(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  }
  if (!fd_) fail(errno);
}

AtomicFile::~AtomicFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  buffer_.append(bytes);
  if (buffer_.size() >= kChunkBytes) flush();
}

void AtomicFile::commit() {
  flush();
  if (::close(fd_.release()) != 0) fail(errno);
  if (!draft_.empty() && ::rename(draft_.c_str(), target_.c_str()) != 0) fail(errno);
  draft_.clear();
}

void AtomicFile::flush() {
  if (!write_all(fd_.get(), buffer_)) fail(errno);
  buffer_.clear();
}

void AtomicFile::fail(int code) const {
  throw InputError(fmt::format("{}: cannot write: {}", path_.string(), describe_errno(code)));
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void make_directory(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) throw InputError(fmt::format("{}: {}", directory.string(), error.message()));
}

void require_writable(const fs::path& path) {
  // Opening a pipe and closing it again would end its reader's input.
  if (!is_stream(path)) const AtomicFile trial(path);
}

}  // namespace deoptcheck
