#include "runner/manual/completion.h"

#include "results/model/kinds.h"

namespace deoptcheck::runner {
namespace {

// CLI11 shows the members of a set as "{a,b}" in the name of the type.
std::vector<std::string> values_of(const CLI::Option& option) {
  if (option.check_lname("tier")) return {kNames<Tier>.begin(), kNames<Tier>.end()};
  if (option.check_lname("trigger")) return {kNames<Trigger>.begin(), kNames<Trigger>.end()};
  const std::string type = option.get_type_name();
  const size_t open = type.find('{');
  if (open == std::string::npos) return {};
  const std::string members = type.substr(open + 1, type.find('}') - open - 1);
  const std::vector<std::string_view> names = split(members, ',');
  return {names.begin(), names.end()};
}

std::vector<std::string> flags_of(const CLI::App& command) {
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  return flags;
}

std::vector<std::string> operands_of(const CLI::App& command) {
  std::vector<std::string> words;
  for (const CLI::App* child : command.get_subcommands({})) {
    if (!child->get_group().empty()) words.push_back(child->get_name());
  }
  for (const CLI::Option* option : command.get_options()) {
    if (!option->nonpositional()) return values_of(*option);
  }
  return words;
}

}  // namespace

std::vector<std::string> completions(const CLI::App& app, const std::vector<std::string>& words) {
  const CLI::App* command = &app;
  const CLI::Option* awaits_value = nullptr;
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    // bash makes a word of the "=" in --flag=value.
    if (words[i] == "=" || std::exchange(awaits_value, nullptr) != nullptr) continue;
    if (words[i] == "--") return {};
    const CLI::Option* option =
        words[i].starts_with('-') ? command->get_option_no_throw(words[i]) : nullptr;
    if (option != nullptr && option->get_items_expected_max() > 0) awaits_value = option;
    for (const CLI::App* child : command->get_subcommands({})) {
      if (child->get_name() == words[i]) command = child;
    }
  }

  const std::string typed = words.empty() || words.back() == "=" ? "" : words.back();
  std::vector<std::string> offers;
  if (awaits_value != nullptr) {
    offers = values_of(*awaits_value);
    for (std::string& offer : offers) offer.insert(0, typed.substr(0, typed.rfind(',') + 1));
  } else {
    offers = typed.starts_with('-') ? flags_of(*command) : operands_of(*command);
  }
  std::erase_if(offers, [&](const std::string& offer) { return !offer.starts_with(typed); });
  return offers;
}

}  // namespace deoptcheck::runner
