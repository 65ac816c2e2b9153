#include "fuzz/campaign/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "results/model/result_json.h"
#include "support/error.h"

namespace deoptcheck::fuzz {
namespace {

constexpr int kDeepestJournalLine = 10;

Description parse_journal_line(std::string_view line) {
  return Description::parse(line, [](int depth, auto /*event*/, auto& /*value*/) {
    if (depth > kDeepestJournalLine) throw InputError("it is nested too deeply");
    return true;
  });
}

// Whether `then` has all the settings. Throws InputError if one that it has is another today,
// unless an upgrade has changed it.
bool vouches_for(const Description& then, const Description& now,
                 const std::set<std::string>& built_in) {
  if (!then.contains("--seed")) throw InputError("these are not the settings of a campaign");
  bool has_all = true;
  for (const auto& [key, value] : now.items()) {
    has_all = has_all && then.contains(key);
    if (!then.contains(key) || then[key] == value) continue;
    has_all = false;
    if (built_in.contains(key)) continue;
    throw InputError(fmt::format(
        "the campaign began with {} {}, and now has {}: give the same, or another --out", key,
        then[key].dump(), value.dump()));
  }
  return has_all;
}

// Only a first line that a kill has cut short may be dropped, and not another program's file.
bool starts_like_settings(std::string_view text) {
  constexpr std::string_view kStart = R"({"--seed":)";
  return text.starts_with(kStart) || kStart.starts_with(text);
}

// Each result is a string, so that its numbers keep their exact text.
Record record_of(const Description& json, bool is_vouched) {
  Record record{
      json.at("program").get<uint64_t>(), json.at("discarded").get<bool>(), {}, !is_vouched};
  for (const Description& result : json.at("results")) {
    record.results.push_back(result_from_json_text(result.get<std::string>()));
  }
  return record;
}

}  // namespace

Journal::Journal(const fs::path& file, const Description& settings,
                 const std::function<void(const Record&)>& replay,
                 const std::set<std::string>& built_in)
    : path_(file), file_(::open(file.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (!file_) throw InputError(fmt::format("{}: {}", file.string(), describe_errno(errno)));
  if (!fs::is_regular_file(file)) throw InputError(file.string() + ": is not a regular file");
  // Some network file systems have no locks, and must do without.
  if (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(file.string() +
                     ": another campaign is running here; each needs its own --out");
  }
  std::string pending;
  off_t whole_bytes = 0;
  int64_t lines = 0;
  bool is_vouched = false;
  try {
    while (read_some(file_.get(), pending)) {
      for (size_t end = pending.find('\n'); end != std::string::npos; end = pending.find('\n')) {
        const Description json = parse_journal_line(std::string_view(pending).substr(0, end));
        if (lines > 0 && json.contains("program")) {
          replay(record_of(json, is_vouched));
        } else {
          is_vouched = vouches_for(json, settings, built_in);
        }
        ++lines;
        whole_bytes += static_cast<off_t>(end) + 1;
        pending.erase(0, end + 1);
      }
      if (pending.size() > kMaxLineBytes) throw InputError("the line is longer than 64 MiB");
    }
    if (lines == 0 && !starts_like_settings(pending)) {
      throw InputError("these are not the settings of a campaign");
    }
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}:{}: {}", file.string(), lines + 1, error.what()));
  }
  if (!pending.empty() && ::ftruncate(file_.get(), whole_bytes) != 0) {
    throw InputError(fmt::format("{}: {}", file.string(), describe_errno(errno)));
  }
  if (!is_vouched) append_line(settings.dump());
}

void Journal::append(const Record& record) {
  Description json = {{"program", record.number},
                      {"discarded", record.is_discarded},
                      {"results", Description::array()}};
  for (const RunResult& result : record.results) json["results"].push_back(to_json_text(result));
  append_line(json.dump());
}

void Journal::append_line(const std::string& line) {
  if (!write_all(file_.get(), line + '\n')) {
    throw InputError(fmt::format("{}: {}", path_.string(), describe_errno(errno)));
  }
}

}  // namespace deoptcheck::fuzz
