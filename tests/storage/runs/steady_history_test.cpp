#include <random>

#include "runner/system/process.hpp"
#include "tests/storage/runs/store_fixture.hpp"
#include "tests/support/history_samples.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Pointwise;

struct SteadyHistory : RunStoreTest {
  StoredRun upload(const benchwarmer::Run& run, const Evidence& evidence = {},
                   const std::string& pushedOnto = "", bool trusted = true) {
    const TemporaryDirectory spool(spoolDirectory(data));
    writeFile(spool.path() / "upload", archiveOf(run, evidence));
    return store->add({plain, {run.commit, pushedOnto}, trusted, spool.path() / "upload"}).second;
  }

  std::vector<double> steady(Metric metric) {
    std::vector<double> values;
    for (const HistoryPoint& point : store->history(named())) {
      values.push_back(point.steady[metric].value_or(-1));
    }
    return values;
  }

  std::vector<double> costs(Metric metric, std::string_view module, std::string_view name = "") {
    std::vector<double> values;
    for (const CostPoint& point : store->costHistory(named(), module, name)) {
      values.push_back(point.steady[metric].value_or(-1));
    }
    return values;
  }

  static auto are(const std::vector<double>& expected) {
    return Pointwise(DoubleNear(0.01), expected);
  }
};

TEST_F(SteadyHistory, TimesFollowTheCodeWhateverTheMachinesAndTheOrderOfUploads) {
  std::minstd_rand random(1);
  std::vector<std::pair<int, double>> commits;
  std::vector<double> expected;
  for (int commit = 0; commit < 20; ++commit) {
    const double cost =
        commit > 0 && random() % 3 == 0 ? 1000 * static_cast<double>(5 + random() % 30) : 10'000;
    commits.emplace_back(commit, cost);
    expected.push_back(9 + cost / 2000);
  }
  std::ranges::shuffle(commits, random);
  double slowness = 1;
  for (const auto& [commit, cost] : commits) {
    upload(runOfCommit(commit, cost, slowness));
    slowness = 1 + static_cast<double>(random() % 200) / 100;
    if (random() % 2 == 0) store->compareNewCommits();
  }
  expectNowAndAfterRebuild([&] {
    EXPECT_THAT(steady(Metric::wallSeconds), are(expected));
    EXPECT_THAT(steady(Metric::cpuSeconds), are(expected));
    EXPECT_NEAR(steady(Metric::longestPathSeconds).back(), expected.back() - 6, 0.01);
    EXPECT_NEAR(costs(Metric::wallSeconds, "Lib.Slow").back(), expected.back() - 8, 0.01);
    EXPECT_THAT(costs(Metric::wallSeconds, "Lib.B"), Each(2));
  });
}

