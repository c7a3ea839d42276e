#include "tests/runner/measure/lean_project.hpp"

namespace benchwarmer::testing {
namespace {

constexpr const char* kSize = "def size := 5\n";
constexpr const char* kLargerSize = "def size := 9\n";

// The cost of B's proof follows a definition in A, so a wrongly carried value would show.
class Carrying : public ::testing::Test {
 protected:
  void SetUp() override {
    project.skipToolchainCheck();
    project.measure();
  }

  void expectRightAndRebuilt(const std::vector<std::string>& rebuilt) const {
    const benchwarmer::Run carried = project.measure();
    EXPECT_EQ(rebuiltIn(carried), rebuilt);
    const benchwarmer::Run full = project.measure({"--full"});
    ASSERT_EQ(rebuiltIn(full).size(), carried.modules.size());
    for (const Module& expected : full.modules) {
      const Module& actual = *findModule(carried, expected.name);
      EXPECT_NEAR(*actual.heartbeats, *expected.heartbeats, 0.5) << expected.name;
      EXPECT_EQ(actual.sourceHash, expected.sourceHash);
      ASSERT_EQ(actual.declarations.size(), expected.declarations.size());
      EXPECT_EQ(actual.declarations[0].maxHeartbeats, expected.declarations[0].maxHeartbeats);
    }
  }

  const LeanProject project{
      {{"Demo/A.lean", kSize},
       {"Demo/B.lean",
        "import Demo.A\ntheorem b : ∀ x y : Fin size, x.val + y = y + x := by decide"},
       {"Demo/C.lean", "def c := 1"}}};
};

TEST_F(Carrying, EditsAndReverts) {
  EXPECT_TRUE(rebuiltIn(project.measure()).empty());
  project.write("Demo/A.lean", kLargerSize);
  expectRightAndRebuilt({"Demo.A", "Demo.B"});
  project.write("Demo/A.lean", kSize);
  expectRightAndRebuilt({"Demo.A", "Demo.B"});
}

TEST_F(Carrying, RenamesAndDeletions) {
  fs::rename(project.root() / "Demo/C.lean", project.root() / "Demo/D.lean");
  fs::remove(project.root() / "Demo/B.lean");
  expectRightAndRebuilt({"Demo.D"});
}

TEST_F(Carrying, APlainBuildInBetween) {
  project.write("Demo/A.lean", kLargerSize);
  project.buildPlainly();
  expectRightAndRebuilt({"Demo.A", "Demo.B"});
}

TEST_F(Carrying, ChangedOptionsEvenThoseThatLakeDoesNotHash) {
  for (const char* option :
       {"leanOptions = {maxHeartbeats = 7000}", "weakLeanArgs = ['-DmaxHeartbeats=8000']"}) {
    project.write("lakefile.toml", std::string(kLakefile) + option);
    expectRightAndRebuilt({"Demo.A", "Demo.B", "Demo.C"});
  }
}

TEST_F(Carrying, ADependencyBump) {
  project.write("lakefile.toml",
                std::string(kLakefile) + "[[require]]\nname = 'dep'\npath = 'dep'\n");
  project.write("dep/lakefile.toml", "name = 'dep'\n[[lean_lib]]\nname = 'Dep'\n");
  project.write("dep/Dep.lean", kSize);
  project.write("Demo/A.lean", "import Dep\ndef a := 1");
  project.measure();
  project.write("dep/Dep.lean", kLargerSize);
  expectRightAndRebuilt({"Demo.A", "Demo.B"});
}

TEST_F(Carrying, ARunThatIsKilledMidway) {
  project.write("Demo/A.lean", kLargerSize);
  project.write(
      "Demo/Killer.lean",
      "import Demo.A\n#eval IO.Process.run {cmd := \"sh\", args := #[\"-c\", \"kill -KILL 0\"]}");
  const ProcessResult killed =
      runProcess({.arguments = {"setsid", "--wait", builtProgram("benchwarmer"), "run"},
                  .directory = project.root()});
  ASSERT_GT(killed.exitCode, 3) << killed.err;
  fs::remove(project.root() / "Demo/Killer.lean");
  const benchwarmer::Run resumed = project.measure();
  EXPECT_EQ(findModule(resumed, "Demo.A")->status, ModuleStatus::carried);
  EXPECT_NEAR(*findModule(resumed, "Demo.B")->heartbeats,
              *findModule(project.measure({"--full"}), "Demo.B")->heartbeats, 0.5);
}

TEST_F(Carrying, ADamagedRecord) {
  writeFile(project.root() / ".lake/build/lib/lean/Demo/C.bench", "{\"schema\":");
  expectRightAndRebuilt({"Demo.C"});
}

TEST_F(Carrying, TheCacheTravelsAndIsUsedOnlyWithItsDigest) {
  const std::string cache = project.outside("cache.tar");
  const std::string digest = project.measure({"--save-cache", cache}).cacheDigest;
  fs::remove_all(project.root() / ".lake");
  EXPECT_TRUE(
      rebuiltIn(project.measure({"--restore-cache", cache, "--cache-digest", "00," + digest}))
          .empty());
  fs::remove_all(project.root() / ".lake");
  EXPECT_EQ(rebuiltIn(project.measure({"--restore-cache", cache, "--cache-digest", "00"})).size(),
            3);
}

}  // namespace
}  // namespace benchwarmer::testing
