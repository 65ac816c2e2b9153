#pragma once

#include <span>
#include <string>

#include "profile/export/sink.h"
#include "profile/export/stack_profile.h"
#include "profile/export/timeline.h"

namespace deoptcheck::profile {

// What a browser draws without delay. The page keeps the widest boxes, and says so.
constexpr size_t kMaxHtmlBoxes = 200'000;

// One self-contained page: a flame graph with search and zoom.
void write_html(const StackProfile& profile, const Sink& out);

// The same page with a timeline, unless that is empty, and with warnings about the data.
void write_html(const StackProfile& profile, const Timeline& timeline,
                std::span<const std::string> warnings, const Sink& out);

}  // namespace deoptcheck::profile
