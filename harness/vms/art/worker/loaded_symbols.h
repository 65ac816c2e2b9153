#pragma once

#include <string>
#include <unordered_map>

namespace deoptcheck {

// What the loaded library that holds the address exports under names with that start. Android's
// linker refuses dlopen for libart, so they are read from its file. Empty if that cannot be done.
std::unordered_map<std::string, void*> symbols_beside(const void* address, std::string_view start);

}  // namespace deoptcheck
