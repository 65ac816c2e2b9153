#pragma once

#include <mutex>

#include "fuzz/generate/generator.h"
#include "fuzz/source/outline.h"

namespace deoptcheck::fuzz {

// Makes programs from existing cases, with the library's @wrap units. A mutant need not compile.
// It can be used from several threads.
class Mutator {
 public:
  // Throws InputError if a case is bad, or if none has Java sources.
  Mutator(const Generator& generator, const std::vector<CaseLocation>& cases, const Layout& layout,
          const fs::path& compile_with);

  Program mutate(Random& random);
  std::string fingerprint() const;

 private:
  const Generator& generator_;
  std::vector<CaseFiles> originals_;
  std::mutex outliner_mutex_;
  Outliner outliner_;
};

}  // namespace deoptcheck::fuzz
