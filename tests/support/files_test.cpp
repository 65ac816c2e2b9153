#include "support/files.h"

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

TEST(TempChain, EndsWithAndroidsDirectories) {
  EXPECT_EQ(temp_chain("/first"),
            (std::vector<fs::path>{"/first", "/tmp", "/data/local/tmp", "/sdcard"}));
}

}  // namespace
}  // namespace deoptcheck::test
