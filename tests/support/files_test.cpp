#include "support/files.h"

#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>

#include "support/move_entries.h"
#include "support/temp_chain.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

TEST(Files, AnUncommittedFileLeavesTheOldOneAndNoDraft) {
  const Sandbox box;
  const fs::path path = box.write("report", "old");
  AtomicFile(path).write(std::string(200000, 'x'));
  EXPECT_EQ(box.read("report"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(box.path()), {}), 1);
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
  const Sandbox box;
  fs::create_symlink(box.write("real", "old"), box / "link");
  write_file(box / "link", "new");
  EXPECT_EQ(box.read("real"), "new");
}

TEST(Files, AFileHasNoNameUntilItIsCommitted) {
  const Sandbox box;
  AtomicFile file(box / "report");
  file.write(std::string(200000, 'x'));
  EXPECT_TRUE(fs::is_empty(box.path()));
  file.commit();
  EXPECT_EQ(box.read("report").size(), 200000U);
}

TEST(Files, WritingThroughADanglingLinkMakesItsTarget) {
  const Sandbox box;
  fs::create_symlink("real", box / "link");
  write_file(box / "link", "new");
  EXPECT_TRUE(fs::is_symlink(box / "link"));
  EXPECT_EQ(box.read("real"), "new");
}

TEST(Files, ARewrittenFileKeepsItsModeWhateverTheUmask) {
  const Sandbox box;
  const mode_t umask_before = ::umask(027);
  fs::create_symlink(box.write("real", ""), box / "link");
  EXPECT_EQ(fs::status(box / "real").permissions(), fs::perms(0640));
  for (const int mode : {0600, 0666, 0755, 0604}) {
    fs::permissions(box / "real", fs::perms(mode));
    write_file(box / "link", "new");
    EXPECT_EQ(fs::status(box / "real").permissions(), fs::perms(mode));
  }
  ::umask(umask_before);
}

TEST(Files, AMovedDraftTakesTheModeOfTheFileThatItReplaces) {
  const Sandbox box;
  fs::permissions(box.write("kept/a", "old"), fs::perms(0604));
  box.write("kept/other", "mine");
  box.write("drafts/a", "new");
  box.write("drafts/b/c", "new");
  move_entries(box / "drafts", box / "kept", "a");
  EXPECT_EQ(fs::status(box / "kept/a").permissions(), fs::perms(0604));
  EXPECT_EQ(box.read("kept/a") + box.read("kept/b/c") + box.read("kept/other"), "newnewmine");
}

TEST(Files, ARewrittenFileKeepsItsOwner) {
  const Sandbox box;
  const fs::path path = box.write("theirs", "old");
  if (::chown(path.c_str(), 1234, 5678) != 0) GTEST_SKIP() << "only root gives files away";
  write_file(path, "new");
  struct stat status {};
  ASSERT_EQ(::stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_uid, 1234U);
  EXPECT_EQ(status.st_gid, 5678U);
}

TEST(Files, APipeIsReadOnlyWhereOneIsMeant) {
  const Sandbox box;
  ASSERT_EQ(::mkfifo((box / "fifo").c_str(), 0600), 0);
  for (const fs::path& path : {box / "fifo", fs::path("/dev/zero")}) {
    EXPECT_THAT(error_of([&] { read_file(path, kMiB); }), HasSubstr("not a regular file"));
  }
  Pipe pipe = make_pipe();
  ASSERT_TRUE(write_all(pipe.write_end.get(), "text"));
  pipe.write_end.reset();
  EXPECT_EQ(read_file_or_pipe("/dev/fd/" + std::to_string(pipe.read_end.get()), kMiB), "text");
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const Sandbox box;
  EXPECT_THAT(error_of([&] { read_file(box.write("big", "12345"), 4); }),
              HasSubstr("big: cannot read: over the limit of 4 bytes"));
  EXPECT_THAT(error_of([&] { require_writable(box / "no/where"); }),
              HasSubstr("no/where: cannot write: No such file"));
  EXPECT_THAT(error_of([&] { write_file("/dev/full", "x"); }), HasSubstr("No space left"));
}

TEST(TempChain, MovesPastUnusableDirectories) {
  const Sandbox box;
  const TempFile file = create_temp_file({box / "missing", "/proc", box.path()}, "test", ".trace");
  EXPECT_EQ(file.path.parent_path(), box.path());
  EXPECT_EQ(file.path.extension(), ".trace");
}

TEST(TempChain, ListsEveryDirectoryWithItsReason) {
  const Sandbox box;
  const std::string error = error_of([&] {
    create_temp_directory({box / "missing", box.write("file", "")}, "test");
  });
  EXPECT_THAT(error, HasSubstr("missing: No such file or directory"));
  EXPECT_THAT(error, HasSubstr("file: Not a directory"));
}

TEST(TempChain, ADirectoryGoesWithItsObject) {
  const Sandbox box;
  {
    const TempDirectory directory("test", {box.path()});
    write_file(directory.path() / "file", "");
    EXPECT_FALSE(fs::is_empty(box.path()));
  }
  EXPECT_TRUE(fs::is_empty(box.path()));
}

TEST(TempChain, ADirectoryGoesWhenItsProcessIsKilled) {
  const Sandbox box;
  const pid_t child = ::fork();
  if (child == 0) {
    const TempDirectory directory("test", {box.path()});
    write_file(directory.path() / "file", "");
    ::raise(SIGKILL);
  }
  int status = 0;
  ASSERT_EQ(::waitpid(child, &status, 0), child);
  ASSERT_TRUE(WIFSIGNALED(status));
  for (int tries = 0; tries < 3000 && !fs::is_empty(box.path()); ++tries) ::usleep(10000);
  EXPECT_TRUE(fs::is_empty(box.path()));
}

TEST(Janitor, LeavesThePathOnceDismissed) {
  const Sandbox box;
  Janitor(box.write("kept", "mine")).dismiss();
  EXPECT_EQ(box.read("kept"), "mine");
}

TEST(TempChain, EndsWithAndroidsDirectories) {
  EXPECT_EQ(temp_chain("/first"),
            (std::vector<fs::path>{"/first", "/tmp", "/data/local/tmp", "/sdcard"}));
}

}  // namespace
}  // namespace deoptcheck::test
