#include "runner/cli/project_history.hpp"

#include <fmt/format.h>

#include "tests/runner/project/helpers.hpp"

namespace benchwarmer::testing {
namespace {

struct StoredRuns : ::testing::Test {
  static benchwarmer::Run runOf(ModuleStatus status, double lastHeartbeats = 1) {
    benchwarmer::Run run;
    for (int i = 1000; i < 1500; ++i) {
      Module& module = run.modules.emplace_back();
      module.name = fmt::format("M{}", i);
      module.status = status;
      module.heartbeats = 1e6 / i;
    }
    run.modules.back().heartbeats = lastHeartbeats;
    return run;
  }

  int64_t add(const benchwarmer::Run& run) {
    HistoryRun entry{.suite = "project",
                     .kind = SuiteKind::project,
                     .measurements = {{.series = {{"heartbeats", "", {1}}}}}};
    addWithRun(history, entry, run);
    return entry.id;
  }

  size_t bytesOf(int64_t id) { return history.artifactOf(id).value().archive.size(); }

  const TemporaryDirectory folder;
  History history{folder.path() / "history.db"};
};

TEST_F(StoredRuns, OneThatBuiltNothingTakesLittleRoomAndComesBackWhole) {
  const int64_t whole = add(runOf(ModuleStatus::measured));
  const int64_t other = add(runOf(ModuleStatus::carried, 2));
  const int64_t idle = add(runOf(ModuleStatus::carried));
  EXPECT_LT(bytesOf(idle), bytesOf(whole) / 5);
  EXPECT_EQ(runStoredWith(history, whole), runOf(ModuleStatus::measured));
  EXPECT_EQ(runStoredWith(history, other), runOf(ModuleStatus::carried, 2));
  EXPECT_EQ(runStoredWith(history, idle), runOf(ModuleStatus::carried));
}

TEST_F(StoredRuns, CleaningSparesThePinnedTheLatestAndWhatTheyShare) {
  history.pin({add(runOf(ModuleStatus::measured, 2))}, "");
  add(runOf(ModuleStatus::measured, 3));
  add(runOf(ModuleStatus::carried, 3));
  add(runOf(ModuleStatus::measured));
  add(runOf(ModuleStatus::carried));
  EXPECT_EQ(history.dropArtifacts(1), 2);
  EXPECT_EQ(runStoredWith(history, 1), runOf(ModuleStatus::measured, 2));
  EXPECT_FALSE(runStoredWith(history, 2));
  EXPECT_TRUE(history.find({2}));
  EXPECT_EQ(runStoredWith(history, 5), runOf(ModuleStatus::carried));
}

TEST(AHistoryOfTheFirstRelease, OpensWholeAndTakesNewRuns) {
  const TemporaryDirectory folder;
  fs::copy_file(SOURCE_DIR "/tests/storage/local_history/written-by-0.1.0.db",
                folder.path() / "h.db");
  History history(folder.path() / "h.db");
  std::vector<std::string> suites;
  for (const HistoryRun& run : history.latestRuns({}, 10)) {
    suites.push_back(fmt::format("{} {} {}", run.suite, run.measurements.size(), run.method));
  }
  EXPECT_THAT(suites, ElementsAre("quick 1 1", "files 2 1", "project 2 1", "project 2 1"));
  EXPECT_EQ(history.pins({}).at(0).note, "before the rewrite");
  EXPECT_EQ(history.baseline(history.findSuite("files").value()).size(), 2);
  const benchwarmer::Run idle = runStoredWith(history, 2).value();
  EXPECT_EQ(idle.modules.at(0).declarations[0].name, "sums");
  EXPECT_EQ(idle.benchmarks.at(0).name, "job");

  HistoryRun entry = history.find({2}).value();
  addWithRun(history, entry, StoredRuns::runOf(ModuleStatus::measured));
  const auto trend = history.trend(history.findSuite("project").value(), {}, "heartbeats", 10);
  ASSERT_EQ(trend.size(), 3);
  EXPECT_GT(trend[1].median, 0);
  EXPECT_EQ(trend[1].method, 1);
  EXPECT_EQ(trend[2].method, kMethod);
}

TEST(ADamagedHistory, IsNamedWithItsRemedyAndCostsNoReport) {
  const QuickProject project(LeanProject::Files{{"Demo/A.lean", "def a := 1"}});
  const fs::path file = project.root() / ".git/benchwarmer/history.db";
  project.measure();
  const std::string sound = readFile(file);
  const std::string zeroedPages = sound.substr(0, 4096) + std::string(sound.size() - 4096, '\0');
  for (const std::string& damaged : {std::string(5000, 'x'), zeroedPages}) {
    writeFile(file, damaged);
    const ProcessResult run = project.command({"run"});
    EXPECT_EQ(run.exitCode, 0);
    EXPECT_THAT(run.out, HasSubstr("Heartbeats"));
    for (const ProcessResult& result : {run, project.command({"list"})}) {
      EXPECT_THAT(result.err, HasSubstr("history.db"));
      EXPECT_THAT(result.err, HasSubstr("Move that file away"));
    }
    EXPECT_EQ(readFile(file), damaged);
  }
  fs::remove(file);
  EXPECT_THAT(project.command({"run"}).err, HasSubstr("Stored as run 1"));
}

}  // namespace
}  // namespace benchwarmer::testing
