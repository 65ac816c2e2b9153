#pragma once

#include "harness/host/formats/jtreg/description.h"

namespace deoptcheck::jtreg {

// The words of a main or a driver action.
struct MainWords {
  std::vector<std::string> options;
  std::string main_class;
  std::vector<std::string> arguments;
  double timeout_seconds = 120;  // with 0, none
};

// Throws InputError, which names the file.
MainWords main_words_of(const Action& action, const fs::path& file);

}  // namespace deoptcheck::jtreg
