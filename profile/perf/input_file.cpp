#include "profile/perf/input_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <array>

#include "support/error.h"

namespace deoptcheck::profile::perf {
namespace {

std::string_view recognize_kind(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kSignatures = {{
      {"PERFILE2", "a perf recording"},
      {"DTiJ", "a jitdump"},
      {"x64\0"sv, "a V8 code log"},
      {"arm64\0"sv, "a V8 code log"},
      {"v8-version,", "V8's text log"},
      {"SIMPLEPERF", "the output of simpleperf report-sample"},
      {"*version", "a method trace"},
      {"SLOW", "a method trace"},
      {"JAVA PROFILE", "an hprof file"},
      {"\177ELF", "an ELF file"},
      {"\037\213", "a gzip archive"},
      {"\3757zXZ", "an xz archive"},
  }};
  for (const auto& [signature, kind] : kSignatures) {
    if (bytes.starts_with(signature)) return kind;
  }
  return {};
}

}  // namespace

InputFile::InputFile(const fs::path& path) : name_(path.string()) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) fail("cannot read: " + describe_errno(errno));
  // The files of /proc are regular, and claim to be empty.
  if (!S_ISREG(status.st_mode) || status.st_size == 0) {
    *this = InputFile(name_, read_file_or_pipe(path, kMaxPipedSize));
    return;
  }
  const Fd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const size_t size = status.st_size;
  void* start = fd ? ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd.get(), 0) : MAP_FAILED;
  if (start == MAP_FAILED) fail("cannot read: " + describe_errno(errno));
  owner_ = std::shared_ptr<void>(start, [size](void* mapping) { ::munmap(mapping, size); });
  bytes_ = {static_cast<const char*>(start), size};
  mapped_ = true;
}

InputFile::InputFile(std::string name, std::string bytes) : name_(std::move(name)) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  bytes_ = *owner;
  owner_ = owner;
}

void InputFile::release(size_t begin, size_t end) const {
  if (!mapped_) return;
  begin -= begin % ::sysconf(_SC_PAGESIZE);
  ::madvise(const_cast<char*>(bytes_.data()) + begin, end - begin, MADV_DONTNEED);
}

void InputFile::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", name_, cause));
}

void InputFile::fail_as_not(std::string_view expected_kind) const {
  if (bytes_.empty()) fail(fmt::format("the file is empty; expected {}", expected_kind));
  const std::string_view kind = recognize_kind(bytes_);
  fail(kind.empty() ? fmt::format("not {}", expected_kind)
                    : fmt::format("not {}: it is {}", expected_kind, kind));
}

}  // namespace deoptcheck::profile::perf
