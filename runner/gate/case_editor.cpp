#include "runner/gate/case_editor.h"

#include "harness/host/formats/json_tree.h"
#include "harness/model/value.h"

namespace deoptcheck::runner {
namespace {

void set_expectation(std::string& text, const JsonNode& check, const Outcome& outcome) {
  const std::string key = outcome[Channel::kException].empty() ? R"("returns")" : R"("throws")";
  const std::string value = outcome[Channel::kException].empty()
                                ? outcome[Channel::kResult]
                                : json_string(outcome[Channel::kException]);
  const auto replace = [&](const JsonNode& node, const std::string& with) {
    text.replace(node.extent().first, node.extent().second - node.extent().first, with);
  };
  const std::vector<JsonNode>& members = check.children();
  for (size_t i = 0; i < members.size(); i += 2) {
    if (&members[i + 1] != check.find("returns") && &members[i + 1] != check.find("throws"))
      continue;
    replace(members[i + 1], value);
    replace(members[i], key);
    return;
  }
  // The new member is set off as the last one is: by a space, or on a line of its own.
  const size_t last_key = members[members.size() - 2].extent().first;
  const size_t blanks = text.find_last_not_of(" \t", last_key - 1);
  const size_t line_end = blanks - (blanks > 0 && text[blanks - 1] == '\r' ? 1 : 0);
  const std::string gap = text[blanks] == '\n' ? text.substr(line_end, last_key - line_end) : " ";
  text.insert(members.back().extent().second, ',' + gap + key + ": " + value);
}

}  // namespace

std::string with_expectations(std::string_view bytes, const std::string& file,
                              const std::map<size_t, Outcome>& outcomes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const JsonNode json = JsonNode::parse(bytes, file);
  std::string text = decode_text(bytes, file);
  // From the end, so that the places before an edit stay right.
  // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile libstdc++'s views.
  for (auto edit = outcomes.rbegin(); edit != outcomes.rend(); ++edit) {
    set_expectation(text, json.at("checks").elements().at(edit->first), edit->second);
  }
  return bytes.starts_with(kByteOrderMark) ? std::string(kByteOrderMark) + text : text;
}

}  // namespace deoptcheck::runner
