#include "results/formats/json_reader.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "results/formats/json_report.h"
#include "results/model/result_json.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

using SavedJson = nlohmann::ordered_json;

// A file's bytes for the parser, with a count of lines and a limit on what it may gather.
class ResultsInput {
 public:
  struct Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    ResultsInput* input;

    reference operator*() const { return input->block_[input->at_]; }
    Iterator& operator++() {
      if (input->block_[input->at_++] == '\n') ++input->line_;
      return *this;
    }
    // The parser compares only with the end.
    bool operator==(const Iterator& /*end*/) const {
      return input->at_ == input->size_ && !input->refill();
    }
  };

  explicit ResultsInput(const fs::path& path) : fd_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!fd_) throw InputError(path.string() + ": " + describe_errno(errno));
  }

  int64_t line() const { return line_; }
  void start_part() { part_bytes_ = 0; }

 private:
  bool refill() {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(fd_.get(), block_.data(), block_.size()));
    if (count < 0) throw InputError(describe_errno(errno));
    at_ = 0;
    size_ = count;
    if ((part_bytes_ += size_) > kMaxResultBytes) {
      throw InputError(fmt::format("one value is larger than {} MiB", kMaxResultBytes / kMiB));
    }
    return size_ > 0;
  }

  Fd fd_;
  std::array<char, 65536> block_{};
  size_t at_ = 0;
  size_t size_ = 0;
  size_t part_bytes_ = 0;
  int64_t line_ = 1;
};

// Moves each result into the report as soon as it is parsed, and keeps all the rest. The library's
// own parser with a callback searches a list each time that an object in it ends.
class ResultsTaker : public nlohmann::json_sax<SavedJson> {
 public:
  ResultsTaker(ResultsInput& input, Report& report, SavedJson& head)
      : input_(input), report_(report), head_(head) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(SavedJson::object()); }
  bool start_array(size_t /*size*/) override { return open(SavedJson::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (open_.size() == 1) in_results_ = name == "results";
    // Unlike operator[], this does not search the members that are there.
    open_.back().get_ref<SavedJson::object_t&>().emplace_back(name, nullptr);
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& token,
                   const SavedJson::exception& error) override {
    if (valid_utf8(token) != token) throw InputError("a byte is not UTF-8: save the file as UTF-8");
    throw InputError(error.what());
  }

 private:
  bool add(SavedJson value) {
    if (open_.empty()) {
      head_ = std::move(value);
    } else if (in_results_ && open_.size() == 2) {
      if (!open_.back().is_array() || !value.is_object()) {
        throw InputError(R"("results" is not a list of objects)");
      }
      report_.add(report_.summary.runs(), result_from_json(value));
      input_.start_part();
    } else if (open_.back().is_array()) {
      open_.back().push_back(std::move(value));
    } else {
      open_.back().back() = std::move(value);
    }
    return true;
  }

  bool open(SavedJson container) {
    if (std::ssize(open_) > kMaxResultsDepth) {
      throw InputError(fmt::format("nested deeper than {} levels", kMaxResultsDepth));
    }
    open_.push_back(std::move(container));
    return true;
  }

  bool close() {
    SavedJson finished = std::move(open_.back());
    open_.pop_back();
    return add(std::move(finished));
  }

  ResultsInput& input_;
  Report& report_;
  SavedJson& head_;
  std::vector<SavedJson> open_;
  bool in_results_ = false;
};

GateSettings settings_from(const SavedJson& json) {
  GateSettings settings{
      json.at("vmOptions"),   {},
      json.at("compileWith"), json.at("timeout"),
      json.at("budget"),      json.at("sweepGroup"),
      json.at("firings"),     json.value("environment", std::vector<std::string>())};
  for (const auto& [name, options] : json.at("optionSets").items()) {
    settings.option_sets.emplace_back(name, options.get<std::vector<std::string>>());
  }
  return settings;
}

void read_head(const SavedJson& head, Report& report) {
  if (!head.contains("format") || !head.contains("results")) {
    throw InputError("these are not results of deoptcheck run --json");
  }
  if (head["format"] != kResultsFormat) {
    throw InputError(fmt::format("the format is {}, and this version reads only {}",
                                 abbreviate(head["format"].dump(), 40), kResultsFormat));
  }
  report.seed = head.at("seed");
  report.complete = head.value("complete", true);
  report.allow_unproven = head.value("allowUnproven", false);
  report.plan = head.value("plan", "");
  report.planned_runs = head.value("plannedRuns", int64_t{0});
  report.cases = head.value("casesDigest", "");
  report.known_failures = head.value("knownFailuresDigest", "");
  report.is_rerun = head.value("rerun", false);
  report.selection = head.value("selection", "");
  report.interrupted = head.value("interrupted", std::vector<std::string>());
  if (head.contains("shard")) report.shard = {head["shard"].at("index"), head["shard"].at("count")};
  if (report.shard.index < 0 || report.shard.index >= report.shard.count) {
    throw InputError("the shard's index is not from 0 to its count less one");
  }
  if (head.contains("settings")) report.settings = settings_from(head["settings"]);
  for (const SavedJson& vm : head.at("vms")) {
    report.vms.push_back({vm.at("id"), vm.at("home"), vm.at("version"), vm.value("build", "")});
  }
  // A result that was cut out by hand must not leave a green gate behind.
  const SavedJson& summary = head.at("summary");
  report.seconds = summary.value("seconds", 0.0);
  for (size_t i = 0; i < kNames<Verdict>.size(); ++i) {
    const std::string name(kNames<Verdict>[i]);
    const int64_t found = report.summary.count(static_cast<Verdict>(i));
    if (const int64_t stated = summary.at(name); stated != found) {
      throw InputError(fmt::format(R"(the summary counts {} "{}", but the results hold {})", stated,
                                   name, found));
    }
  }
  const auto [index, count] = report.shard;
  const int64_t owed = report.planned_runs / count + (index < report.planned_runs % count ? 1 : 0);
  if (report.complete && report.summary.runs() < owed) {
    throw InputError(
        fmt::format("{} runs were planned, but the results hold {}", owed, report.summary.runs()));
  }
}

// Without the library's "[json.exception.kind.id] ".
std::string cause_of(const std::exception& error) {
  std::string_view cause = error.what();
  if (cause.starts_with("[json.")) cause.remove_prefix(cause.find("] ") + 2);
  return abbreviate(cause, 300);
}

}  // namespace

Report read_json_report(const fs::path& path) {
  ResultsInput input(path);
  Report report;
  SavedJson head;
  try {
    ResultsTaker taker(input, report, head);
    SavedJson::sax_parse(ResultsInput::Iterator{&input}, ResultsInput::Iterator{&input}, &taker);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}:{}: {}", path.string(), input.line(), cause_of(error)));
  }
  try {
    read_head(head, report);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}", path.string(), cause_of(error)));
  }
  return report;
}

}  // namespace deoptcheck
