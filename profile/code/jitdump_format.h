#pragma once

#include <cstdint>

// The layout of jit-PID.dump, from Linux's tools/perf/Documentation/jitdump-specification.txt.
namespace deoptcheck::profile::jitdump {

constexpr uint32_t kMagic = 0x4A695444;
constexpr uint64_t kUsesCycleCounter = 1;

struct FileHeader {
  uint32_t magic = kMagic;
  uint32_t version = 1;
  uint32_t size = sizeof(FileHeader);
  uint32_t elf_machine = 0;
  uint32_t padding = 0;
  uint32_t pid = 0;
  uint64_t time = 0;
  uint64_t flags = 0;
};

enum RecordType : uint32_t { kLoad = 0, kMove = 1 };

struct RecordHeader {
  uint32_t type;
  uint32_t size;
  uint64_t time;
};

// Followed by the name, a NUL and the instructions.
struct Load {
  uint32_t pid;
  uint32_t tid;
  uint64_t virtual_address;
  uint64_t address;
  uint64_t size;
  uint64_t index;
};

struct Move {
  uint32_t pid;
  uint32_t tid;
  uint64_t virtual_address;
  uint64_t old_address;
  uint64_t new_address;
  uint64_t size;
  uint64_t index;
};

}  // namespace deoptcheck::profile::jitdump
