#include "storage/database/database.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "storage/system/digest.hpp"
#include "storage/system/files.hpp"
#include "storage/system/lru_cache.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kItems = "CREATE TABLE items (value)";

struct DatabaseTest : ::testing::Test {
  static int64_t countIn(Database& database) {
    return database.query("SELECT count(*) FROM items").at(0).integer(0);
  }

  TemporaryDirectory folder;
  fs::path file = folder.path() / "new folder" / "test.db";
};

TEST_F(DatabaseTest, ValuesComeBackAsTheyWent) {
  Database database(file, {});
  const std::string bytes("a\0'; --", 7);
  const SqlRow row = database
                         .query("SELECT ?, ?, ?, ?, ?", INT64_MAX, 0.1, SqlBlob{bytes},
                                std::string_view(), std::optional<double>())
                         .at(0);
  EXPECT_EQ(row.integer(0), INT64_MAX);
  EXPECT_EQ(row.number(1), 0.1);
  EXPECT_EQ(row.text(2), bytes);
  EXPECT_FALSE(row.isNull(3));
  EXPECT_TRUE(row.isNull(4));
}

TEST_F(DatabaseTest, MigratesOnceAndRefusesALaterRelease) {
  Database(file, {kItems}).execute("INSERT INTO items VALUES (1)");
  EXPECT_THROW(Database(file, {kItems, "DELETE FROM items; nonsense"}), std::runtime_error);
  Database migrated(file, {kItems, "ALTER TABLE items ADD more DEFAULT 5"});
  EXPECT_EQ(migrated.query("SELECT value + more FROM items").at(0).integer(0), 6);
  EXPECT_THAT([&] { Database(file, {kItems}); },
              ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr("later release")));
}

TEST_F(DatabaseTest, OthersReadPastATransactionThatThenFails) {
  Database database(file, {kItems});
  const auto failing = [&] {
    database.transaction([&] { database.execute("INSERT INTO items VALUES (1)"); });
    EXPECT_EQ(countIn(database), 1);
    std::thread([&] { EXPECT_EQ(countIn(database), 0); }).join();
    throw std::runtime_error("second thoughts");
  };
  EXPECT_THROW(database.transaction(failing), std::runtime_error);
  EXPECT_EQ(countIn(database), 0);
}

TEST_F(DatabaseTest, ThreadsLoseNoUpdate) {
  Database database(file, {kItems});
  const auto append = [&] { database.execute("INSERT INTO items VALUES (?)", countIn(database)); };
  {
    std::vector<std::jthread> threads(20);
    for (auto& thread : threads) thread = std::jthread([&] { database.transaction(append); });
  }
  EXPECT_EQ(database.query("SELECT DISTINCT value FROM items").size(), 20);
}

TEST(Digest, MatchesPublishedValues) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(hmacSha256("It's a Secret to Everybody", "Hello, World!"),
            "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17");
}

TEST(LruCache, DropsWhatWasUsedLongestAgo) {
  LruCache<int, int> cache(2);
  cache.insert(1, 10, 1);
  cache.insert(2, 20, 1);
  cache.find(1);
  cache.insert(3, 30, 1);
  EXPECT_EQ(*cache.insert(4, 40, 3), 40);
  EXPECT_TRUE(cache.find(1) && cache.find(3));
  EXPECT_FALSE(cache.find(2) || cache.find(4));
}

}  // namespace
}  // namespace benchwarmer
