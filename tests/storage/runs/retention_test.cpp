#include <random>

#include "analysis/support/error.hpp"
#include "storage/runs/backup.hpp"
#include "storage/runs/inspection.hpp"
#include "tests/storage/runs/store_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr UnixTime kAMonday = 1'767'571'200;  // 2026-01-05

struct Retention : RunStoreTest {
  // Each commit is made a day after the one before.
  StoredRun addOnDay(int day, const benchwarmer::Run& run) {
    return add({plain, {shaOf(day), "", kAMonday + day * 86'400}, true}, run);
  }

  std::vector<int> daysWithWholeRuns(int days) {
    std::vector<int> whole;
    for (int day = 0; day < days; ++day) {
      if (store->findRun(named(), shaOf(day))) whole.push_back(day);
    }
    return whole;
  }

  const UnixTime tomorrow = currentTime() + 86'400;
};

TEST_F(Retention, ThinningKeepsEveryCommitsTotalsAndTheLastRunOfEachWeek) {
  std::vector<Totals> totals(10);
  for (int day = 0; day < 10; ++day) totals[day] = addOnDay(day, sampleRun(3, 2, day + 1)).totals;
  add(plain, 50, sampleRun(), false);
  EXPECT_EQ(store->thinTrusted(kAMonday), 0);
  EXPECT_EQ(store->thinTrusted(tomorrow), 8);
  EXPECT_EQ(store->thinTrusted(tomorrow), 0);
  EXPECT_EQ(filesBelow(data, ".gz").size(), 3);
  EXPECT_LE(askIndex("SELECT count(*) FROM modules"), 3 * 4);
  store->updateRepository({"org", "repo", 1, Visibility::knownPrivate, true});
  expectNowAndAfterRebuild([&] {
    std::vector<Totals> kept;
    for (const HistoryPoint& point : store->history(named())) kept.push_back(point.run.totals);
    EXPECT_EQ(kept, totals);
    EXPECT_THAT(daysWithWholeRuns(10), ElementsAre(6, 9));
    EXPECT_THROW(store->load(store->history(named()).front().run), InputError);
    EXPECT_EQ(store->load(store->findRun(named(), shaOf(6)).value())->run.modules,
              sampleRun(3, 2, 7).modules);
  });
  EXPECT_THAT(skipped, IsEmpty());
  EXPECT_THAT(inspectArchives(data).broken, IsEmpty());
  EXPECT_EQ(addOnDay(0, sampleRun()).number, 2);
}

TEST_F(Retention, WhatIsLeftAfterAnyThinningAndPruningLoadsAsItWasUploaded) {
  std::minstd_rand random(1);
  std::map<fs::path, benchwarmer::Run> uploaded;
  for (int upload = 0; upload < 46; ++upload) {
    auto run = withHalfRebuilt(sampleRun(random() % 6 == 0 ? 2 : 3, 8), random() % 5);
    if (random() % 8 == 0) run.failure = "it broke";
    const int day = static_cast<int>(random() % 40);
    uploaded[(random() % 4 == 0 ? add(plain, day, run, false) : addOnDay(day, run)).archive] = run;
    if (upload % 14 == 13) store->thinTrusted(tomorrow);
    if (upload % 17 == 16) store->pruneUntrusted(tomorrow);
  }
  open();
  for (const StoredRun& run : store->recentRuns(named(), 100)) {
    EXPECT_EQ(store->load(run)->run.modules, uploaded.at(run.archive).modules);
  }
  EXPECT_FALSE(store->isIndexDamaged());
  std::vector<Figures> expected;
  for (const HistoryPoint& point : store->history(named())) {
    const Module* module = findModule(uploaded.at(point.run.archive), "Sample.M00002");
    if (module != nullptr && !point.run.thinned) {
      expected.push_back(static_cast<const Figures&>(*module));
    }
  }
  const std::vector<CostPoint> costs = store->costHistory(named(), "Sample.M00002");
  EXPECT_GT(expected.size(), 3);
  EXPECT_EQ(std::vector<Figures>(costs.begin(), costs.end()), expected);
}

TEST_F(Retention, AnIncrementalBackupCopiesWhatIsNewAndStandsAlone) {
  const fs::path first = folder.path() / "backups/first";
  const fs::path second = folder.path() / "backups/second";
  for (int day = 0; day < 3; ++day) addOnDay(day, sampleRun());
  EXPECT_EQ(backUp(data, {first}).copied, 3);
  store->thinTrusted(tomorrow);
  addOnDay(3, sampleRun());
  store->updateRepository({"org", "repo", 1, Visibility::knownPrivate, true});
  const Backup made = backUp(data, {second, first});
  EXPECT_EQ(made.copied, 1);
  EXPECT_EQ(made.shared, 1);
  EXPECT_EQ(fs::hard_link_count(second / "org/repo" / shaOf(2) / "1.tar.gz"), 2);
  EXPECT_THROW(backUp(data, {folder.path() / "third", folder.path() / "mistyped"}),
               std::runtime_error);

  fs::remove_all(first);
  data = second;
  open();
  store->catchUp();
  EXPECT_EQ(historyOf(named()).size(), 4);
  EXPECT_THAT(daysWithWholeRuns(4), ElementsAre(2, 3));
  EXPECT_EQ(named().visibility, Visibility::knownPrivate);
}

TEST_F(Retention, ABackupLeavesNoDraftAndClearsThatOfAKilledOne) {
  add(plain, 1);
  const fs::path backups = folder.path() / "backups";
  writeFile(backups / ".benchwarmer-backup-killed/org/file", "left");
  int asked = 0;
  const auto interruptAfterAnother = [&] {
    if (++asked < 2) return false;
    backUp(data, {backups / "other"});  // It must spare the draft that is in use.
    EXPECT_EQ(std::distance(fs::directory_iterator(backups), {}), 2);
    return true;
  };
  EXPECT_THROW(backUp(data, {backups / "interrupted", {}, interruptAfterAnother}),
               std::runtime_error);
  EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(backups), {}),
              ElementsAre(backups / "other"));
}

}  // namespace
}  // namespace benchwarmer::testing
