#pragma once

#include <nlohmann/json_fwd.hpp>

#include "harness/host/art_tests/script_error.h"
#include "support/layout.h"
#include "support/process.h"

namespace deoptcheck::run_test {

// Where a test's scripts run.
struct ScriptPlace {
  Layout layout;
  fs::path test;                         // for messages
  fs::path work;                         // its copy
  std::vector<std::string> environment;  // NAME=VALUE
  std::function<bool()> cancelled;
};

// A script ended badly. The message names it, and has the end of what it printed.
class ScriptFailure : public std::runtime_error {
 public:
  ScriptFailure(const std::string& message, bool is_assertion)
      : std::runtime_error(message), is_assertion_(is_assertion) {}
  bool is_assertion() const { return is_assertion_; }

 private:
  bool is_assertion_;
};

// Both throw ScriptFailure, and InputError if they are cancelled.

// The first word is the script's name.
void run_shell_script(const ScriptPlace& place, const std::vector<std::string>& words);

// Runs build.py or run.py in its context, which gets `given` and has `serve` hear each call. Gives
// its last message. Also throws UnsupportedTest, NoInterpreter, and InputError for bad syntax.
nlohmann::json run_python_script(const ScriptPlace& place, const std::string& stem,
                                 const nlohmann::json& given,
                                 const std::function<void(const nlohmann::json&)>& serve);

}  // namespace deoptcheck::run_test
