#pragma once

#include "profile/trace/event_packets.h"
#include "profile/trace/record_reader.h"

namespace deoptcheck::profile {

// Whether the bytes start with a method's packet, or with the first part of one.
bool starts_with_method_packet(std::string_view bytes);

// The methods that Android 15.0 writes before the text part, unless it is streaming.
void read_leading_methods(InputFile& input, TraceInfo& info);

// Versions 4 and 5, from their binary header to the end of their summary. `has_text` says whether
// a whole text part has been read, before and after.
BodyEnd read_packets(PacketStream stream, bool& has_text);

}  // namespace deoptcheck::profile
