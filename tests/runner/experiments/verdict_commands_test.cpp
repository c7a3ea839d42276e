#include "analysis/support/json.hpp"
#include "storage/local_history/history.hpp"
#include "tests/runner/measure/lean_project.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kQuickProof = "theorem comm : ∀ a b : Fin 20, a + b = b + a := by omega\n";
constexpr const char* kDearProof = "theorem comm : ∀ a b : Fin 20, a + b = b + a := by decide\n";
constexpr const char* kDearNewProof = "theorem more : ∀ a b : Fin 20, a * b = b * a := by decide\n";

// Only Demo.A builds, so each command must be given its target.
struct VerdictCommands : ::testing::Test {
  json::Document jsonOf(std::vector<std::string> words, int exitCode = 0) const {
    words.emplace_back("--json");
    const ProcessResult result = project.command(std::move(words));
    EXPECT_EQ(result.exitCode, exitCode) << result.err;
    return json::Document(result.out);
  }

  LeanProject project{{{"Demo/A.lean", kQuickProof},
                       {"Demo/Broken.lean", "nonsense\n"},
                       {"benchwarmer.toml", "confirm-seconds = 0\n"}}};
};

TEST_F(VerdictCommands, FilesIsAViewOverRuns) {
  const std::vector<std::string> gate{"files", "Demo.A", "--repeat=1", "--fail-if-regression=10"};
  EXPECT_THAT(project.command(gate).err, HasSubstr("no baseline"));
  const json::Document saved = jsonOf({"files", "Demo.A", "--repeat", "2", "--save-baseline"});
  EXPECT_EQ(saved["measurements"].items().at(0)["summaries"]["heartbeats"]["count"].integer(), 2);
  EXPECT_THAT(jsonOf({"report", "1"})["modules"].dump(), HasSubstr("comm"));

  project.write("Demo/A.lean", std::string(kQuickProof) + kDearNewProof);
  EXPECT_EQ(jsonOf(gate)["comparison"]["added"].items().size(), 1) << "new code passes";
  jsonOf({"compare", "1", "2", "--fail-if-regression", "10"});
  jsonOf({"compare", "files", "--baseline", "--fail-if-total", "10"}, 3);

  project.write("Demo/A.lean", kDearProof);
  const ProcessResult slower = project.command(gate);
  EXPECT_EQ(slower.exitCode, 3) << slower.err;
  EXPECT_THAT(slower.out, HasSubstr("decide"));
  EXPECT_THAT(slower.err, HasSubstr("benchwarmer trace Demo/A.lean --declaration comm"));
}

TEST_F(VerdictCommands, AFilesRunOfTheFirstMethodIsShownButIsNoBaseline) {
  HistoryRun old{.suite = "files",
                 .kind = SuiteKind::files,
                 .measurements = {{.configuration = {{kModuleKey, "Demo.A"}},
                                   .series = {{kWallTime, "s", {1, 2, 9}}}}}};
  {
    History history(project.root() / ".git/benchwarmer/history.db");
    history.add(old);
    history.pin({old.id}, "");
  }
  EXPECT_EQ(jsonOf({"report", "1"})["totals"]["build_seconds"].number(), 2);
  EXPECT_THAT(project.command({"files", "--baseline"}).err, HasSubstr("save a new one"));
}

TEST_F(VerdictCommands, ANewMethodIsMarkedAndIsNoStep) {
  for (int number = 0; number < 12; ++number) {
    HistoryRun run{.suite = "project",
                   .kind = SuiteKind::project,
                   .measurements = {{.series = {{kHeartbeats, "", {number < 6 ? 100.0 : 200.0}}}}},
                   .method = number < 6 ? 1 : kMethod};
    History(project.root() / ".git/benchwarmer/history.db").add(run);
  }
  const json::Document trend = jsonOf({"trend", "project"});
  const json::View line = trend["trends"].items().at(0);
  EXPECT_EQ(line["change_points"].dump(), "[]");
  EXPECT_FALSE(line["points"].items().at(6)["window_change"]);
  EXPECT_EQ(line["points"].items().at(7)["window_change"].number(), 0);
  EXPECT_THAT(project.command({"trend", "project"}).out, HasSubstr("new method"));
  EXPECT_THAT(project.command({"compare", "6", "7", "--metric", "heartbeats"}).err,
              HasSubstr("different methods"));
}

TEST_F(VerdictCommands, RunAndCompareTakeTargetsABudgetAndMarkdown) {
  project.write("Demo/A.lean", std::string(kQuickProof) + kDearNewProof);
  const std::string summary = project.outside("summary.md");
  const ProcessResult over = project.command({"run", "Demo.A", "--base", "main", "--markdown",
                                              "--fail-if-total", "5%", "--summary", summary});
  EXPECT_EQ(over.exitCode, 3) << over.err;
  EXPECT_THAT(over.out, ::testing::StartsWith("### "));
  EXPECT_THAT(readFile(summary), HasSubstr("budget of 5% **failed**"));

  const std::vector<std::string> compare{"compare", "main", "HEAD", "Demo.A"};
  EXPECT_THAT(jsonOf(compare)["caveats"].dump(), HasSubstr("Uncommitted edits are ignored"));
  project.commit();
  const json::Document committed =
      jsonOf({"compare", "--target", "Demo.A", "HEAD^", "HEAD", "--fail-if-regression", "5%"});
  EXPECT_THAT(committed["caveats"].dump(), Not(HasSubstr("Uncommitted")));
  EXPECT_EQ(committed["added"].items().size(), 1);
  EXPECT_EQ(project.command({"compare", "1", "1", "Demo.A"}).exitCode, 2);
}

}  // namespace
}  // namespace benchwarmer::testing
