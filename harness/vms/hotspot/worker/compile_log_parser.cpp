#include "harness/vms/hotspot/worker/compile_log_parser.h"

#include <algorithm>
#include <cctype>

namespace deoptcheck {
namespace {

std::string descriptor_of_primitive(std::string_view name) {
  if (name == "boolean") return "Z";
  if (name == "long") return "J";
  return name.empty() ? "" : std::string(1, static_cast<char>(std::toupper(name.front())));
}

std::string descriptor_of_class(std::string name) {
  std::ranges::replace(name, '.', '/');
  return name.starts_with('[') ? name : 'L' + name + ';';
}

}  // namespace

std::vector<CompileReport> CompileLogParser::feed(std::string_view piece) {
  std::vector<CompileReport> reports;
  lines_.feed(piece, [&](std::string_view tag) { parse_tag(tag, reports); });
  return reports;
}

void CompileLogParser::parse_tag(std::string_view tag, std::vector<CompileReport>& reports) {
  if (tag.starts_with("<task ")) {
    names_.clear();
    parsing_.clear();
    open_.reset();
    // The highest level goes without saying.
    if (const int level = number_attribute(tag, " level='"); level >= 1 && level <= 3) return;
    open_ = {std::string(attribute(tag, " compile_id='")), method_in_tag(tag),
             number_attribute(tag, " osr_bci='"), number_attribute(tag, " iicount='") != 0};
  } else if (!open_) {
    return;
  } else if (tag.starts_with("<task_done ")) {
    if (attribute(tag, " success='") == "1") reports.push_back(*std::move(open_));
    open_.reset();
  } else if (tag.starts_with("<failure ")) {
    // The compiler may start again, without some optimization.
    open_ = {open_->id, open_->method, open_->loop_bci, open_->has_run};
  } else {
    learn_name(tag);
    parse_decision(tag);
  }
}

void CompileLogParser::learn_name(std::string_view tag) {
  const auto name = [&] { return unescape_log_text(attribute(tag, " name='")); };
  const auto slot = [&]() -> std::string& { return names_[std::string(attribute(tag, " id='"))]; };
  if (tag.starts_with("<type ")) {
    slot() = descriptor_of_primitive(name());
  } else if (tag.starts_with("<klass ")) {
    slot() = descriptor_of_class(name());
  } else if (tag.starts_with("<method ")) {
    std::string full = name_of_id(attribute(tag, " holder='"));
    if (full.starts_with('L')) full = full.substr(1, full.size() - 2);
    std::ranges::replace(full, '/', '.');
    full += '.' + name() + '(';
    for (std::string_view ids = attribute(tag, " arguments='"); !ids.empty();) {
      const std::string_view id = ids.substr(0, ids.find(' '));
      full += name_of_id(id);
      ids.remove_prefix(std::min(ids.size(), id.size() + 1));
    }
    slot() = full + ')' + name_of_id(attribute(tag, " return='"));
  }
}

void CompileLogParser::parse_decision(std::string_view tag) {
  const auto method = [&] { return name_of_id(attribute(tag, " method='")); };
  const auto bci = [&] { return number_attribute(tag, " bci='"); };
  if (tag.starts_with("<parse ")) {
    open_->methods.insert(parsing_.emplace_back(method()));
  } else if (tag.starts_with("</parse>") && !parsing_.empty()) {
    parsing_.pop_back();
  } else if (tag.starts_with("<bc ") && !parsing_.empty()) {
    open_->branches_and_calls.insert({parsing_.back(), bci()});
  } else if (tag.starts_with("<uncommon_trap ")) {
    // JDK 8 does not name the method.
    std::string holder = method();
    if (holder.empty() && !parsing_.empty()) holder = parsing_.back();
    open_->traps.push_back({{std::move(holder), bci()}, std::string(attribute(tag, " reason='"))});
  } else if (tag.starts_with("<intrinsic ")) {
    open_->intrinsics.emplace(attribute(tag, " id='"));
  } else if (tag.starts_with("<eliminate_")) {
    scopes_.clear();
  } else if (tag.starts_with("<jvms ")) {
    scopes_.push_back({method(), bci()});
  } else if (tag.starts_with("</eliminate_allocation>") || tag.starts_with("</eliminate_boxing>")) {
    open_->allocations.insert(scopes_);
  } else if (tag.starts_with("</eliminate_lock>") && !scopes_.empty()) {
    // An unlock is told without its place.
    open_->locks.insert(scopes_);
  }
}

std::string CompileLogParser::name_of_id(std::string_view id) const {
  const auto known = names_.find(std::string(id));
  return known != names_.end() ? known->second : "";
}

}  // namespace deoptcheck
