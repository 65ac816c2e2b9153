#pragma once

#include "support/text.h"
#include "testing/testing.h"

namespace deoptcheck::test {

// The folder that a script in scripts/ has filled, or "" if it has not been run.
inline std::string fixture_home(const char* script) {
  const CommandOutput output = run_command({{source_dir() / "scripts" / script, "--home"}});
  return output.status.ok() ? std::string(trim(output.text)) : "";
}

// The host build of ART in DEOPTCHECK_TEST_ART, or else the fixture, or "".
inline std::string art_under_test() {
  const char* given = std::getenv("DEOPTCHECK_TEST_ART");
  return given != nullptr ? given : fixture_home("build-art");
}

// Makes a VM of links to the one in `home`, but for a library in which one text is changed.
inline void copy_with_other_text(const fs::path& home, const fs::path& copy,
                                 const fs::path& library, const std::string& text) {
  fs::path from = home;
  fs::path to = copy;
  for (const fs::path& part : library) {
    fs::create_directories(to);
    for (const fs::path& entry : fs::directory_iterator(from)) {
      if (entry.filename() != part) fs::create_symlink(entry, to / entry.filename());
    }
    from /= part;
    to /= part;
  }
  std::string bytes = read_file(from, 2048 * kMiB);
  ASSERT_NE(bytes.find(text), std::string::npos) << text;
  for (size_t at = 0; (at = bytes.find(text, at)) != std::string::npos;) bytes[at] = 'X';
  write_file(to, bytes);
}

}  // namespace deoptcheck::test
