#include <array>
#include <random>

#include "analysis/support/error.hpp"
#include "tests/storage/runs/store_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr Visibility kOpen = Visibility::knownPublic;
constexpr Visibility kClosed = Visibility::knownPrivate;

struct Authority : RunStoreTest {
  // A stranger's token claims the id of org/repo before anyone else has stated it.
  void plantClaim(const RepositoryFacts& facts, const Scope& scope) {
    auto run = sampleRun();
    run.cacheDigest = "foreign";
    add({.repository = facts, .commit = {shaOf(99)}, .trusted = true, .scope = scope}, run);
  }

  void expectOwnPrivateHistoryOnly() {
    expectNowAndAfterRebuild([&] {
      EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1), shaOf(2)));
      EXPECT_THAT(store->trustedCacheDigests(named(), ""), IsEmpty());
      EXPECT_EQ(named().visibility, kClosed);
      EXPECT_EQ(store->findRepository(11), named());
    });
  }
};

TEST_F(Authority, AStrangersClaimToAnIdDoesNotJoinTheUploadsThatStateIt) {
  add({"org", "repo", 0, kClosed}, 1);
  plantClaim({"other", "x", 11, kOpen}, {"other"});
  EXPECT_FALSE(store->findRepository(11));
  add({"org", "repo", 11}, 2);
  plantClaim({"other", "x", 11, kOpen}, {"other"});
  expectOwnPrivateHistoryOnly();
  EXPECT_THAT(historyOf(store->followName("other", "x").value()), ElementsAre(shaOf(99)));
}

TEST_F(Authority, ANeighboursClaimToAnIdDoesNotJoinWhatTheAppInstalls) {
  add({"org", "repo", 0, kClosed}, 1);
  plantClaim({"org", "x", 11, kOpen}, {"org/x"});
  loseIndex();
  store->catchUp();
  store->updateRepository({"org", "repo", 11, Visibility::unknown, true});
  add({"org", "repo", 11, Visibility::unknown, true}, 2);
  expectOwnPrivateHistoryOnly();
}

TEST_F(Authority, ALimitedTokenFollowsARenameWithinItsScopeAndIntoTheApp) {
  add({.repository = {"org", "old", 11}, .commit = {shaOf(1)}, .trusted = true, .scope = {"org"}});
  add({.repository = {"org", "repo", 11}, .commit = {shaOf(2)}, .trusted = true, .scope = {"org"}});
  store->updateRepository({"org", "repo", 11, kClosed, true});
  store->updateRepository({"buyer", "repo", 11, kClosed, true});
  expectNowAndAfterRebuild([&] {
    EXPECT_THAT(historyOf(store->findRepository("buyer", "repo").value()),
                ElementsAre(shaOf(1), shaOf(2)));
  });
}

TEST_F(Authority, AWrongIdDoesNotCarryARunIntoARepositoryOfTheApp) {
  const Repository followed = store->updateRepository({"org", "followed", 11, kOpen, true});
  add({"org", "repo", 11}, 1);
  EXPECT_THAT(historyOf(followed), IsEmpty());
  EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1)));
  store->removeRepository(11);
  EXPECT_THROW(add({"org", "followed", 11}, 2), InputError);
}

TEST_F(Authority, AnUntrustedUploadCanOnlyHide) {
  add({{"org", "repo", 1, kClosed}, {shaOf(1)}, true});
  add({{"org", "repo", 1, kClosed}, {shaOf(2)}, true});
  const Repository before = named();
  add({{"org", "repo", 2, kOpen}, {shaOf(1), shaOf(2), 4'000'000'000}, false});
  add({{"org", "renamed", 1, kOpen}, {shaOf(3)}, false});
  add({{"org", "repo", 1, kOpen}, {shaOf(4), "", 1}, false});
  add(plain, 4);
  expectNowAndAfterRebuild([&] {
    EXPECT_EQ(named(), before);
    EXPECT_EQ(named("renamed").visibility, Visibility::unknown);
    EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1), shaOf(2), shaOf(4)));
  });
  add({"org", "repo", 1, kOpen}, 5);
  add({"org", "repo", 1, kClosed}, 6, sampleRun(), false);
  expectNowAndAfterRebuild([&] { EXPECT_EQ(named().visibility, kClosed); });
}

TEST_F(Authority, ATrustedUploadCorrectsACommitsTimeUnlessGithubToldIt) {
  add({plain, {shaOf(1), "", 900}, true});
  add({plain, {shaOf(2), "", 200}, true});
  store->describeCommits(named(), {{shaOf(3), "", 300, "Told by GitHub"}});
  add({plain, {shaOf(3), "", 50}, true});
  EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(2), shaOf(3), shaOf(1)));
  add({plain, {shaOf(1), "", 100}, true});
  expectNowAndAfterRebuild(
      [&] { EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1), shaOf(2), shaOf(3))); });
}

// Two owners' tokens state names, ids and visibilities at random, the second always private.
TEST_F(Authority, WhateverIsStatedRunsStayWithTheirOwnerAndAreReadableAtOnce) {
  std::minstd_rand random(1);
  const std::array<std::string, 2> owners = {"other", "org"};
  for (int commit = 0; commit < 60; ++commit) {
    const std::string& owner = owners.at(commit % 2);
    const RepositoryFacts facts{owner, std::to_string(random() % 3),
                                static_cast<int64_t>(random() % 4),
                                owner == "org" ? kClosed : kOpen};
    auto run = sampleRun(1, 1);
    run.toolchain = owner;
    add({.repository = facts,
         .commit = {shaOf(commit)},
         .trusted = random() % 4 != 0,
         .scope = {owner}},
        run);
    ASSERT_TRUE(
        store->findRun(store->followName(owner, facts.name, shaOf(commit)).value(), shaOf(commit)));
  }
  const std::vector<Repository> all = store->repositoriesWithRuns();
  expectNowAndAfterRebuild([&] {
    for (const Repository& repository : all) {
      EXPECT_EQ(store->findRepository(repository.owner, repository.name).value().key,
                repository.key);
      EXPECT_EQ(repository.visibility == kClosed, repository.owner == "org");
      for (const StoredRun& run : store->recentRuns(repository, 100)) {
        EXPECT_EQ(run.toolchain, repository.owner);
      }
    }
  });
}

}  // namespace
}  // namespace benchwarmer::testing
