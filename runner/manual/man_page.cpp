#include "runner/manual/man_page.h"

#include <fmt/format.h>

namespace deoptcheck::runner {
namespace {

std::string roff_text(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '\n':
        escaped += "\n\\&";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string roff_option(const CLI::Option& option) {
  std::string tag = fmt::format("\\fB{}\\fR", roff_text(option.get_name(true, true)));
  if (option.nonpositional() && option.get_items_expected_max() > 0) {
    tag += fmt::format(" \\fI{}\\fR", roff_text(option.get_type_name()));
  }
  return fmt::format(".TP\n{}\n{}\n", tag, roff_text(option.get_description()));
}

std::string roff_commands(const CLI::App& parent, const std::string& path) {
  std::string text;
  for (const CLI::App* command : parent.get_subcommands({})) {
    if (command->get_group().empty()) continue;
    const std::string name = path + ' ' + command->get_name();
    std::string usage = name;
    std::string options;
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr() || option->get_group().empty()) continue;
      options += roff_option(*option);
      if (option->nonpositional()) continue;
      const std::string word =
          option->get_name(true) + (option->get_items_expected_max() > 1 ? "..." : "");
      usage += option->get_required() ? ' ' + word : " [" + word + ']';
    }
    text += fmt::format(".SS {}\n{}.\n{}", roff_text(usage), roff_text(command->get_description()),
                        options);
    text += roff_commands(*command, name);
  }
  return text;
}

}  // namespace

std::string man_page(const CLI::App& app, std::string frame) {
  const auto fill = [&](std::string_view mark, const std::string& text) {
    if (const size_t at = frame.find(mark); at != std::string::npos)
      frame.replace(at, mark.size(), text);
  };
  fill("@COMMANDS@\n", roff_commands(app, app.get_name()));
  fill("@VERSION@", app.version());
  return frame;
}

}  // namespace deoptcheck::runner
