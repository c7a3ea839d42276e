#include <csignal>

#include "runner/project/project.hpp"
#include "tests/runner/project/helpers.hpp"

namespace benchwarmer::testing {
namespace {

// The script ../hook finds the process id of `benchwarmer run` in $COMMAND.
ProcessResult runWithHook(const LeanProject& project, const std::string& hook) {
  writeFile(project.outside("hook"), hook);
  ProcessResult result = runProcess(
      {{"sh", "-c", "COMMAND=$$ exec \"$0\" run", builtProgram("benchwarmer")}, project.root()});
  fs::remove(project.outside("hook"));
  return result;
}

// A plain build of A, B and C, which import each other in that order. Compiling B runs ../hook.
class TheUsersBuild : public ::testing::Test {
 protected:
  void SetUp() override {
    project.buildPlainly();
    before = products();
  }

  // A file that was written again has a later time, even with the same bytes.
  std::map<std::string, int64_t> products() const {
    std::map<std::string, int64_t> times;
    for (const fs::path& file : filesBelow(project.root() / ".lake/build", ".olean")) {
      times[file.filename()] = fs::last_write_time(file).time_since_epoch().count();
    }
    return times;
  }

  void expectAsItWas() const {
    EXPECT_EQ(products(), before);
    EXPECT_THAT(filesBelow(project.root() / ".lake/build", ".aside"), IsEmpty());
    EXPECT_TRUE(project.isUpToDate());
  }

  const QuickProject project{
      {{"Demo/A.lean", "def a := 1"},
       {"Demo/B.lean",
        "import Demo.A\n#eval discard (IO.Process.output {cmd := \"sh\", args := #[\"../hook\"]})"},
       {"Demo/C.lean", "import Demo.B"}}};
  std::map<std::string, int64_t> before;
};

TEST_F(TheUsersBuild, AFirstRunSaysWhatItRebuildsAndKeepsEveryFile) {
  const ProcessResult result = project.command({"run", "Demo.B"});
  EXPECT_THAT(result.err, HasSubstr("2 modules must be built again"));
  const benchwarmer::Run run = latestRunOf(project);
  EXPECT_THAT(rebuiltIn(run), ElementsAre("Demo.A", "Demo.B"));
  EXPECT_THAT(run.unbuiltSources, ElementsAre(::testing::Key("Demo/C.lean")));
  expectAsItWas();
  EXPECT_THAT(rebuiltIn(project.measure()), ElementsAre("Demo.C"));
}

TEST_F(TheUsersBuild, AnInterruptedRunLeavesItAsItWasAndIsResumed) {
  EXPECT_EQ(runWithHook(project, "kill -TERM $COMMAND; sleep 600").exitCode, 128 + SIGTERM);
  expectAsItWas();
  EXPECT_THAT(rebuiltIn(project.measure()), ElementsAre("Demo.B", "Demo.C"));
}

TEST_F(TheUsersBuild, WhatAKilledRunHadSetAsideIsPutBackByTheNextCommand) {
  EXPECT_EQ(runWithHook(project, "kill -KILL $COMMAND 0").exitCode, 128 + SIGKILL);
  EXPECT_THAT(rebuiltIn(project.measure({"Demo.A"})), IsEmpty());
  expectAsItWas();
}

TEST_F(TheUsersBuild, AnEditBetweenTheTwoBuildsNeverGetsTheOldFiles) {
  // D is new, so the first build compiles it, while A and B wait for the second.
  project.write("Demo/D.lean",
                "import Demo.A\n#eval IO.FS.writeFile \"Demo/A.lean\" \"def b := 2\"");
  project.command({"run", "Demo.B", "Demo.D"});
  project.write("Demo/D.lean", "import Demo.A\ndef d := b");
  EXPECT_NO_THROW(project.buildPlainly());
}

TEST_F(TheUsersBuild, AMistypedTargetIsQuotedAndStoresNoRun) {
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"run", "--full", "Deom"}, {"run", "Demo.Typo"}, {"profile", "--cold", "Demo.Typo"}}) {
    const ProcessResult result = project.command(words);
    EXPECT_EQ(result.exitCode, 1);
    EXPECT_THAT(result.err, HasSubstr('"' + words.back() + '"'));
  }
  EXPECT_FALSE(fs::exists(project.root() / ".git/benchwarmer/history.db"));
  expectAsItWas();
}

TEST_F(TheUsersBuild, AColdProfileRebuildsItsTargetAndLosesNothingElse) {
  EXPECT_EQ(project.command({"profile", "--cold", "--", "./missing"}).exitCode, 127);
  expectAsItWas();
  EXPECT_SUCCESS(
      project.command({"profile", "--cold", "Demo.A", "--warmup", "0", "--repeat", "1"}));
  EXPECT_NE(products().at("A.olean"), before.at("A.olean"));
  before["A.olean"] = products().at("A.olean");
  expectAsItWas();
}