TEST_F(SteadyHistory, WhatRerunsConfirmedOutlastsALaterRunAndThinning) {
  upload(runOfCommit(1));
  auto waiting = runOfCommit(2);
  *waiting.modules.back().wallSeconds += 7;
  const Rerun rerun{"Lib.Slow", std::vector<Usage>(6, {6, 6, 4e8}),
                    std::vector<Usage>(6, {13, 6, 4e8})};
  upload(waiting, {.base = shaOf(1), .reruns = {rerun}});
  for (const int commit : {2, 3, 4}) {
    auto later = runOfCommit(commit, 10'000, 2);
    *later.modules.back().wallSeconds += 14;
    upload(later);
  }
  EXPECT_THAT(steady(Metric::wallSeconds), are({14, 21, 21, 21}));
  EXPECT_EQ(store->thinTrusted(currentTime() + 1), 4);
  expectNowAndAfterRebuild([&] {
    EXPECT_THAT(steady(Metric::wallSeconds), are({14, 21, 21, 21}));
  });
}

TEST_F(SteadyHistory, NeitherMeasuringAgainNorAskingForAnotherLeanMovesTheLevel) {
  upload(runOfCommit(1));
  auto bumped = runOfCommit(2, 10'000, 2);
  bumped.unmetToolchain = "leanprover/lean4:v4.34.0";
  upload(bumped);
  upload(runOfCommit(1, 10'000, 3));
  EXPECT_THAT(steady(Metric::wallSeconds), are({14, 14}));
  EXPECT_NE(store->history(named()).back().doubt, "");
}

TEST_F(SteadyHistory, ANewModuleOnABusyMachineAddsItsOwnTimeAndItsOwnCpuTime) {
  auto without = runOfCommit(1);
  without.modules.pop_back();
  upload(without);
  auto busy = runOfCommit(2, 10'000, 2);
  for (Module& module : busy.modules) module.cpuSeconds = module.wallSeconds.value_or(0) / 2;
  upload(busy);
  EXPECT_THAT(steady(Metric::wallSeconds), are({8, 14}));
  EXPECT_THAT(steady(Metric::cpuSeconds), are({8, 14}));
}

TEST_F(SteadyHistory, TimesWithoutHeartbeatsOrAcrossMethodsStayAsMeasured) {
  auto old = runOfCommit(1);
  old.method = kMethod - 1;
  upload(old);
  upload(runOfCommit(2, 10'000, 2));
  for (const int commit : {3, 4}) {
    auto run = runOfCommit(commit, 10'000, commit);
    for (Module& module : run.modules) module = Module{{.wallSeconds = commit}, module.name};
    upload(run);
  }
  EXPECT_THAT(steady(Metric::wallSeconds), are({14, 28, 15, 20}));
}

TEST_F(SteadyHistory, AModuleWithoutHeartbeatsCountsWithItsNearest) {
  upload(withoutHeartbeats(runOfCommit(1)));
  upload(runOfCommit(2));
  upload(withoutHeartbeats(runOfCommit(3)));
  upload(withoutHeartbeats(runOfCommit(4)));
  upload(runOfCommit(5, 12'000));
  EXPECT_THAT(steady(Metric::heartbeats), are({18'000, 18'000, 18'000, 18'000, 20'000}));
}

TEST_F(SteadyHistory, ADeclarationAndAModuleAreFollowedUnderEachOfTheirNames) {
  upload(runOfCommit(1));
  upload(runOfCommit(2, 20'000));
  upload(withModuleMoved(runOfCommit(3, 20'000, 3), "Lib.Sums"));
  upload(withTheoremRenamed(withModuleMoved(runOfCommit(4, 20'000), "Lib.Sums"), "sum_eq"));
  expectNowAndAfterRebuild([&] {
    for (const CostItem& item : std::vector<CostItem>{{"Lib.Slow", "slow"},
                                                      {"Lib.Sums", "slow"},
                                                      {"Lib.Sums", "sum_eq"},
                                                      {"Lib.Slow"},
                                                      {"Lib.Sums"}}) {
      EXPECT_THAT(costs(Metric::heartbeats, item.module, item.declaration),
                  are({10'000, 20'000, 20'000, 20'000}))
          << item.module << item.declaration;
    }
    EXPECT_THAT(costs(Metric::wallSeconds, "Lib.Sums"), are({6, 11, 11, 11}));
    EXPECT_THAT(steady(Metric::wallSeconds), are({14, 19, 19, 19}));
  });
}

TEST_F(SteadyHistory, ANameThatIsUsedAgainStartsAfresh) {
  upload(runOfCommit(1));
  auto run = withTheoremRenamed(runOfCommit(2), "sum_eq");
  run.modules.back().declarations.edit().push_back(
      {.name = "slow", .heartbeats = 7, .kind = DeclarationKind::proof, .text = 5, .statement = 6});
  *run.modules.back().heartbeats += 7;
  upload(run);
  EXPECT_THAT(costs(Metric::heartbeats, "Lib.Slow", "slow"), are({7}));
  EXPECT_THAT(costs(Metric::heartbeats, "Lib.Slow", "sum_eq"), are({10'000, 10'000}));
}

TEST_F(SteadyHistory, FailedAndUnmeasuredCommitsAreCountedInTheNextStep) {
  upload(runOfCommit(1));
  const StoredRun failed = upload(withFailedBuild(runOfCommit(2)));
  upload(runOfCommit(3));
  upload(runOfCommit(7), {}, shaOf(3));
  upload(runOfCommit(8), {}, shaOf(7));
  expectNowAndAfterRebuild([&] {
    std::vector<std::tuple<bool, int, bool>> points;
    for (const HistoryPoint& point : store->historyWithFailures(named())) {
      points.emplace_back(point.run.partial, point.commitsSpanned, point.spansMore);
    }
    using Row = std::tuple<bool, int, bool>;
    EXPECT_THAT(points, ElementsAre(Row(false, 1, false), Row(true, 1, false), Row(false, 2, false),
                                    Row(false, 2, true), Row(false, 1, false)));
    EXPECT_EQ(store->measuredBefore(named(), failed).value().commit, shaOf(1));
  });
}

TEST_F(SteadyHistory, GitDescribesATrustedRunsCommitWhenEverItIsUploaded) {
  upload(runOfCommit(2));
  upload(runOfCommit(1));
  upload(runOfCommit(3), {}, "", false);
  expectNowAndAfterRebuild([&] {
    EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1), shaOf(2)));
    EXPECT_EQ(store->commitFacts(named(), shaOf(2)),
              (CommitFacts{shaOf(2), shaOf(1), runOfCommit(2).commitDetails.committedAt,
                           "Change 2 (#102)", 102, "maintainer"}));
    EXPECT_EQ(store->commitFacts(named(), shaOf(3)), CommitFacts{shaOf(3)});
  });
}

TEST_F(SteadyHistory, ARunThatLeavesModulesOutIsInNoHistoryAndMasksNoWholeRun) {
  upload(runOfCommit(1), {}, "", false);
  auto part = runOfCommit(1);
  part.modulesLeftOut = 9;
  upload(part);
  expectNowAndAfterRebuild([&] {
    EXPECT_TRUE(store->history(named()).empty());
    EXPECT_EQ(store->findRun(named(), shaOf(1)).value().number, 1);
    const StoredRun stored = store->findRun(named(), shaOf(1), 2).value();
    EXPECT_TRUE(stored.reachOnly);
    EXPECT_EQ(store->load(stored)->run.modulesLeftOut, 9);
  });
}

TEST_F(SteadyHistory, APrunedRunsNumberIsNotGivenAgainAfterTheIndexIsLost) {
  upload(runOfCommit(1), {}, "", false);
  upload(runOfCommit(1), {}, "", false);
  EXPECT_EQ(store->pruneUntrusted(currentTime() + 1), 2);
  loseIndex();
  store->catchUp();
  EXPECT_EQ(upload(runOfCommit(1)).number, 3);
}

TEST_F(SteadyHistory, TheIndexAndNotesOfTheFirstReleaseGiveSteadySeconds) {
  data = folder.path() / "released";
  fs::create_directories(data);
  outputOf({{"tar", "-xzf", SOURCE_DIR "/tests/bot/conversations/fixtures/data-0.1.0.tar.gz",
             "--no-same-owner"},
            data});
  open();
  store->catchUp();
  expectNowAndAfterRebuild([&] {
    const auto history = store->history(store->findRepository("acme", "proofs").value());
    ASSERT_EQ(history.size(), 2);
    EXPECT_EQ(history[1].commit.title, "Second change");
    EXPECT_TRUE(history[1].timesAreLinked);
    EXPECT_EQ(history[0].steady, static_cast<const Figures&>(history[0].run.totals));
  });
}

}  // namespace
}  // namespace benchwarmer::testing
