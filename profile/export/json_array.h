#pragma once

#include <string>
#include <string_view>

#include "profile/export/sink.h"
#include "support/text.h"

// JSON piece by piece, for writers whose output is too large to build as a tree.
namespace deoptcheck::profile {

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