TEST_F(TheUsersBuild, MeasuringABaseNeitherReplacesItNorMeasuresTwice) {
  project.write("Demo/C.lean", "import Demo.B\ndef c := 1");
  project.buildPlainly();
  before = products();
  EXPECT_THAT(rebuiltIn(project.measure({"--base", "HEAD"})), ElementsAre("Demo.C"));
  expectAsItWas();

  EXPECT_THAT(project.command({"clean"}).out, HasSubstr("Removed"));
  EXPECT_EQ(bytesBelow(project.root() / ".lake/benchwarmer"), 0);
  EXPECT_THAT(rebuiltIn(project.measure()), IsEmpty());
}

TEST(TheUsersExecutable, IsMeasuredWhereverItsRootLiesAndOutlastsAnInterruptedRun) {
  const QuickProject project(LeanProject::Files{
      {"lakefile.toml",
       "name = 'demo'\ndefaultTargets = ['tool']\n[[lean_exe]]\nname = 'tool'\nroot = "
       "'Main'\nsrcDir = 'tools'"},
      {"tools/Main.lean",
       "#eval discard (IO.Process.output {cmd := \"sh\", args := #[\"../hook\"]})\n"
       "def main : IO Unit := pure ()"}});
  project.buildPlainly();
  EXPECT_EQ(runWithHook(project, "kill -TERM $COMMAND; sleep 600").exitCode, 128 + SIGTERM);
  EXPECT_TRUE(project.isUpToDate());
  EXPECT_THAT(rebuiltIn(project.measure()),
              ElementsAre("Main", HasSubstr("c.o"), HasSubstr("exe")));
}

void expectEveryModuleInEveryRun(const LeanProject& project) {
  project.buildPlainly();
  EXPECT_THAT(rebuiltIn(project.measure()), ElementsAre("Demo.A", "Demo.B"));
  EXPECT_THAT(rebuiltIn(project.measure({"--full"})), ElementsAre("Demo.A", "Demo.B"));
  for (const char* source : {"def a := 2", "def a := 1"}) {
    project.write("Demo/A.lean", source);
    const Run run = project.measure();
    EXPECT_THAT(rebuiltIn(run), ElementsAre("Demo.A"));
    EXPECT_EQ(run.modules.size(), 2);
  }
}

TEST(LakesArtifactCache, EnabledByTheLakefileHidesNoModule) {
  QuickProject project({{"lakefile.toml", "enableArtifactCache = true\n" + std::string(kLakefile)},
                        {"Demo/A.lean", "def a := 1"},
                        {"Demo/B.lean", "def b := 1"}});
  project.environment["LAKE_CACHE_DIR"] = project.outside("cache");
  expectEveryModuleInEveryRun(project);
}

TEST(LakesArtifactCache, EnabledByTheEnvironmentHidesNoModuleAndStillServesDependencies) {
  QuickProject project(
      {{"lakefile.toml", std::string(kLakefile) + "[[require]]\nname = 'dep'\npath = 'dep'\n"},
       {"dep/lakefile.toml", "name = 'dep'\n[[lean_lib]]\nname = 'Dep'\n"},
       {"dep/Dep.lean", "#eval IO.FS.withFile \"../builds\" .append (·.putStr \"x\")"},
       {"Demo/A.lean", "def a := 1"},
       {"Demo/B.lean", "import Dep"}});
  project.environment = {{"LAKE_CACHE_DIR", project.outside("cache")},
                         {"LAKE_ARTIFACT_CACHE", "true"}};
  expectEveryModuleInEveryRun(project);
  fs::remove_all(project.root() / ".lake/build/lib");
  fs::remove_all(project.root() / "dep/.lake");
  EXPECT_THAT(rebuiltIn(project.measure()), ElementsAre("Demo.A", "Demo.B"));
  EXPECT_EQ(readFile(project.outside("builds")), "x");
}

TEST(AModuleWithNoRecord, FailsTheRun) {
  const QuickProject project(LeanProject::Files{{"lakefile.lean", R"(import Lake
open Lake DSL
package demo
lean_lib Demo
@[default_target] target tidied pkg : Unit := do
  (← Demo.fetch).mapM fun _ => removeFileIfExists (pkg.leanLibDir / "Demo.bench-draft")
)"},
                                                {"Demo.lean", "def a := 1"}});
  EXPECT_THAT(project.measure({}, 1).failure, HasSubstr("no measurements of Demo"));
}

}  // namespace
}  // namespace benchwarmer::testing
