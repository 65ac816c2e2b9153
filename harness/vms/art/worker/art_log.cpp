#include "harness/vms/art/worker/art_log.h"

#include <algorithm>
#include <charconv>

namespace deoptcheck {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

bool skip_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view text_after(std::string_view text, std::string_view mark) {
  const size_t at = text.find(mark);
  return at == kNotFound ? "" : text.substr(at + mark.size());
}

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string descriptor_of_pretty_type(std::string_view type) {
  static const std::map<std::string_view, char> primitives = {
      {"void", 'V'}, {"boolean", 'Z'}, {"byte", 'B'},  {"char", 'C'},  {"short", 'S'},
      {"int", 'I'},  {"long", 'J'},    {"float", 'F'}, {"double", 'D'}};
  std::string dimensions;
  for (; type.ends_with("[]"); type.remove_suffix(2)) dimensions += '[';
  if (const auto found = primitives.find(type); found != primitives.end()) {
    return dimensions + found->second;
  }
  std::string name(type);
  std::ranges::replace(name, '.', '/');
  return dimensions + 'L' + name + ';';
}

struct LogLine {
  int thread = 0;
  std::string_view file;
  std::string_view message;
};

std::string_view take_last_word(std::string_view& text) {
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  const std::string_view word = text.substr(text.rfind(' ') + 1);
  text.remove_suffix(word.size());
  return word;
}

// "TAG I DATE TIME PID TID FILE.cc:LINE] MESSAGE", and from Android 14's second quarterly release
// "DATE TIME PID TID I TAG : FILE.cc:LINE MESSAGE". Either may follow a part of a line of stderr.
std::optional<LogLine> split_log_line(std::string_view line) {
  const size_t suffix = line.find(".cc:");
  const size_t end = line.find(' ', suffix);
  if (end == kNotFound) return {};
  std::string_view before = line.substr(0, suffix);
  const std::string_view file = take_last_word(before);
  if (line[end - 1] != ']') {
    if (!before.ends_with(": ")) return {};
    before.remove_suffix(2);
    take_last_word(before);
    take_last_word(before);
  }
  const int thread = leading_number(take_last_word(before));
  if (thread == 0) return {};
  return LogLine{thread, file, line.substr(end + 1)};
}

}  // namespace

std::string method_from_pretty_name(std::string_view pretty) {
  const size_t space = pretty.find(' ');
  const size_t open = pretty.find('(');
  const size_t close = pretty.find(')');
  if (close == kNotFound || space > open || open > close) return "";
  std::string name(pretty.substr(space + 1, open - space));
  for (const std::string_view type : split(pretty.substr(open + 1, close - open - 1), ',')) {
    if (!trim(type).empty()) name += descriptor_of_pretty_type(trim(type));
  }
  return name + ')' + descriptor_of_pretty_type(pretty.substr(0, space));
}

void ArtLogParser::add_line(std::string_view text) {
  const std::optional<LogLine> line = split_log_line(text);
  if (!line) return;
  std::string_view message = line->message;
  ThreadState& thread = threads_[line->thread];
  if (line->file == "jit_code_cache") {
    if (skip_prefix(message, "JIT added (")) note_code(message);
  } else if (line->file == "jit") {
    if (skip_prefix(message, "Jumping to ")) {
      thread.osr_frames.push_back({method_from_pretty_name(message)});
    } else if (skip_prefix(message, "Failed to compile method ")) {
      refused_.insert(method_from_pretty_name(message));
    } else if (message.starts_with("Done running OSR code") && !thread.osr_frames.empty()) {
      thread.osr_frames.pop_back();
    }
  } else if (line->file == "quick_deoptimization_entrypoints" || line->file == "thread") {
    // The second, from Android 15's first quarterly release, dumps stacks for other reasons too.
    if (message == "Deopting:") {
      thread = {std::move(thread.osr_frames), true, {}, {}};
    } else if (thread.is_deoptimizing && thread.walked.empty() && skip_prefix(message, "  at ")) {
      thread.dumped.push_back({std::string(message.substr(0, message.find('('))), -1,
                               std::max(0, leading_number(text_after(message, ":")))});
    }
  } else if (line->file == "quick_exception_handler") {
    if (skip_prefix(message, "Single-frame deopting: ")) {
      add_deopt(line->thread, {method_from_pretty_name(message)}, true,
                text_after(message, " due to "));
    } else if (thread.is_deoptimizing && message.starts_with("Deoptimizing stack: ")) {
      const std::string_view method = text_after(message, " at method ");
      thread.walked.push_back(method_from_pretty_name(method));
      if (method == "null") finish_walk(line->thread);
    } else if (thread.is_deoptimizing && message.find("un-deoptimizable") != kNotFound) {
      finish_walk(line->thread);
    }
  }
}

void ArtLogParser::note_code(std::string_view message) {
  const std::string kind = lowercase(message.substr(0, message.find(')')));
  names_compiler_ = kind.starts_with("kind=");
  if (kind == "osr=true" || kind == "kind=osr") return;
  compiled_[method_from_pretty_name(text_after(message, ") "))] =
      kind == "osr=false" ? unnamed_tier_
                          : (kind == "kind=baseline" ? Tier::kBaseline : Tier::kOptimized);
}

void ArtLogParser::finish_walk(int id) {
  ThreadState& thread = threads_[id];
  thread.is_deoptimizing = false;
  // The last line is where the walk stopped, at a frame that stays as it is.
  if (!thread.walked.empty()) thread.walked.pop_back();
  auto dumped = thread.dumped.begin();
  for (const std::string& method : thread.walked) {
    const auto found = std::find_if(dumped, thread.dumped.end(), [&](const Scope& frame) {
      return method.starts_with(frame.method + '(');
    });
    const bool is_dumped = found != thread.dumped.end();
    if (is_dumped) dumped = found + 1;
    add_deopt(id, {method, -1, is_dumped ? found->line : 0}, &method == &thread.walked.back(), "");
  }
}

void ArtLogParser::add_deopt(int thread, Scope scope, bool is_outermost, std::string_view reason) {
  // From Android 11, frames of the fast interpreter are logged like compiled ones.
  const auto code = compiled_.find(scope.method);
  if (code == compiled_.end() || scope.method.empty()) return;
  // The interpreter calls OSR code, so such a frame ends a run of compiled frames.
  std::vector<OsrFrame>& osr = threads_[thread].osr_frames;
  const bool is_osr = is_outermost && !osr.empty() && osr.back().method == scope.method &&
                      !std::exchange(osr.back().has_left, true);
  deopts_.push_back(
      {thread,
       {is_osr ? Tier::kOsr : code->second, std::string(reason), {std::move(scope)}, true}});
}

}  // namespace deoptcheck
