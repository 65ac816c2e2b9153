#include "support/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>

#include "support/error.h"
#include "support/file_access.h"

namespace deoptcheck {
namespace {

constexpr size_t kChunkBytes = 64 * 1024;

[[noreturn]] void cannot_read(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: cannot read: {}", path.string(), cause));
}

std::string read_to_end(const fs::path& path, const Fd& fd, size_t limit) {
  const auto require_within_limit = [&](size_t size) {
    if (size > limit) cannot_read(path, fmt::format("over the limit of {} bytes", limit));
  };
  struct stat status {};
  if (!fd || ::fstat(fd.get(), &status) != 0) cannot_read(path, describe_errno(errno));
  require_within_limit(status.st_size);

  std::string content;
  content.reserve(status.st_size);
  std::array<char, kChunkBytes> chunk;
  for (;;) {
    const ssize_t count = ::read(fd.get(), chunk.data(), chunk.size());
    if (count == 0) return content;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) cannot_read(path, describe_errno(errno));
    content.append(chunk.data(), count);
    require_within_limit(content.size());
  }
}

// Holds back the signals that would end this thread's work halfway.
class ScopedSignalBlock {
 public:
  ScopedSignalBlock() {
    sigset_t endings;
    sigemptyset(&endings);
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&endings, signal);
    ::pthread_sigmask(SIG_BLOCK, &endings, &before_);
  }
  ~ScopedSignalBlock() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  ScopedSignalBlock(const ScopedSignalBlock&) = delete;
  ScopedSignalBlock& operator=(const ScopedSignalBlock&) = delete;

 private:
  sigset_t before_{};
};

fs::path draft_name_in(const fs::path& directory) {
  static std::atomic<int> drafts;
  // Machines that share a directory may share a process id too.
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return directory / fmt::format(".deoptcheck-{}-{:x}-{}.part", ::getpid(), now, drafts++);
}

// A file without a name leaves nothing behind. Some file systems, such as NFS, have no O_TMPFILE.
Fd open_nameless(const fs::path& directory) {
  Fd fd(::open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
  if (fd) return fd;
  const fs::path name = draft_name_in(directory);
  fd.reset(::open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (fd) ::unlink(name.c_str());
  return fd;
}

bool give_name(const Fd& nameless, const fs::path& name) {
  const std::string handle = fmt::format("/proc/self/fd/{}", nameless.get());
  return ::linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool copy_to_new_file(const Fd& from, const fs::path& name, const fs::path& replaced) {
  Fd to(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
               is_present(replaced) ? 0600 : 0666));
  if (!to) return false;
  copy_access(replaced, to);
  off_t offset = 0;
  ssize_t count = 0;
  while ((count = ::sendfile(to.get(), from.get(), &offset, kMiB)) > 0) continue;
  return count == 0 && ::close(to.release()) == 0;
}

}  // namespace

bool is_present(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  const std::string& name = path.native();
  return fs::is_other(fs::status(path, ignored)) || name == "/dev/stdout" ||
         name == "/dev/stderr" || name.starts_with("/dev/fd/") ||
         name.starts_with("/proc/self/fd/");
}

fs::path link_target(const fs::path& path) {
  constexpr int kMaxLinks = 40;
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  // weakly_canonical stops at a link to a file that is yet to be made.
  for (int links = 0; links < kMaxLinks && fs::is_symlink(target, error); ++links) {
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  const fs::path directory = fs::canonical(target.parent_path(), error);
  return error ? target : directory / target.filename();
}

std::string read_file(const fs::path& path, size_t limit) {
  std::error_code shows_in_the_read;
  if (fs::is_other(fs::status(path, shows_in_the_read))) {
    cannot_read(path, "it is a pipe or a device, not a regular file");
  }
  return read_file_or_pipe(path, limit);
}

std::string read_file_or_pipe(const fs::path& path, size_t limit) {
  return read_to_end(path, Fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC)), limit);
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  if (path_.empty()) fail(ENOENT);
  if (fs::is_directory(path_, error)) fail(EISDIR);
  if (is_stream(path_)) {
    fd_.reset(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  } else {
    if (::access(path_.c_str(), W_OK) != 0 && errno != ENOENT) fail(errno);
    target_ = link_target(path_);
    fd_ = open_nameless(target_.parent_path());
  }
  if (!fd_) fail(errno);
}

void AtomicFile::write(std::string_view bytes) {
  buffer_.append(bytes);
  if (buffer_.size() >= kChunkBytes) flush();
}

void AtomicFile::commit() {
  flush();
  if (!target_.empty()) put_in_place();
  if (::close(fd_.release()) != 0) fail(errno);
}

void AtomicFile::put_in_place() {
  copy_access(target_, fd_);
  if (give_name(fd_, target_)) return;
  // Only rename() replaces a file, so the draft needs a name of its own for an instant.
  const fs::path draft = draft_name_in(target_.parent_path());
  const ScopedSignalBlock until_renamed;
  if ((give_name(fd_, draft) || copy_to_new_file(fd_, draft, target_)) &&
      ::rename(draft.c_str(), target_.c_str()) == 0) {
    return;
  }
  const int error = errno;
  ::unlink(draft.c_str());
  fail(error);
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
