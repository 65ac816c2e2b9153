#pragma once

#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "harness/model/deopt_record.h"

namespace deoptcheck {

// "int a.B.c(long[], a.D)" becomes "a.B.c([JLa/D;)I". Empty for what names no Java method.
std::string method_from_pretty_name(std::string_view pretty);

struct ArtDeopt {
  int thread = 0;
  DeoptRecord record;
};

// Finds the JIT frames that became interpreted in ART's -verbose:jit,deopt log.
class ArtLogParser {
 public:
  void add_line(std::string_view line);
  // Android 10 does not log which of its compilers made a method's code.
  void assume_tier(Tier tier) { unnamed_tier_ = tier; }
  std::vector<ArtDeopt> take_deopts() { return std::exchange(deopts_, {}); }

  // What the log has said so far.
  bool was_compiled(const std::string& method) const { return compiled_.contains(method); }
  bool was_refused(const std::string& method) const { return refused_.contains(method); }
  bool names_compiler() const { return names_compiler_; }

 private:
  struct OsrFrame {
    std::string method;
    bool has_left = false;
  };
  struct ThreadState {
    std::vector<OsrFrame> osr_frames;  // the innermost last
    bool is_deoptimizing = false;
    std::vector<Scope> dumped;  // without descriptors
    std::vector<std::string> walked;
  };

  void note_code(std::string_view message);
  void finish_walk(int thread);
  void add_deopt(int thread, Scope scope, bool is_outermost, std::string_view reason);

  Tier unnamed_tier_ = Tier::kOptimized;
  std::map<std::string, Tier> compiled_;
  std::set<std::string> refused_;
  bool names_compiler_ = false;
  std::map<int, ThreadState> threads_;
  std::vector<ArtDeopt> deopts_;
};

}  // namespace deoptcheck
