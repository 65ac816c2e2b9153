#pragma once

#include <string>
#include <vector>

#include "profile/code/tick_profile.h"

namespace deoptcheck::runner::prof {

struct Instruction {
  uint64_t address;  // in the file, or from the start of generated code
  std::string text;
};

// Runs objdump, GNU's or LLVM's.
class Disassembler {
 public:
  // If that program is missing, says so and takes the default.
  explicit Disassembler(const std::string& objdump);

  // Throws InputError if there is nothing to disassemble, or objdump cannot.
  std::vector<Instruction> disassemble(const profile::code::CodeBody& body) const;

 private:
  std::vector<Instruction> run(const std::vector<std::string>& arguments) const;

  std::string objdump_;
};

}  // namespace deoptcheck::runner::prof
