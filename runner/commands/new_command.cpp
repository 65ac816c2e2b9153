#include <fmt/format.h>

#include "harness/host/formats/discovery.h"
#include "runner/commands/commands.h"
#include "runner/commands/report_flags.h"
#include "support/error.h"
#include "support/layout.h"
#include "support/move_entries.h"
#include "support/temp_chain.h"

namespace deoptcheck::runner {
namespace {

int make_case(const fs::path& directory) {
  if (directory.empty()) throw InputError("new: the case needs a name");
  if (fs::exists(directory) && !(fs::is_directory(directory) && fs::is_empty(directory))) {
    throw InputError(directory.string() + ": is already there");
  }
  const fs::path model = Layout::of_this_program().data("new-case");
  const std::vector<fs::path> files = files_below(model, {});
  if (files.empty()) throw InputError(model.string() + ": is missing from this installation");
  make_directory(directory);
  const TempDirectory drafts(".deoptcheck-new-", {directory});
  for (const fs::path& file : files) {
    const fs::path copy = drafts.path() / file.lexically_relative(model);
    make_directory(copy.parent_path());
    write_file(copy, read_file(file, kMiB));
  }
  move_entries(drafts.path(), directory, "case.json");
  for (const fs::path& file : files) {
    fmt::print("wrote {}\n", printable((directory / file.lexically_relative(model)).string()));
  }
  const fs::path argument = directory.string().starts_with('-') ? "." / directory : directory;
  fmt::print("run it: {} run {}\n", own_command(), printable(shell_quote(argument.string())));
  return 0;
}

}  // namespace

void add_new_command(CLI::App& app, Action& chosen) {
  CLI::App* command = app.add_subcommand("new", "Make a working case to start from");
  auto directory = std::make_shared<fs::path>();
  command->add_option("NAME", *directory, "The case's directory")->type_name("")->required();
  command->callback(
      [&chosen, directory] { chosen = [directory] { return make_case(*directory); }; });
}

}  // namespace deoptcheck::runner
