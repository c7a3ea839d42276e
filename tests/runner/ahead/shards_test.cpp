#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "storage/archive/parts.hpp"
#include "tests/runner/measure/lean_project.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kLow = R"(structure Point where
  x : Nat
macro "answer" : term => `(41)
theorem spare (n : Nat) : n + 0 = n := rfl
def double (n : Nat) := n + n
)";

LeanProject::Files chainOfModules() {
  return {{"Demo/Low.lean", std::string(kLow)},
          {"Demo/Extra.lean", "def extra := 1\n"},
          {"Demo/Middle.lean", R"(import Demo.Low
def Point.shifted (p : Point) : Point := { p with x := p.x + 1 }
def value := answer
theorem twice (n : Nat) : double n = n + n := by first | (simp; done) | rfl
)"},
          {"Demo/Side.lean", "import Demo.Low\nexample (n : Nat) : n + 0 = n := spare n\n"},
          {"Demo/Top.lean", "import Demo.Middle\nexample : value = 41 := rfl\n"}};
}

class Shards : public ::testing::Test {
 protected:
  Shards() : project(chainOfModules()) { project.skipToolchainCheck(); }

  std::string partFile(int number) const { return project.outside(fmt::format("{}.gz", number)); }

  void runShards(const std::vector<std::string>& options = {}) const {
    for (const int number : {1, 2}) {
      std::vector<std::string> words{"run", "--shard", fmt::format("{}/2", number), "--output",
                                     partFile(number)};
      words.insert(words.end(), options.begin(), options.end());
      const ProcessResult result = project.command(words);
      EXPECT_EQ(result.exitCode, 0) << result.err;
    }
  }

  ProcessResult merge() const {
    return project.command({"merge", partFile(1), partFile(2), "--output", mergedFile()});
  }

  fs::path mergedFile() const { return project.outside("merged.gz"); }

  // Returns what `merge` said. The ordinary run that follows is the next edit's earlier build.
  std::string expectSameAsOrdinaryRun(int exitCode = 0) const {
    runShards();
    const ProcessResult merged = merge();
    EXPECT_EQ(merged.exitCode, exitCode) << merged.err;
    const auto shared = readArtifact(mergedFile()).run;
    const auto ordinary = project.measure({}, exitCode);
    EXPECT_EQ(shared.failure, ordinary.failure);
    if (exitCode != 0) return merged.err;
    EXPECT_EQ(rebuiltIn(shared), rebuiltIn(ordinary));
    EXPECT_EQ(shared.modules.size(), ordinary.modules.size());
    for (const Module& module : ordinary.modules) {
      const Module* twin = findModule(shared, module.name);
      if (twin == nullptr) continue;
      EXPECT_NEAR(*twin->heartbeats, *module.heartbeats, 0.5) << module.name;
      EXPECT_EQ(twin->path, module.path);
      EXPECT_EQ(twin->oleanBytes, module.oleanBytes) << module.name;
    }
    return merged.err;
  }

  void edit(const std::string& path, std::string_view from, std::string_view to) const {
    project.write(path, replaceAll(readFile(project.root() / path), from, to));
  }

  LeanProject project;
};

constexpr const char* kMeasuredAgain = "what read them is measured again";

TEST_F(Shards, AreExactAtOnceAfterANewLemmaOrImportAndLeaveTheBuildAlone) {
  project.measure();
  project.write("Demo/Low.lean",
                fmt::format("import Demo.Extra\n{}theorem fresh : 1 = 1 := rfl\n", kLow));
  project.write("Demo/New.lean", "import Demo.Top\ndef new := value + extra\n");
  EXPECT_THAT(expectSameAsOrdinaryRun(), ::testing::Not(HasSubstr(kMeasuredAgain)));

  const ProcessResult alone =
      project.command({"merge", partFile(2), "--output", project.outside("no")});
  EXPECT_EQ(alone.exitCode, 1);
  EXPECT_THAT(alone.err, HasSubstr("`--shard 1/2`"));
  EXPECT_FALSE(fs::exists(project.outside("no")));
  EXPECT_THAT(project.command({"report", partFile(1)}).err, HasSubstr("benchwarmer merge"));
}

TEST_F(Shards, MeasureAgainWhatReadAChangedStructureOrANewSimpProof) {
  project.measure();
  edit("Demo/Low.lean", "  x : Nat\n", "  x : Nat\n  y : Nat\n");
  EXPECT_THAT(expectSameAsOrdinaryRun(), HasSubstr(kMeasuredAgain));
  edit("Demo/Low.lean", "n + n\n",
       "n + n\n@[simp] theorem double_eq : double n = n + n := (rfl)\n");
  EXPECT_THAT(expectSameAsOrdinaryRun(), HasSubstr(kMeasuredAgain));
}

TEST_F(Shards, ReportNoFailureThatOnlyStaleProductsCaused) {
  project.measure();
  // Against the old Demo.Middle, the edited Demo.Top fails.
  edit("Demo/Low.lean", "41", "42");
  edit("Demo/Top.lean", "41", "42");
  EXPECT_THAT(expectSameAsOrdinaryRun(), HasSubstr(kMeasuredAgain));
  EXPECT_THAT(readPart(partFile(1)).run.failure, HasSubstr("Demo.Top"));

  edit("Demo/Low.lean", "theorem spare", "theorem renamed");
  expectSameAsOrdinaryRun(1);
  EXPECT_EQ(readArtifact(mergedFile()).run.failure, "Demo.Side failed to build.");
}

TEST_F(Shards, ShareAFullRunOfAPlainBuild) {
  project.buildPlainly();
  runShards({"--full"});
  EXPECT_TRUE(project.isUpToDate());
  EXPECT_THAT(merge().err, ::testing::Not(HasSubstr(kMeasuredAgain)));
  EXPECT_EQ(rebuiltIn(readArtifact(mergedFile()).run).size(), 5);
  EXPECT_EQ(readPart(partFile(1)).run.modules.size() + readPart(partFile(2)).run.modules.size(), 5);
}

TEST_F(Shards, TimeTheCompilingOfCodeThatChangedDownstream) {
  project.write("benchwarmer.toml", "targets = ['+Demo.Middle:o']\n");
  project.measure();
  edit("Demo/Low.lean", "41", "42");
  runShards();
  EXPECT_THAT(merge().err, HasSubstr(kMeasuredAgain));
  EXPECT_THAT(rebuiltIn(readArtifact(mergedFile()).run), ::testing::Contains("Demo.Middle:c.o"));
}

TEST_F(Shards, AFirstLookSaysThatItIsProvisional) {
  project.measure();
  edit("Demo/Low.lean", "n + n\n", "n + n + 0\n");
  const ProcessResult result =
      project.command({"run", "--base", "HEAD", "--first-look", "--output", mergedFile()});
  EXPECT_THAT(result.out, HasSubstr("provisional")) << result.err;
  EXPECT_THAT(readFirstLook(mergedFile()).downstream,
              ElementsAre(Downstream{"Demo.Middle", true}, Downstream{"Demo.Side"},
                          Downstream{"Demo.Top"}));
  EXPECT_THROW(readArtifact(mergedFile()), InputError);
}

TEST_F(Shards, AComparisonSparesWhatTheChangeDoesNotReach) {
  project.buildPlainly();
  edit("Demo/Middle.lean", "def value", "def other := 2\ndef value");
  const ProcessResult result = project.command({"run", "--base", "HEAD"});
  EXPECT_EQ(result.exitCode, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("2 of 5 modules measured"));
  const fs::path artifact = project.root() / ".lake/benchwarmer/latest.tar.gz";
  for (const auto& run : {readArtifact(artifact).run, readOwnBase(artifact).value()}) {
    EXPECT_THAT(rebuiltIn(run), ElementsAre("Demo.Middle", "Demo.Top"));
    EXPECT_EQ(run.modulesLeftOut, 3);
  }
  EXPECT_TRUE(project.isUpToDate());
  EXPECT_THAT(project.command({"list", "--json"}).out, ::testing::Not(HasSubstr("project")));
  EXPECT_EQ(project.measure({"--base", "HEAD"}).modules.size(), 5);
}

}  // namespace
}  // namespace benchwarmer::testing
