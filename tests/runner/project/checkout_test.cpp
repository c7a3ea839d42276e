#include "tests/runner/project/helpers.hpp"

namespace benchwarmer::testing {
namespace {

// It compiles only if the file holds a digit, and not an LFS pointer.
std::string readsADigitFrom(const std::string& file) {
  return "#guard (include_str \"../" + file + "\").length == 1";
}

TEST(OrdinaryCheckouts, EachSideHasItsOwnSubmoduleAndLfsFilesWithNoRemoteToAsk) {
  const QuickProject project({{"Demo/A.lean", readsADigitFrom("data/small")},
                              {"Demo/B.lean", readsADigitFrom("table.bin")}});
  newRepository(project.outside("data"), {{"small", "1"}});
  git(project.root(),
      {"-c", "protocol.file.allow=always", "submodule", "add", project.outside("data"), "data"});
  git(project.root(), {"lfs", "install", "--local"});
  git(project.root(), {"lfs", "track", "*.bin"});
  for (const char* digit : {"1", "2"}) {
    project.write("data/small", digit);
    commitAll(project.root() / "data", "Edit");
    project.write("table.bin", digit);
    project.commit();
  }
  ASSERT_THAT(git(project.root(), {"cat-file", "blob", "HEAD:table.bin"}), HasSubstr("oid sha256"));
  fs::remove_all(project.outside("data"));
  EXPECT_SUCCESS(project.command({"compare", "HEAD^", "HEAD"}));
  for (const char* file : {"data/small", "table.bin"}) {
    EXPECT_EQ(readFile(checkoutOf(project, "base") / file), "1");
    EXPECT_EQ(readFile(checkoutOf(project, "head") / file), "2");
  }
  EXPECT_FALSE(latestRunOf(project).dirty);
  EXPECT_EQ(project.status(), "");

  // The same checkout, moved on.
  EXPECT_SUCCESS(project.command({"compare", "HEAD", "HEAD"}));
  EXPECT_EQ(readFile(checkoutOf(project, "base") / "table.bin"), "2");
  EXPECT_EQ(readFile(checkoutOf(project, "base") / "data/small"), "2");
}

TEST(OrdinaryCheckouts, ABloblessCloneFetchesTheBase) {
  const QuickProject project(LeanProject::Files{{"Demo/A.lean", "def a := 1"}});
  project.write("Demo/A.lean", "def a := 2");
  project.commit();
  git(project.root(), {"config", "uploadpack.allowFilter", "true"});
  const fs::path clone = project.outside("clone");
  git("/", {"clone", "--filter=blob:none", "file://" + project.root().string(), clone});
  ASSERT_THAT(git(clone, {"rev-list", "--objects", "--missing=print", "HEAD"}), HasSubstr("?"));
  EXPECT_SUCCESS(project.command({"-C", clone, "compare", "HEAD^", "HEAD"}));
}

TEST(OrdinaryCheckouts, TheBuildMayBeOnAnotherDiskAndThePathMayHoldAColon) {
  const QuickProject project(
      {{"lakefile.toml", std::string(kLakefile) + "[[require]]\nname = 'dep'\npath = 'dep'\n"},
       {"dep/lakefile.toml", "name = 'dep'\n[[lean_lib]]\nname = 'Dep'\n"},
       {"dep/Dep.lean", "def dep := 1"},
       {"Demo/A.lean", "import Dep"},
       {"Demo/B.lean", "import Demo.A"}},
      "week 12:30");
  const TemporaryDirectory disk("/dev/shm");
  const fs::path build = project.root() / ".lake/build";
  fs::remove_all(build);
  fs::create_directory_symlink(disk.path(), build);
  project.skipToolchainCheck();
  project.write("Demo/B.lean", "import Demo.A\ndef b := dep");
  const std::string cache = project.outside("cache.tar");
  EXPECT_THAT(rebuiltIn(project.measure({"--base", "HEAD", "--save-cache", cache})),
              ElementsAre("Demo.B"));
  EXPECT_SUCCESS(project.command({"trace", "Demo/B.lean"}));

  fs::remove_all(disk.path() / "lib");
  const benchwarmer::Run restored = project.measure({"--restore-cache", cache});
  EXPECT_EQ(restored.modules.size(), 2);
  EXPECT_THAT(rebuiltIn(restored), IsEmpty());
  EXPECT_TRUE(fs::is_symlink(build));
}

}  // namespace
}  // namespace benchwarmer::testing
