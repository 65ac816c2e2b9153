#pragma once

#include <string_view>

namespace deoptcheck {

// For the start of main(). A closed stream gets a stand-in, or the next file to be opened would
// take its place. A file that outgrows `ulimit -f` gives an error, not a signal.
void prepare_standard_streams();

// Throws InputError at once, so that a long output does not go on in vain.
void write_to_stdout(std::string_view bytes);

// For the end of main(). Throws InputError if any write to stdout has failed.
void finish_stdout();

}  // namespace deoptcheck
