#include "storage/local_history/history.hpp"

#include <gmock/gmock.h>

#include "analysis/support/error.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;

MeasuredConfiguration sized(const std::string& size, double seconds,
                            const std::string& error = "") {
  return {
      .configuration = {{"size", size}}, .series = {{kWallTime, "s", {seconds}}}, .error = error};
}

std::vector<std::string> idsOf(const std::vector<MeasuredConfiguration>& measurements) {
  std::vector<std::string> ids;
  ids.reserve(measurements.size());
  for (const MeasuredConfiguration& measurement : measurements) {
    ids.push_back(toString(measurement.id));
  }
  return ids;
}

struct LocalHistory : ::testing::Test {
  Suite add(std::vector<MeasuredConfiguration> measurements) {
    HistoryRun run{.suite = "sort", .measurements = std::move(measurements)};
    history.add(run);
    return history.findSuite("SORT").value();
  }

  TemporaryDirectory folder;
  History history{folder.path() / "history.db"};
};

TEST_F(LocalHistory, GivesBackExactlyWhatWasStored) {
  HistoryRun run{
      .suite = "it's; DROP TABLE runs",
      .startedAt = 1'800'000'000,
      .environment = {{"Linux", "CPU", 4, 8e9}, "GPU", "Lean", "main", "abc", true, -5, {1, 3}},
      .measurements = {{.configuration = {{"name", "«a b»"}},
                        .command = {"./bench", "a b"},
                        .series = {{kWallTime, "s", {0.1, 1.0 / 3}}, {"steps", "", {7}}},
                        .result = R"({"sum":[1,2.5]})",
                        .resultVaries = true}}};
  history.add(run, {std::string("\0\xff", 2)});
  History reopened(folder.path() / "history.db");
  EXPECT_EQ(reopened.find({1}), run);
  EXPECT_EQ(reopened.artifactOf(1).value().archive, std::string("\0\xff", 2));
  EXPECT_FALSE(reopened.find({1, 2}));
  EXPECT_FALSE(reopened.find({2}));
}

TEST_F(LocalHistory, KeepsFailuresOutOfTrendsAndBaselines) {
  add({sized("1", 1), sized("2", 2)});
  add({sized("1", 3)});
  const Suite suite = add({sized("1", 0.01, "crashed")});
  EXPECT_THAT(history.trend(suite, {{"size", "1"}}, kWallTime, 10),
              ElementsAre(Field(&TrendPoint::median, 1), Field(&TrendPoint::median, 3)));
  EXPECT_THAT(history.trend(suite, {{"size", "1"}}, kWallTime, 1),
              ElementsAre(Field(&TrendPoint::median, 3)));
  EXPECT_THAT(idsOf(history.latestMeasurements(suite, History::Failures::skipped)),
              ElementsAre("2.1", "1.2"));
  EXPECT_THAT(idsOf(history.latestMeasurements(suite, History::Failures::included)),
              ElementsAre("3.1", "1.2"));
  EXPECT_THROW(history.pin({3}, ""), InputError);
}

TEST_F(LocalHistory, PinsAWholeRunOrOneConfiguration) {
  add({sized("1", 1), sized("2", 2)});
  add({sized("1", 3), sized("2", 4)});
  const Suite suite = add({sized("3", 5)});
  history.pin({1}, "first");
  history.pin({2, 2}, "");
  EXPECT_THAT(idsOf(history.baseline(suite)), ElementsAre("2.2", "1.1"));
  history.pin({3}, "");
  EXPECT_THAT(idsOf(history.baseline(suite)), ElementsAre("3.1"));
  EXPECT_EQ(history.pins(suite).back().note, "first");
}

TEST_F(LocalHistory, RefusesNamesThatWouldBeAmbiguous) {
  add({sized("1", 1)});
  for (const char* name : {"", "12", "2.3", " sort", "Project", "files", "sort"}) {
    EXPECT_THROW(history.checkSuite(name, SuiteKind::profile), InputError) << name;
  }
}

TEST_F(LocalHistory, RefusesAnotherProgramsDatabase) {
  const Database other(folder.path() / "other.db", {"CREATE TABLE notes (text)"});
  EXPECT_THROW(History(folder.path() / "other.db"), InputError);
}

TEST(HistoryIds, AreRunsOrMeasurements) {
  EXPECT_EQ(parseHistoryId("12"), (HistoryId{12, 0}));
  EXPECT_EQ(parseHistoryId("2.30"), (HistoryId{2, 30}));
  for (const char* text : {"", "0", "-1", "2.", ".3", "2.0", "1.2.3", "0012345", "12a", "1e3"}) {
    EXPECT_FALSE(parseHistoryId(text)) << text;
  }
}

}  // namespace
}  // namespace benchwarmer
