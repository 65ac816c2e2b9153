#pragma once

// Counts the instructions that all threads execute, by opcode.

#include <array>
#include <cstdint>

namespace deoptcheck::shim {

// Starts and stops nest: counting goes on until each start has had its stop.
void start_instruction_counting();
void stop_instruction_counting();
void reset_instruction_counts();
std::array<uint64_t, 256> instruction_counts();

}  // namespace deoptcheck::shim
