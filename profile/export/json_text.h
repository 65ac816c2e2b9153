#pragma once

#include <string>
#include <string_view>

#include "profile/export/sink.h"

// JSON piece by piece, for writers whose output is too large to build as a tree.
namespace deoptcheck::profile {

// A quoted string. It holds no "<", so it is also safe in an HTML script element.
std::string json_string(std::string_view text);

// Writes `,"key":[...]`: a member of an object that already has one.
template <typename Items, typename Encode>
void write_json_array(std::string_view key, const Items& items, Encode encode, const Sink& out) {
  out(",\n" + json_string(key) + ":[");
  const char* separator = "\n";
  for (const auto& item : items) {
    out(separator + encode(item));
    separator = ",\n";
  }
  out("]");
}

}  // namespace deoptcheck::profile
