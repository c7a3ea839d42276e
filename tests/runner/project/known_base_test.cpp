#include <fmt/format.h>

#include "storage/archive/parts.hpp"
#include "tests/runner/project/helpers.hpp"

// What a comparison can spare: asking Lake about the base, and building what no change reaches.
namespace benchwarmer::testing {
namespace {

bool lakeHasLoaded(const LeanProject& project) {
  return fs::exists(checkoutOf(project, "base") / ".lake/benchwarmer.paths");
}

TEST(AKnownBase, IsReadFromItsRecordsUntilADependencyOutsideTheCommitChanges) {
  const QuickProject project(LeanProject::Files{
      {"lakefile.toml", fmt::format("{}[[require]]\nname = 'near'\npath = '../near'\n", kLakefile)},
      {"benchwarmer.toml", "confirm-seconds = 0\n"},
      {".gitignore", "lake-manifest.json\n"},
      {"Demo/A.lean",
       "import Near\nexample : ∀ a b : Fin size, a.val * b = b * a.val := by decide\n"},
      {"Demo/B.lean", "def b := 1\n"}});
  writeFile(project.outside("near/lakefile.toml"), "name = 'near'\n[[lean_lib]]\nname = 'Near'\n");
  writeFile(project.outside("near/Near.lean"), "abbrev size := 2\n");
  outputOf({{"lake", "update", "--keep-toolchain"}, project.root()});
  project.measure();
  project.write("Demo/B.lean", "def b := 2\n");
  const auto verdict = [&] {
    const ProcessResult result = project.command({"run", "--base", "HEAD", "--json"});
    return json::Document(result.out)["verdict"].string();
  };
  EXPECT_EQ(verdict(), "unchanged");
  EXPECT_FALSE(lakeHasLoaded(project));

  // Both sides get dearer, so it is no regression.
  writeFile(project.outside("near/Near.lean"), "abbrev size := 16\n");
  EXPECT_EQ(verdict(), "unchanged");
  EXPECT_TRUE(lakeHasLoaded(project));
}

TEST(MathlibItself, TakesItsOwnCacheInPlaceOfAFullBuild) {
  const QuickProject project(LeanProject::Files{
      {"lakefile.toml",
       "name = 'mathlib'\ndefaultTargets = ['Demo']\n[[lean_lib]]\nname = 'Demo'\n"
       "globs = ['Demo.+']\n[[lean_exe]]\nname = 'cache'\nroot = 'Cache'\n"},
      {"Cache.lean",
       "def main : IO UInt32 := do\n"
       "  let some kept ← IO.getEnv \"KEPT\" | return 1\n"
       "  (← IO.Process.spawn {cmd := \"cp\", args := #[\"-r\", kept ++ \"/.\", "
       "\".lake/build\"]}).wait"},
      {"Demo/Root.lean", "def root := 1\n"},
      {"Demo/Leaf.lean", "import Demo.Root\ndef leaf := root\n"}});
  project.buildPlainly();
  project.commit();
  const fs::path build = project.root() / ".lake/build";
  fs::create_directory(project.outside("kept"));
  for (const char* part : {"lib", "ir"}) fs::rename(build / part, project.outside("kept") / part);
  project.write("Demo/Leaf.lean", "import Demo.Root\ndef leaf := root + 1\n");

  Command run{
      {builtProgram("benchwarmer"), "run", "--base", "HEAD", "--reach", "--output", "../run.gz"},
      project.root(),
      {{"KEPT", project.outside("kept")}}};
  EXPECT_SUCCESS(runProcess(run));
  for (const auto& side : {readArtifact(project.outside("run.gz")).run,
                           readOwnBase(project.outside("run.gz")).value()}) {
    EXPECT_THAT(rebuiltIn(side), ElementsAre("Demo.Leaf"));
    EXPECT_EQ(side.modulesLeftOut, 1);
  }
}

}  // namespace
}  // namespace benchwarmer::testing
