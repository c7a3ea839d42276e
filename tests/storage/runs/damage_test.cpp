#include "storage/runs/inspection.hpp"
#include "tests/storage/runs/store_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Damage = RunStoreTest;

TEST_F(Damage, AnIndexThatIsNoDatabaseIsBegunAnew) {
  add(plain, 1);
  store.reset();
  writeFile(indexFile(data), std::string(5000, 'x'));
  open();
  EXPECT_TRUE(store->findRun(named(), shaOf(1)));
}

TEST_F(Damage, AnIndexOfAnotherCodecIsBegunAnew) {
  const StoredRun before = add(plain, 1);
  store->catchUp();
  Database(indexFile(data)).execute("UPDATE module_codec SET version = 'another'");
  open();
  EXPECT_NE(store->findRun(named(), shaOf(1)).value().id, before.id);
}

TEST_F(Damage, NoZeroedPageOfTheIndexGivesAWrongAnswerOrOutlastsARebuild) {
  constexpr size_t kPageBytes = 4096;
  auto run = sampleRun(2, 300);  // Large enough for blobs that spill into pages of their own.
  run.commit = shaOf(1);
  add({"org", "repo", 1, Visibility::knownPrivate}, 1, run);
  store->catchUp();
  store.reset();
  const std::string sound = readFile(indexFile(data));
  const auto expectWhole = [&] {
    EXPECT_EQ(named().visibility, Visibility::knownPrivate);
    EXPECT_EQ(store->load(store->findRun(named(), shaOf(1)).value())->run, run);
    EXPECT_EQ(store->costHistory(named(), "Sample.M00001").size(), 1);
  };
  int rebuilds = 0;
  for (size_t at = 0; at < sound.size(); at += kPageBytes) {
    SCOPED_TRACE(at / kPageBytes);
    store.reset();
    writeFile(indexFile(data), std::string(sound).replace(at, kPageBytes, kPageBytes, '\0'));
    open();
    try {
      expectWhole();
    } catch (const DamagedDatabase&) {
      EXPECT_TRUE(store->isIndexDamaged());
    }
    if (!store->isIndexDamaged()) continue;
    ++rebuilds;
    store->rebuildIndex();
    expectWhole();
    EXPECT_FALSE(store->isIndexDamaged());
  }
  EXPECT_GT(rebuilds, 8);
}

TEST_F(Damage, ARebuildKeepsWhatGithubSaidOfCommitsWithoutRunsAndGivesNoIdTwice) {
  const StoredRun first = add(plain, 3);
  const StoredRun second = add(plain, 1);
  store->describeCommits(named(),
                         {{shaOf(1), "", 9}, {shaOf(2), shaOf(1), 9}, {shaOf(3), shaOf(2), 9}});
  store->rebuildIndex();
  store->catchUp();
  EXPECT_THAT(historyOf(named()), ElementsAre(shaOf(1), shaOf(3)));
  EXPECT_GT(store->findRun(named(), shaOf(3)).value().id, second.id);
  EXPECT_EQ(store->load(first)->run.commit, shaOf(3));
}

TEST_F(Damage, AnArchiveWhoseNoteIsDamagedIsNotTakenForTrusted) {
  const StoredRun run = add(plain, 1, sampleRun(), false);
  writeFile(run.archive.parent_path() / "1.json", "{");
  loseIndex();
  EXPECT_THAT(skipped, ElementsAre(run.archive));
  EXPECT_EQ(store->catchUp(), 0);
  EXPECT_EQ(inspectArchives(data).broken.at(0).file, run.archive.parent_path() / "1.json");
}

TEST_F(Damage, ATruncatedArchiveIsNamedAndItsRunStillLoads) {
  const StoredRun run = add(plain, 1);
  EXPECT_EQ(soundArchive(run), run.archive);
  fs::resize_file(run.archive, 100);
  writeFile(data / "org/classic" / shaOf(2) / "1.tar.gz", archiveOf(classicFiles()).substr(0, 100));
  open();
  EXPECT_EQ(store->load(run)->run.modules, sampleRun().modules);
  EXPECT_THAT([&] { soundArchive(run); },
              ::testing::ThrowsMessage<DamagedArchive>(HasSubstr("again")));
  const std::vector<BrokenArchive> broken = inspectArchives(data).broken;
  ASSERT_EQ(broken.size(), 2);
  EXPECT_THAT(broken[0].cause, HasSubstr("truncated"));
  EXPECT_THAT(broken[1].cause, HasSubstr("it has 100 bytes"));
}

}  // namespace
}  // namespace benchwarmer::testing
