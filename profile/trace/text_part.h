#pragma once

#include "profile/trace/input_file.h"
#include "profile/trace/trace_info.h"

namespace deoptcheck::profile {

constexpr size_t kMaxTextPartBytes = 512 * kMiB;
constexpr size_t kMaxTraceMethods = 4'000'000;
constexpr size_t kMaxTraceThreads = 1'000'000;
constexpr size_t kMaxTraceKeys = 1'000'000;
constexpr size_t kMaxOpenCalls = 4'000'000;

// Reads from "*version" to "*end". False if the file ends first. Threads are added under the ids
// that the text gives, and do not replace those already known.
bool read_text_part(InputFile& input, TraceInfo& info);

// Adds one line of a "*methods" section. False if it is not such a line.
[[nodiscard]] bool add_method_line(const InputFile& input, std::string_view line, TraceInfo& info);
// The same for a line without its id.
[[nodiscard]] bool add_method(const InputFile& input, uint64_t id, std::string_view fields,
                              TraceInfo& info);
void add_thread(const InputFile& input, uint32_t id, std::string_view name, TraceInfo& info);

}  // namespace deoptcheck::profile
