#pragma once

#include "fuzz/generate/library.h"
#include "fuzz/source/case_files.h"
#include "support/random.h"

namespace deoptcheck::fuzz {

struct Program {  // NOLINT(bugprone-exception-escape): moving JSON does not throw
  CaseFiles files;
  bool runs_long = true;  // long enough for another thread to catch it in a loop
  bool is_mutant = false;
};

// Writes programs from a library of features. It can be used from several threads.
class Generator {
 public:
  // With `features`, only those and the core are used. Throws InputError for an unknown one.
  Generator(Library library, std::vector<std::string> features);

  const Library& library() const { return library_; }
  // For VMs of that release of Java, or a later one.
  Program generate(Random& random, int java) const;
  // Without long loops and for any release, for other code to call.
  Program generate_quick(Random& random) const;

 private:
  Program generate(Random& random, int java, int most_repeats) const;

  Library library_;
  std::vector<std::string> features_;
};

}  // namespace deoptcheck::fuzz
