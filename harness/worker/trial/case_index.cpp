#include "harness/worker/trial/case_index.h"

#include <algorithm>

namespace deoptcheck {
namespace {

Deopt place_in(const MethodInfo& method, size_t instruction) {
  Deopt deopt;
  deopt.method = method.full_name();
  deopt.bci = method.bcis.at(instruction);
  deopt.source_file = method.source_file;
  deopt.line = method.lines.at(instruction);
  return deopt;
}

}  // namespace

CaseIndex::CaseIndex(Manifest manifest)
    : manifest_(std::move(manifest)), caller_class_(manifest_.caller_class()) {
  for (const Entry& entry : manifest_.entries) {
    MethodInfo& caller = callers_.emplace_back();
    caller.class_name = caller_class_;
    caller.name = entry.name;
    caller.descriptor = entry.caller_descriptor;
  }
  for (const auto* methods : {&manifest_.methods, &callers_}) {
    for (const MethodInfo& method : *methods) by_name_[method.full_name()] = &method;
  }
  for (const MethodInfo& method : manifest_.methods) {
    if (!method.in_library) own_classes_.insert(method.class_name);
  }
}

const MethodInfo* CaseIndex::find(const std::string& full_name) const {
  const auto found = by_name_.find(full_name);
  return found != by_name_.end() ? found->second : nullptr;
}

const MethodInfo* CaseIndex::find(const profile::TraceMethod& method) const {
  return find(method.class_name + '.' + method.name + method.descriptor);
}

const MethodInfo* CaseIndex::find(const Entry& entry) const {
  return find(manifest_.main_holder + '.' + entry.name + entry.descriptor);
}

const MethodInfo& CaseIndex::method_of_site(int site) const {
  return *--std::ranges::upper_bound(manifest_.methods, site, {}, &MethodInfo::first_site);
}

std::optional<int> CaseIndex::site_at(const Scope& scope, Variant variant) const {
  const MethodInfo* method = find(scope.method);
  if (method == nullptr) return std::nullopt;
  const std::vector<int>& starts = starts_in(*method, variant);
  const auto after = static_cast<int>(std::ranges::upper_bound(starts, scope.bci) - starts.begin());
  return after > 0 ? std::optional(method->first_site + after - 1) : std::nullopt;
}

std::optional<OwnDeopt> CaseIndex::own_deopt(const DeoptRecord& record, Variant variant,
                                             int armed_site) const {
  if (record.is_dex) return own_dex_deopt(record, variant, armed_site);
  OwnDeopt own{{}, find(record.scopes.back().method)};
  if (own.compiled_method == nullptr) return std::nullopt;
  const Scope& scope = *std::ranges::find_if(
      record.scopes, [&](const Scope& candidate) { return find(candidate.method) != nullptr; });
  const MethodInfo& method = *find(scope.method);

  if (const std::optional<int> site = site_at(scope, variant)) {
    const int instruction = *site - method.first_site;
    own.deopt = place_in(method, instruction);
    // A hook is a push of 2 or 3 bytes and then its call.
    const int offset = scope.bci - starts_in(method, variant)[instruction];
    if (has_hooks(variant) && (offset == 2 || offset == 3)) own.site = *site;
  } else {
    own.deopt.method = scope.method;
    own.deopt.bci = scope.bci;
  }
  own.is_in_own_code = &scope == &record.scopes.front();
  own.code = record.code;
  own.deopt.compile_id = record.compile_id;
  own.deopt.removed = record.removed();
  own.deopt.from = record.tier;
  own.deopt.reason = record.trap_reason;
  own.deopt.is_caller = is_caller(*own.compiled_method);
  if (&scope != &record.scopes.back()) own.deopt.inlined_into = record.scopes.back().method;
  return own;
}

std::optional<OwnDeopt> CaseIndex::own_dex_deopt(const DeoptRecord& record, Variant variant,
                                                 int armed_site) const {
  const Scope& scope = record.scopes.back();
  OwnDeopt own{{}, find(scope.method)};
  if (own.compiled_method == nullptr) return std::nullopt;
  const MethodInfo& method = *own.compiled_method;
  if (record.is_in_hook && armed_site > kCallerSite && &method_of_site(armed_site) == &method) {
    own.site = armed_site;
    own.deopt = place_in(method, armed_site - method.first_site);
  } else {
    own.deopt.method = scope.method;
    // An offset into code full of hooks would mean nothing to the reader.
    own.deopt.bci = variant == Variant::kSweep ? -1 : scope.bci;
    own.deopt.source_file = method.source_file;
    own.deopt.line = scope.line;
  }
  own.deopt.from = record.tier;
  own.deopt.reason = record.trap_reason;
  own.deopt.is_caller = is_caller(method);
  return own;
}

std::vector<int> CaseIndex::sites_around(const Scope& place) const {
  const MethodInfo* method = find(place.method);
  std::vector<int> sites;
  for (int i = 0; method != nullptr && i < std::ssize(method->bcis); ++i) {
    if (!std::ranges::binary_search(method->unhooked, i)) sites.push_back(method->first_site + i);
  }
  std::ranges::sort(sites, {}, [&](int site) {
    return std::pair(std::abs(method->bcis[site - method->first_site] - place.bci), site);
  });
  return sites;
}

std::string CaseIndex::describe_site(int site) const {
  if (site == kHereSite) return "Deopt.here()";
  if (site == kCallerSite) return "the caller";
  const MethodInfo& method = method_of_site(site);
  return describe(place_in(method, site - method.first_site));
}

}  // namespace deoptcheck
