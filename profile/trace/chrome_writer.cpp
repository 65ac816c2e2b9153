#include "profile/trace/chrome_writer.h"

#include <fmt/format.h>

#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck::profile {
namespace {

std::string chrome_time(uint64_t nanos) {
  return nanos % 1000 == 0 ? std::to_string(nanos / 1000)
                           : fmt::format("{}.{:03}", nanos / 1000, nanos % 1000);
}

std::string_view chrome_exit_argument(CallEnd how) {
  switch (how) {
    case CallEnd::kUnwind:
      return R"(,"exit":"exception")";
    case CallEnd::kNoExit:
      return R"(,"exit":"not recorded")";
    case CallEnd::kReturn:
      break;
  }
  return "";
}

// One complete event for each call: DevTools confuses the begin and end events of different
// threads.
class ChromeEvents : public CallListener {
 public:
  ChromeEvents(const TraceCalls& calls, const Sink& out)
      : calls_(calls),
        pid_(parse_whole<uint32_t>(calls.info().key("pid").value_or("")).value_or(1)),
        out_(out) {}

  void write() {
    out_(fmt::format(
        R"({{"displayTimeUnit":"ns","otherData":{{"clock":"{}"}},"traceEvents":[)"
        "\n"
        R"({{"ph":"M","cat":"__metadata","pid":{},"tid":0,"ts":0,"name":"process_name",)"
        R"("args":{{"name":{}}}}})",
        clock_name(calls_.timeline_clock()), pid_, json_string(calls_.profile_info().title)));
    for (const auto& [thread, total] : calls_.flat_profile().threads) {
      add('M', thread.id, 0,
          fmt::format(R"("cat":"__metadata","name":"thread_name","args":{{"name":{}}})",
                      json_string(thread_label(thread))));
    }
    calls_.replay_timeline(*this);
    for (const DeoptMarker& deopt : calls_.info().deopts) add_marker(deopt);
    out_("\n]}\n");
  }

  void enter(const Call& call) override { stacks_[call.thread].push_back({call.start, {}}); }

  // Viewers nest events that start together by their order in the file, so a call that starts with
  // its caller waits until that has been written.
  void leave(const Call& call, uint64_t end, uint64_t /*self*/, CallEnd how) override {
    std::vector<OpenCall>& stack = stacks_[call.thread];
    std::vector<EndedCall> ended = std::move(stack.back().waiting);
    stack.pop_back();
    ended.push_back({call.method, end - call.start, how});
    if (!stack.empty() && stack.back().start == call.start && end > call.start) {
      stack.back().waiting = std::move(ended);
      return;
    }
    for (size_t i = ended.size(); i-- > 0;) {
      add('X', call.thread, call.start,
          fmt::format(R"("dur":{},{}{}}})", chrome_time(ended[i].duration),
                      method_fields(ended[i].method), chrome_exit_argument(ended[i].how)));
    }
  }

 private:
  struct EndedCall {
    uint64_t method;
    uint64_t duration;
    CallEnd how;
  };

  struct OpenCall {
    uint64_t start;
    std::vector<EndedCall> waiting;  // innermost first
  };

  // Leaves "args" open.
  const std::string& method_fields(uint64_t method) {
    const auto [fields, is_new] = method_fields_.try_emplace(method);
    if (is_new) {
      const Frame frame = calls_.info().method(method);
      fields->second = fmt::format(R"("cat":"java","name":{},"args":{{"descriptor":{})",
                                   json_string(frame.label()), json_string(frame.descriptor));
    }
    return fields->second;
  }

  // A marker names no thread, so its scope is the process.
  void add_marker(const DeoptMarker& deopt) {
    add('i', 0, deopt.wall_nanos,
        fmt::format(R"("s":"p","cat":"deopt","name":{},"args":{{"method":{},"bci":{},"tier":{}}})",
                    json_string("deopt " + deopt.method), json_string(deopt.method), deopt.bci,
                    json_string(deopt.tier)));
  }

  void add(char phase, uint64_t thread, uint64_t nanos, std::string_view fields) {
    out_(fmt::format(",\n{{\"ph\":\"{}\",\"pid\":{},\"tid\":{},\"ts\":{},{}}}", phase, pid_, thread,
                     chrome_time(nanos), fields));
  }

  const TraceCalls& calls_;
  uint32_t pid_;
  const Sink& out_;
  std::unordered_map<uint32_t, std::vector<OpenCall>> stacks_;
  std::unordered_map<uint64_t, std::string> method_fields_;
};

}  // namespace

void write_chrome_trace(const TraceCalls& calls, const Sink& out) {
  ChromeEvents(calls, out).write();
}

}  // namespace deoptcheck::profile
