// The commands that describe the command line itself.

#include "runner/commands/commands.h"
#include "runner/manual/completion.h"
#include "runner/manual/man_page.h"
#include "support/layout.h"
#include "support/standard_streams.h"

namespace deoptcheck::runner {
namespace {

std::string installed_text(const std::string& name) {
  return read_file(Layout::of_this_program().data(name.c_str()), kMiB);
}

Action printing(std::function<std::string()> text) {
  return [text = std::move(text)] {
    write_to_stdout(text());
    return 0;
  };
}

}  // namespace

void add_manual_commands(CLI::App& app, Action& chosen) {
  CLI::App* script =
      app.add_subcommand("completion", "Print the script that completes commands in a shell");
  auto shell = std::make_shared<std::string>();
  script->add_option("SHELL", *shell, "bash or zsh")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh"}));
  script->callback([&chosen, shell] {
    chosen = printing([shell] { return installed_text("completion/deoptcheck." + *shell); });
  });

  // For the build, so help leaves it out.
  app.add_subcommand("man-page")->group("")->callback([&] {
    chosen = printing([&app] { return man_page(app, installed_text("deoptcheck.1.in")); });
  });
}

std::optional<int> complete_if_asked(const CLI::App& app, int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "complete-words") return std::nullopt;
  for (const std::string& offer : completions(app, {argv + 2, argv + argc}))
    std::puts(offer.c_str());
  return 0;
}

}  // namespace deoptcheck::runner
