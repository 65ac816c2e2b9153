#pragma once

#include "fuzz/reduce/reducer.h"

namespace deoptcheck::fuzz {

// Writes a test suite of one test, DeoptTest.java, that needs neither deoptcheck nor the JDK's test
// library. Throws InputError for a case that cannot stand alone.
void write_jtreg_test(const Layout& layout, const Reduction& reduction, const fs::path& directory);

// Compiles and runs the test as jtreg would, and says whether it fails on the reduction's VM.
// Throws InputError if it does not compile or run, and Cancelled.
bool jtreg_test_fails(const Reduction& reduction, const fs::path& directory,
                      const Settings& settings);

}  // namespace deoptcheck::fuzz
