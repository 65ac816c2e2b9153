#pragma once

#include <span>

#include "profile/export/sink.h"
#include "profile/export/stack_lister.h"
#include "profile/trace/profile_file.h"

namespace deoptcheck::profile {

struct Conversion {
  std::string_view format;
  Warnings (*write)(const ProfileFile& file, const Sink& out);
};

// Every format that a trace can be converted to.
std::span<const Conversion> conversions();

}  // namespace deoptcheck::profile
