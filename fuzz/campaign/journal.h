#pragma once

#include <functional>
#include <set>
#include <vector>

#include "fuzz/source/case_files.h"
#include "results/model/result.h"
#include "support/fd.h"

namespace deoptcheck::fuzz {

// All that came of one program.
struct Record {
  uint64_t number = 0;
  bool is_discarded = false;  // a mutant that is no valid case
  std::vector<RunResult> results;
  // The journal did not yet keep all the settings, so it may be of another build of the VM.
  bool is_unvouched = false;

  bool operator==(const Record&) const = default;
};

// A campaign's memory: a file with a line for its settings and then one for each finished program.
// A last line that a kill has cut short is dropped, so that program runs again. If the settings
// lack some that are kept today, a line with all of them is added, and holds from there on.
class Journal {
 public:
  static constexpr size_t kMaxLineBytes = 64 * kMiB;

  // Gives `replay` the records that are there. Throws InputError if the file is damaged, in use, or
  // of a campaign with other settings.
  // `built_in` names the settings that come with the release, which may differ from the file's.
  Journal(const fs::path& file, const Description& settings,
          const std::function<void(const Record&)>& replay,
          const std::set<std::string>& built_in = {});

  // Throws InputError.
  void append(const Record& record);

 private:
  void append_line(const std::string& line);

  fs::path path_;
  Fd file_;
};

}  // namespace deoptcheck::fuzz
