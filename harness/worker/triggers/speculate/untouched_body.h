#pragma once

#include "harness/worker/triggers/speculate/speculator.h"

namespace deoptcheck {

// The case with its bytecode as it is, compiled again for each trap from the same profiles.
class UntouchedBody {
 public:
  // Loads, warms up and compiles.
  explicit UntouchedBody(Speculator& speculator);

  const Survey& survey() const { return survey_; }
  const CompiledBody& compiled() const { return *compiled_; }
  CompiledBody& compiled() { return *compiled_; }
  // Null where the VM's profile cannot be edited.
  Profile* profile_of(const MethodInfo& method) const;

  // Makes the VM forget the traps that were taken. It may load the case again, which ends the life
  // of all that the methods above have given.
  void forget_traps();
  std::shared_ptr<const CompileReport> compile(const Code& code, const MethodInfo& target);

 private:
  void load();

  Trial& trial_;
  Survey survey_;
  std::optional<CompiledBody> compiled_;
  std::map<const MethodInfo*, std::unique_ptr<Profile>> profiles_;
  int compilations_ = 0;
};

}  // namespace deoptcheck
