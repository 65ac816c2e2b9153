#pragma once

// The kinds of the JVM's instructions, by their numbers in its specification.

namespace deoptcheck {

// From ifeq to if_acmpne, and ifnull and ifnonnull.
constexpr bool is_conditional(int opcode) {
  return (opcode >= 153 && opcode <= 166) || opcode == 198 || opcode == 199;
}
constexpr bool is_switch(int opcode) { return opcode == 170 || opcode == 171; }
constexpr bool is_virtual_call(int opcode) { return opcode == 182 || opcode == 185; }
// aastore, checkcast and instanceof.
constexpr bool is_type_check(int opcode) { return opcode == 83 || opcode == 192 || opcode == 193; }

// From istore to astore, and iinc.
constexpr bool sets_local(int opcode) { return (opcode >= 54 && opcode <= 58) || opcode == 132; }
// Stores into arrays and fields, calls, allocations, and the taking and leaving of monitors.
constexpr bool changes_heap(int opcode) {
  return (opcode >= 79 && opcode <= 86) || opcode == 179 || (opcode >= 181 && opcode <= 189) ||
         opcode == 194 || opcode == 195 || opcode == 197;
}

}  // namespace deoptcheck
