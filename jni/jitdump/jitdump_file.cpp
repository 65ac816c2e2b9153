#include "jni/jitdump/jitdump_file.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "jni/base/clocks.h"
#include "profile/code/jitdump_format.h"
#include "support/error.h"

// The linker's name for this library's own ELF header.
extern "C" const Elf32_Ehdr __ehdr_start __attribute__((visibility("hidden")));

namespace deoptcheck::shim {
namespace {

template <typename T>
std::string_view jitdump_bytes(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

JitdumpFile::JitdumpFile(const std::string& directory)
    : path_(fmt::format("{}/jit-{}.dump", directory, ::getpid())) {
  // The name is easy to guess, so whatever has it already is replaced and never opened.
  ::unlink(path_.c_str());
  fd_.reset(::open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0644));
  const profile::jitdump::FileHeader header{.elf_machine = __ehdr_start.e_machine,
                                            .pid = static_cast<uint32_t>(::getpid()),
                                            .time = now()};
  if (!fd_ || !write_all(fd_.get(), jitdump_bytes(header))) {
    throw InputError(fmt::format("{}: cannot write: {}", path_, describe_errno(errno)));
  }
  // perf learns of the file from this mapping, which stays for a recorder that attaches later. If
  // the file system forbids it, `deoptcheck prof` still finds the file beside the recording.
  static_cast<void>(
      ::mmap(nullptr, sizeof header, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd_.get(), 0));
}

void JitdumpFile::add(uint64_t time, std::string_view name, const void* code, size_t size) {
  const std::lock_guard lock(mutex_);
  if (!fd_) return;
  const auto address = reinterpret_cast<uintptr_t>(code);
  const profile::jitdump::Load load{.pid = static_cast<uint32_t>(::getpid()),
                                    .tid = static_cast<uint32_t>(::syscall(SYS_gettid)),
                                    .virtual_address = address,
                                    .address = address,
                                    .size = size,
                                    .index = next_index_++};
  profile::jitdump::RecordHeader header{profile::jitdump::kLoad, 0, time};
  header.size = sizeof header + sizeof load + name.size() + 1 + size;

  std::string record(jitdump_bytes(header));
  record.append(jitdump_bytes(load)).append(name).append(1, '\0');
  record.append(static_cast<const char*>(code), size);
  if (!write_all(fd_.get(), record)) {
    fmt::print(stderr, "deoptcheck agent: {}: cannot write: {}\n", path_, describe_errno(errno));
    fd_.reset();
  }
}

uint64_t JitdumpFile::now() { return clock_nanos(CLOCK_MONOTONIC); }

}  // namespace deoptcheck::shim
