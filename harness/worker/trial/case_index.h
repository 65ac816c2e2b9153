#pragma once

#include <unordered_map>

#include "harness/model/deopt_record.h"
#include "harness/model/manifest.h"
#include "profile/trace/trace_writer.h"
#include "results/model/result.h"

namespace deoptcheck {

// Which class files of a case are loaded.
enum class Variant {
  kUnmodified,
  kRepeatable,
  kSweep,
  kFused,    // the sweep's, with hooks that compile to nothing or to a never-taken branch
  kSampled,  // the repeatable, whose methods tell their arguments
};

inline bool has_hooks(Variant variant) {
  return variant == Variant::kSweep || variant == Variant::kFused;
}

// Where each instruction, or the hook before it, starts.
inline const std::vector<int>& starts_in(const MethodInfo& method, Variant variant) {
  return has_hooks(variant) ? method.sweep_bcis : method.bcis;
}

// One of the case's own frames that left compiled code.
struct OwnDeopt {
  Deopt deopt;
  const MethodInfo* compiled_method = nullptr;
  int site = -1;               // if it stood in that site's hook
  bool is_in_own_code = true;  // and not in code that was inlined there
  std::shared_ptr<const CompileReport> code = {};
};

// Tells a case's own methods, the generated caller among them, from all others.
class CaseIndex {
 public:
  explicit CaseIndex(Manifest manifest);
  CaseIndex(const CaseIndex&) = delete;
  CaseIndex& operator=(const CaseIndex&) = delete;

  const Manifest& manifest() const { return manifest_; }
  const MethodInfo* find(const std::string& full_name) const;
  const MethodInfo* find(const profile::TraceMethod& method) const;
  const MethodInfo* find(const Entry& entry) const;
  const MethodInfo& method_of_site(int site) const;
  bool is_caller(const MethodInfo& method) const { return method.class_name == caller_class_; }

  bool is_own_class(const std::string& name) const { return own_classes_.contains(name); }
  // Nothing unless it is in one of the case's methods.
  std::optional<int> site_at(const Scope& scope, Variant variant) const;

  // Nothing unless the frame was compiled for one of the case's methods.
  std::optional<OwnDeopt> own_deopt(const DeoptRecord& record, Variant variant,
                                    int armed_site = kHereSite) const;
  std::string describe_site(int site) const;
  // Those of its method, the nearest first.
  std::vector<int> sites_around(const Scope& place) const;

 private:
  // The manifest does not know the offsets of dex code.
  std::optional<OwnDeopt> own_dex_deopt(const DeoptRecord& record, Variant variant,
                                        int armed_site) const;

  Manifest manifest_;
  std::string caller_class_;
  std::vector<MethodInfo> callers_;
  std::set<std::string> own_classes_;
  std::unordered_map<std::string, const MethodInfo*> by_name_;
};

}  // namespace deoptcheck
