#include "profile/trace/chrome_writer.h"

#include <fmt/format.h>

#include "profile/export/json_text.h"
#include "profile/trace/numbers.h"

namespace deoptcheck::profile {
namespace {

// Begin and end events, not complete ones: calls often share both of their times, and then only the
// order of the events says which is inside which.
class ChromeEvents : public CallListener {
 public:
  ChromeEvents(const TraceCalls& calls, const Sink& out)
      : calls_(calls),
        pid_(whole_number<uint32_t>(calls.info().key("pid").value_or("")).value_or(1)),
        out_(out) {}

  void write() {
    out_(fmt::format(R"({{"displayTimeUnit":"ns","otherData":{{"clock":"{}"}},"traceEvents":[)"
                     "\n"
                     R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})",
                     clock_name(calls_.timeline_clock()), pid_,
                     json_string(calls_.profile_info().title)));
    for (const auto& [thread, total] : calls_.flat_profile().threads) {
      add('M', thread.id, 0,
          fmt::format(R"(,"name":"thread_name","args":{{"name":{}}})",
                      json_string(thread_label(thread))));
    }
    calls_.replay_timeline(*this);
    for (const DeoptMarker& deopt : calls_.info().deopts) add_marker(deopt);
    out_("\n]}\n");
  }

  void enter(const Call& call) override {
    const auto [fields, is_new] = method_fields_.try_emplace(call.method);
    if (is_new) {
      const Frame frame = calls_.info().method(call.method);
      fields->second = fmt::format(R"(,"cat":"java","name":{},"args":{{"descriptor":{}}})",
                                   json_string(frame.label()), json_string(frame.descriptor));
    }
    add('B', call.thread, call.start, fields->second);
  }

  void leave(const Call& call, uint64_t end, uint64_t /*self*/, CallEnd how) override {
    add('E', call.thread, end, exit_fields(how));
  }

 private:
  static std::string_view exit_fields(CallEnd how) {
    switch (how) {
      case CallEnd::kUnwind:
        return R"(,"args":{"exit":"exception"})";
      case CallEnd::kNoExit:
        return R"(,"args":{"exit":"not recorded"})";
      case CallEnd::kReturn:
        break;
    }
    return "";
  }

  // A marker names no thread, so its scope is the process.
  void add_marker(const DeoptMarker& deopt) {
    add('i', 0, deopt.wall_nanos,
        fmt::format(R"(,"s":"p","cat":"deopt","name":{},"args":{{"method":{},"bci":{},"tier":{}}})",
                    json_string("deopt " + deopt.method), json_string(deopt.method), deopt.bci,
                    json_string(deopt.tier)));
  }

  void add(char phase, uint64_t thread, uint64_t nanos, std::string_view fields) {
    line_.clear();
    const auto end = std::back_inserter(line_);
    fmt::format_to(end, ",\n{{\"ph\":\"{}\",\"pid\":{},\"tid\":{},\"ts\":{}", phase, pid_, thread,
                   nanos / 1000);
    if (nanos % 1000 != 0) fmt::format_to(end, ".{:03}", nanos % 1000);
    out_(line_.append(fields).append("}"));
  }

  const TraceCalls& calls_;
  uint32_t pid_;
  const Sink& out_;
  std::unordered_map<uint64_t, std::string> method_fields_;
  std::string line_;
};

}  // namespace

void write_chrome_trace(const TraceCalls& calls, const Sink& out) {
  ChromeEvents(calls, out).write();
}

}  // namespace deoptcheck::profile
