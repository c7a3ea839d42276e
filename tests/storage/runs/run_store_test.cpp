#include <rapidcheck.h>

#include <random>

#include "storage/runs/commit_order.hpp"
#include "tests/storage/runs/store_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;

TEST(CommitOrder, AncestryBeatsClocksAndUploadOrder) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<uint8_t, bool>>& line) {
    std::vector<CommitFacts> commits;
    std::vector<StoredRun> runs;
    std::vector<std::string> expected;
    for (const auto& [time, measured] : line) {
      const int number = static_cast<int>(commits.size());
      commits.push_back({shaOf(number), shaOf(number - 1), time});
      if (!measured) continue;
      runs.insert(runs.begin(), {.id = -number, .commit = shaOf(number), .uploadedAt = 100});
      expected.push_back(shaOf(number));
    }
    std::vector<std::string> ordered;
    for (const HistoryPoint& point : inCommitOrder(runs, commits)) {
      ordered.push_back(point.commit.sha);
    }
    RC_ASSERT(ordered == expected);
  }));
}

TEST_F(RunStoreTest, ARunComesBackWholeAfterARestart) {
  auto run = sampleRun(5, 5);
  run.commit = shaOf(1);
  run.modules[2].status = ModuleStatus::carried;
  run.benchmarks = {{"sort", {1, 9, 2}}};
  EXPECT_EQ(add(plain, 1, run).archive, data / "org/repo" / shaOf(1) / "1.tar.gz");
  open();
  const StoredRun stored =
      store->findRun(store->findRepository("ORG", "Repo").value(), shaOf(1)).value();
  EXPECT_EQ(store->load(stored)->run, run);
  EXPECT_EQ(stored.totals, totalsOf(run));
  EXPECT_EQ(stored.benchmarkSeconds.at("sort"), 2);
  EXPECT_FALSE(stored.full);
  EXPECT_EQ(store->expandCommit(named(), shaOf(1).substr(0, 7)), shaOf(1));
}

TEST_F(RunStoreTest, AnUntrustedRunDisplacesNothingAndEntersNothing) {
  auto run = sampleRun();
  run.cacheDigest = "trusted";
  add(plain, 1, run);
  add(plain, 1, run);
  run.cacheDigest = "untrusted";
  EXPECT_EQ(add(plain, 1, run, false).number, 3);
  add(plain, 2, run, false);
  for (int pass = 0; pass < 2; ++pass, loseIndex()) {
    EXPECT_EQ(store->findRun(named(), shaOf(1))->number, 2);
    EXPECT_FALSE(store->findRun(named(), shaOf(2))->trusted);
    EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1)));
    EXPECT_THAT(store->trustedCacheDigests(named(), ""), ElementsAre("trusted"));
  }
}

TEST_F(RunStoreTest, HistoryIsInCommitOrderEvenAfterARebuild) {
  add(plain, 3);
  add(plain, 1);
  EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(3), shaOf(1)));
  store->describeCommits(
      named(),
      {{shaOf(1), "", 500}, {shaOf(2), shaOf(1), 500}, {shaOf(3), shaOf(2), 400, "Fix", 7}});
  EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1), shaOf(3)));
  add(plain, 2);
  for (int pass = 0; pass < 2; ++pass, loseIndex()) {
    store->catchUp();
    EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1), shaOf(2), shaOf(3)));
    EXPECT_EQ(store->history(named(), 1).at(0).commit,
              (CommitFacts{shaOf(3), shaOf(2), 400, "Fix", 7}));
  }
}

TEST_F(RunStoreTest, CommitsUploadedWithinASecondKeepTheirOrder) {
  std::vector<std::string> uploaded(12);
  for (int commit = 0; commit < 12; ++commit) uploaded[commit] = add(plain, commit).commit;
  expectNowAndAfterRebuild([&] { EXPECT_EQ(historyOf(named()), uploaded); });
  loseIndex();
  store->findRun(named(), uploaded.back());  // Read out of turn.
  store->catchUp();
  EXPECT_EQ(historyOf(named()), uploaded);
}

TEST_F(RunStoreTest, AFailedRunDoesNotMaskAGoodOne) {
  auto failed = sampleRun();
  failed.failure = "the runner ran out of disk";
  for (const bool trusted : {true, false}) {
    add(plain, trusted ? 1 : 2, sampleRun(), trusted);
    add(plain, trusted ? 1 : 2, failed, trusted);
  }
  expectNowAndAfterRebuild([&] {
    for (const int commit : {1, 2}) {
      EXPECT_EQ(store->findRun(named(), shaOf(commit)).value().number, 1);
      EXPECT_TRUE(store->findRun(named(), shaOf(commit), 2).value().partial);
    }
  });
}

