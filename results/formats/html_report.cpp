#include "results/formats/html_report.h"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_map>

#include "results/formats/case_sources.h"
#include "results/model/notes.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr std::string_view kReportPage =
#include "report_page.inc"
    ;
constexpr std::string_view kReportDataMark = "\"REPORT_DATA\"";

std::string script_json(const nlohmann::json& json) {
  return json_for_script(json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::string details_of(const RunResult& result) {
  std::vector<std::string> lines = describe_traps(result);
  if (std::string remarks = remarks_on(result); !remarks.empty())
    lines.insert(lines.begin(), std::move(remarks));
  return fmt::format("{}", fmt::join(lines, "\n"));
}

// What a reader of the page, who has neither the sources nor the command line, would ask next.
std::string circumstances_of(const RunResult& result) {
  std::string text;
  if (const std::optional<Deopt>& deopt = result.wrong_after; deopt && deopt->line > 0) {
    const auto lines = read_case_source(result.case_path, source_path_of(*deopt));
    if (deopt->line <= std::ssize(lines)) {
      text += fmt::format("source:   {}:{}  {}\n", deopt->source_file, deopt->line,
                          trim(lines[deopt->line - 1]));
    }
  }
  if (!result.vm_options.empty())
    text += fmt::format("options:  {}\n", fmt::join(result.vm_options, " "));
  if (!result.vm_build.empty()) text += fmt::format("build:    {}\n", result.vm_build);
  return text;
}

// The page's data. Each text is stored once, and a run is a row of numbers.
class PageData {
 public:
  // report.js names the columns.
  std::string row_of(const RunResult& result) {
    add_sites(result);
    const bool is_bad = is_red(result.verdict()) || result.verdict() == Verdict::kError;
    return fmt::format(
        "[{},{},{},{},{},{},{},{},{},{}]", id_of(result.case_name), id_of(result.check),
        id_of(result.option_set.empty() ? result.vm : result.vm + " +" + result.option_set),
        id_of(name_of(result.tier)), id_of(name_of(result.trigger)),
        id_of(is_known_failure(result) ? "known" : name_of(result.verdict())), result.repetition,
        proven_deopts(result),
        id_of(is_bad ? explain(result) + circumstances_of(result) : details_of(result)),
        id_of(is_bad ? result.reproduce : ""));
  }

  const std::vector<const std::string*>& texts() const { return texts_; }

  void write_sources(AtomicFile& file) const {
    std::string_view separator;
    for (const auto& [key, lines] : sources_) {
      const auto& [case_name, case_path, source] = key;
      nlohmann::json marks = nlohmann::json::object();
      for (const auto& [line, mark] : lines) {
        std::vector<std::string> sites;
        for (const auto& [method, bci] : mark.sites)
          sites.push_back(fmt::format("{} at bci {}", method, bci));
        marks[std::to_string(line)] = {{"frames", mark.frames}, {"sites", sites}};
      }
      file.write(std::exchange(separator, ",\n"));
      file.write(script_json({{"case", case_name},
                              {"file", source},
                              {"lines", read_case_source(case_path, source)},
                              {"marks", marks}}));
    }
  }

 private:
  struct LineMark {
    int64_t frames = 0;
    std::set<std::pair<std::string, int>> sites;
  };

  size_t id_of(std::string_view text) {
    const auto [entry, is_new] = ids_.try_emplace(std::string(text), texts_.size());
    if (is_new) texts_.push_back(&entry->first);
    return entry->second;
  }

  void add_sites(const RunResult& result) {
    for (const Deopt& deopt : result.deopts) {
      if (deopt.is_caller || deopt.line <= 0) continue;
      LineMark& mark =
          sources_[{result.case_name, result.case_path, source_path_of(deopt)}][deopt.line];
      mark.frames += deopt.count;
      mark.sites.emplace(deopt.method, deopt.bci);
    }
  }

  std::unordered_map<std::string, size_t> ids_;
  std::vector<const std::string*> texts_;
  std::map<std::array<std::string, 3>, std::map<int, LineMark>> sources_;
};

}  // namespace

void write_html_report(const Report& report, const fs::path& path) {
  constexpr size_t kNotes = 50;
  const size_t mark = kReportPage.find(kReportDataMark);
  AtomicFile file(path);
  file.write(kReportPage.substr(0, mark));
  const nlohmann::json head = {
      {"conclusion", conclusion(report) + partial_mark(report)},
      {"status", exit_status(report)},
      {"counts", fmt::format("{}, in {:.1f} s, with seed {}", verdict_counts(report.summary),
                             report.seconds, report.seed)},
      {"notes", notes_for_file(report, kNotes)},
      {"tiers", kNames<Tier>},
      {"triggers", kNames<Trigger>}};
  file.write(fmt::format("{{\"head\":{},\n\"runs\":[", script_json(head)));
  PageData data;
  std::string_view separator;
  report.results.for_each([&](const RunResult& result) {
    file.write(std::exchange(separator, ",\n"));
    file.write(data.row_of(result));
  });
  file.write("],\n\"texts\":[");
  separator = "";
  for (const std::string* text : data.texts()) {
    file.write(std::exchange(separator, ",\n"));
    file.write(script_json(*text));
  }
  file.write("],\n\"sources\":[");
  data.write_sources(file);
  file.write("]}");
  file.write(kReportPage.substr(mark + kReportDataMark.size()));
  file.commit();
}

}  // namespace deoptcheck
