#pragma once

#include <dlfcn.h>

#include "support/error.h"
#include "support/layout.h"

namespace deoptcheck {

// For a library in PREFIX/lib/deoptcheck, whichever program has loaded it.
inline Layout layout_of_this_library() {
  static const char anchor = 0;
  Dl_info library{};
  if (::dladdr(&anchor, &library) == 0) throw InputError("cannot find deoptcheck's own library");
  return Layout(fs::canonical(library.dli_fname).parent_path().parent_path().parent_path());
}

}  // namespace deoptcheck