TEST_F(RunStoreTest, HistoryChangesMethodOnceThoughAnOldBaseWasMeasuredAgain) {
  auto old = sampleRun();
  old.method = 1;
  for (const int commit : {1, 2, 3}) add(plain, commit, old);
  for (const int commit : {4, 1, 3}) add(plain, commit);
  expectNowAndAfterRebuild([&] {
    std::vector<int> methods;
    for (const HistoryPoint& point : store->history(named())) methods.push_back(point.run.method);
    EXPECT_THAT(methods, ElementsAre(1, 1, kMethod, kMethod));
  });
}

TEST_F(RunStoreTest, ARebuiltModuleCostsTheIndexAFewBytesADeclaration) {
  const auto bytes = [&] { return askIndex("SELECT sum(length(encoded)) FROM modules"); };
  const auto first = mathlibLikeRun(20);
  add(plain, 1, first);
  const int64_t before = bytes();
  auto second = withHalfRebuilt(first, 1);
  second.commit = shaOf(2);
  const StoredRun stored = add(plain, 2, second);
  EXPECT_LT(bytes() - before, 11 * totalsOf(first).declarations / 2);
  open();
  EXPECT_EQ(store->load(stored)->run, second);
}

TEST_F(RunStoreTest, CostHistoryAgreesWithLoadingEachRun) {
  std::minstd_rand random(1);
  for (int upload = 0; upload < 25; ++upload) {
    auto run = sampleRun(static_cast<int>(1 + random() % 3), 2, 1 + random() % 2);
    if (random() % 6 == 0) run.failure = "it broke";
    add(plain, static_cast<int>(random() % 12), run, random() % 4 != 0);
  }
  store->pruneUntrusted(currentTime() + 1);
  open();
  const Module wanted = sampleRun().modules[1];
  std::vector<std::optional<double>> expected;
  for (const HistoryPoint& point : store->history(named())) {
    const auto artifact = store->load(point.run);
    if (const Module* module = findModule(artifact->run, wanted.name)) {
      expected.push_back(module->declarations[1].heartbeats);
    }
  }
  std::vector<std::optional<double>> found;
  for (const CostPoint& point :
       store->costHistory(named(), wanted.name, wanted.declarations[1].name)) {
    found.push_back(point.heartbeats);
  }
  EXPECT_GT(expected.size(), 3);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(store->costHistory(named(), wanted.name).size(), expected.size());
}

TEST_F(RunStoreTest, SharedModulesAreStoredOnceAndOutlivePruning) {
  const auto storedModules = [&] { return askIndex("SELECT count(*) FROM modules"); };
  auto run = sampleRun(10);
  const StoredRun kept = add(plain, 1, run);
  for (Module& module : run.modules) module.status = ModuleStatus::carried;
  run.modules[4].wallSeconds = 99;
  const StoredRun pruned = add(plain, 2, run, false);
  EXPECT_EQ(storedModules(), 11);
  EXPECT_EQ(store->pruneUntrusted(pruned.uploadedAt), 0);
  EXPECT_EQ(store->pruneUntrusted(pruned.uploadedAt + 1), 1);
  EXPECT_EQ(storedModules(), 10);
  EXPECT_FALSE(fs::exists(pruned.archive.parent_path()));
  EXPECT_EQ(add(plain, 2, run, false).number, 2);
  open();
  EXPECT_EQ(store->load(kept)->run.modules, sampleRun(10).modules);
}

TEST_F(RunStoreTest, AnArchiveThatMissedTheIndexIsFoundAtTheNextStart) {
  store->catchUp();
  writeFile(data / "org/repo" / shaOf(1) / "1.tar.gz", archiveOf(classicFiles()));
  open();
  EXPECT_EQ(add(plain, 1).number, 2);
  EXPECT_EQ(store->catchUp(), 1);
  EXPECT_EQ(store->runsOf(named(), shaOf(1)).size(), 2);
  EXPECT_EQ(store->findRun(named(), shaOf(1))->number, 2);
}

TEST_F(RunStoreTest, RunsLoadedInAnyOrderShareModulesAndStayThemselves) {
  std::minstd_rand random(1);
  std::vector<std::pair<StoredRun, benchwarmer::Run>> runs;
  for (int commit = 0; commit < 12; ++commit) {
    auto run = sampleRun(static_cast<int>(2 + random() % 4));
    run.commit = shaOf(commit);
    run.modules[1].declarations.edit()[0].line = static_cast<int>(random() % 3);
    if (random() % 2 == 0) run.modules[0].status = ModuleStatus::carried;
    runs.emplace_back(add(plain, commit, run), run);
  }
  open();
  std::ranges::shuffle(runs, random);
  const auto first = store->load(runs[0].first);
  for (const auto& [stored, expected] : runs) {
    const auto loaded = store->load(stored);
    EXPECT_EQ(loaded->run, expected);
    EXPECT_EQ(&loaded->run.modules[0].declarations[0], &first->run.modules[0].declarations[0]);
  }
}

}  // namespace
}  // namespace benchwarmer::testing
