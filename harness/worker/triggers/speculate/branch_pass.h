#pragma once

#include "harness/worker/trial/compiled_body.h"
#include "harness/worker/triggers/pass_compiler.h"
#include "harness/worker/triggers/speculate/trap_ledger.h"

namespace deoptcheck {

// Adds never-taken branches to the hot code of a running program, one at a time. An edit of the
// profile would not last, since the program goes on counting.
class BranchPass {
 public:
  // `places` are the live sites, in order.
  BranchPass(Trial& trial, const CaseClasses& classes, const std::vector<int>& places);

  // So that the shortest program meets one.
  void add_to_main();
  // On another thread than the program's.
  void add_next();
  void end();

 private:
  void take_news();
  void add(int site, const Code& code, int32_t visit);

  Trial& trial_;
  const CaseClasses& classes_;
  const std::vector<int>& places_;
  Fuses& fuses_;
  PassCompiler compiler_;
  TrapLedger ledger_;
  std::map<std::pair<int, int>, Code>
      codes_;                 // the latest, by the method's first site and the loop
  std::map<int, int> tries_;  // by site
  int looks_left_ = 0;        // until the latest branch is given up
  double spent_seconds_ = 0;
};

}  // namespace deoptcheck
