#include "tests/storage/runs/store_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

RepositoryFacts fromApp(std::string name, int64_t id,
                        Visibility visibility = Visibility::knownPublic) {
  return {"org", std::move(name), id, visibility, true};
}

using RepositoryChanges = RunStoreTest;

TEST_F(RepositoryChanges, HistoryFollowsTheIdAndTheOldNameInheritsNothing) {
  add(fromApp("repo", 1), 1);
  store->updateRepository({"elsewhere", "renamed", 1, Visibility::knownPrivate, true});
  store->updateRepository(fromApp("repo", 2));
  add(plain, 2);
  expectNowAndAfterRebuild([&] {
    const Repository moved = store->findRepository("elsewhere", "renamed").value();
    EXPECT_EQ(moved.visibility, Visibility::knownPrivate);
    EXPECT_THAT(historyOf(moved), ElementsAre(shaOf(1)));
    EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(2)));
  });
}

TEST_F(RepositoryChanges, ANewIdInheritsNothingAndTheRightOneTakesItsHistoryBack) {
  add({"org", "repo", 1, Visibility::knownPrivate}, 1);
  add({"org", "repo", 2, Visibility::knownPublic}, 2);
  expectNowAndAfterRebuild([&] {
    EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(2)));
    EXPECT_FALSE(store->findRepository(1));
  });
  add({"org", "repo", 1}, 3);
  expectNowAndAfterRebuild([&] {
    EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1), shaOf(3)));
    EXPECT_EQ(named().visibility, Visibility::knownPrivate);
  });
}

TEST_F(RepositoryChanges, AFormerNameLeadsToItUnlessAnotherHasTheNameAndTheCommit) {
  const StoredRun run = add(fromApp("repo", 1), 1);
  store->updateRepository(fromApp("between", 1));
  store->updateRepository(fromApp("last", 1));
  const auto idUnder = [&](std::string_view name, std::string_view commit = "") {
    return store->followName("ORG", name, commit).value_or(Repository{}).githubId;
  };
  expectNowAndAfterRebuild([&] {
    EXPECT_EQ(idUnder("Repo"), 1);
    EXPECT_EQ(idUnder("between"), 1);
    EXPECT_EQ(idUnder("rep"), 0);
    EXPECT_FALSE(store->findRepository("org", "repo"));
    EXPECT_EQ(store->findRun(named("last"), shaOf(1), 1).value().archive, run.archive);
  });
  add(fromApp("repo", 2), 2);
  expectNowAndAfterRebuild([&] {
    EXPECT_EQ(idUnder("repo"), 2);
    EXPECT_EQ(idUnder("repo", shaOf(2)), 2);
    EXPECT_EQ(idUnder("repo", shaOf(1)), 1);
  });
  store->removeRepository(1);
  EXPECT_EQ(idUnder("between"), 0);
}

TEST_F(RepositoryChanges, ADeletedRepositoryIsHiddenUntilItIsRestored) {
  add(fromApp("repo", 1), 1);
  store->removeRepository(1);
  add(fromApp("repo", 1), 2);
  expectNowAndAfterRebuild([&] {
    EXPECT_FALSE(store->findRepository("org", "repo"));
    EXPECT_TRUE(store->repositoriesWithRuns().empty());
  });
  EXPECT_EQ(historyOf(store->updateRepository(fromApp("repo", 1))).size(), 2);
}

TEST_F(RepositoryChanges, ClassicRunsGoToTheFirstIdSeenEvenBeforeTheyAreIndexed) {
  writeFile(data / "Org/Repo" / shaOf(1) / "1.tar.gz", archiveOf(classicFiles()));
  loseIndex();
  store->updateRepository(fromApp("repo", 1, Visibility::knownPrivate));
  store->updateRepository(fromApp("repo", 2));
  store->updateRepository(fromApp("renamed", 1, Visibility::knownPrivate));
  expectNowAndAfterRebuild([&] {
    EXPECT_TRUE(store->findRun(named("renamed"), shaOf(1)));
    EXPECT_EQ(named("renamed").visibility, Visibility::knownPrivate);
  });
  EXPECT_FALSE(store->findRun(store->updateRepository(fromApp("repo", 2)), shaOf(1)));
}

TEST_F(RepositoryChanges, UploadsThatOvertakeARenameJoinTheRest) {
  add(fromApp("old", 1), 1);
  add(plain, 2);
  store->updateRepository(fromApp("repo", 1));
  expectNowAndAfterRebuild([&] {
    EXPECT_THAT(historyOf(named()), UnorderedElementsAre(shaOf(1), shaOf(2)));
    EXPECT_EQ(store->costHistory(named(), "Sample.M00001").size(), 2);
  });
}

TEST_F(RepositoryChanges, ALateUploadUndoesNothingThatTheAppSaid) {
  store->updateRepository(fromApp("renamed", 1, Visibility::knownPrivate));
  add(fromApp("repo", 1), 1);
  add({"org", "renamed", 0, Visibility::knownPublic}, 2);
  add({"org", "renamed", 9, Visibility::knownPublic}, 3);
  expectNowAndAfterRebuild([&] {
    EXPECT_EQ(RepositoryFacts(named("renamed")), fromApp("renamed", 1, Visibility::knownPrivate));
    EXPECT_EQ(historyOf(named("renamed")).size(), 3);
  });
}

TEST_F(RepositoryChanges, SilenceNeverOpensAPrivateRepository) {
  add({"org", "repo", 1, Visibility::knownPrivate}, 1);
  add(plain, 2);
  store->updateRepository({"org", "repo", 1});
  expectNowAndAfterRebuild([&] { EXPECT_EQ(named().visibility, Visibility::knownPrivate); });
}

}  // namespace
}  // namespace benchwarmer::testing
