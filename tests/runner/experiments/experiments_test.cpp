#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "analysis/statistics/rounds.hpp"
#include "analysis/support/error.hpp"
#include "runner/experiments/declared_benchmarks.hpp"
#include "runner/experiments/fitness.hpp"
#include "runner/experiments/grid.hpp"
#include "runner/experiments/judgement.hpp"
#include "runner/experiments/program_report.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

TEST(Grid, ReadsListsAsPeopleTypeThem) {
  const std::vector<Configuration> expected{{{"n", "1.50"}}, {{"n", "b"}}};
  for (const char* text : {"n=1.50,b", "n=[1.50,b]", " n = [ 1.50 , b ] ", R"(n=["1.50", "b"])",
                           "n=['1.50', 'b']", "n=1.50, b\r"}) {
    EXPECT_EQ(expandGrid({text}), expected) << text;
  }
  EXPECT_EQ(expandGrid({R"(n=["a,b", [1, 2]])"}),
            (std::vector<Configuration>{{{"n", "a,b"}}, {{"n", "[1,2]"}}}));
}

TEST(Grid, VariesTheLastParameterFastest) {
  const std::vector<Configuration> grid = expandGrid({"size=1,2", "kind=a,b,c"});
  ASSERT_EQ(grid.size(), 6);
  EXPECT_EQ(grid[1], (Configuration{{"size", "1"}, {"kind", "b"}}));
}

TEST(Grid, RefusesWhatIsMalformedOrTooLarge) {
  for (const char* text :
       {"n", "=1", "n=", "n=[]", "n=[1", "n=1,,2", "n=1,1", "a b=1", "n=[\"a]"}) {
    EXPECT_THROW(expandGrid({text}), InputError) << text;
  }
  EXPECT_THROW(expandGrid({"n=1", "n=2"}), InputError);
  std::vector<std::string> many;
  for (char name = 'a'; name <= 'z'; ++name) many.push_back(name + std::string("=1,2"));
  EXPECT_THROW(expandGrid(many), InputError);
}

RC_GTEST_PROP(Grid, LeavesValuesAndOtherBracesAlone, (const std::string& tail)) {
  const std::string value = "{b}" + tail;
  RC_ASSERT(fillPlaceholders({"-{a}{b}", "{print} {", ""}, {{"a", value}, {"b", "2"}}) ==
            (std::vector<std::string>{"-" + value + "2", "{print} {", ""}));
}

TEST(ProgramReports, ReadOurLinesAndRadars) {
  ProgramReport report;
  for (const char* line :
       {"starting", R"({"level": "info"})",
        " {\"metric\": \"parse\", \"value\": 1, \"unit\": \"s\"}\r",
        R"(info: radar::measurement={"metric": "parse", "value": 0.5, "unit": "s"} )",
        R"(radar::measurement={"metric": "a//size", "value": 7, "unit": null})", R"({"result": 1})",
        "50%\r{\"result\": [1, \"a\"]}"}) {
    report.readLine(line);
  }
  EXPECT_THAT(report.metrics, ElementsAre(Pair("a//size", ReportedMetric{7, ""}),
                                          Pair("parse", ReportedMetric{1.5, "s"})));
  EXPECT_EQ(report.result, R"([1,"a"])");
  EXPECT_EQ(report.problem, "");
}

TEST(ProgramReports, NameALineThatCannotBeUsed) {
  for (const char* line : {R"({"metric": "a", "value": "1"})", R"({"result": NaN})",
                           "radar::measurement=oops", R"([{"metric": "a", "value": 1}])",
                           R"(info: {"result": 1})", R"({"metric": "", "value": 1})"}) {
    ProgramReport report;
    report.readLine(line);
    EXPECT_NE(report.problem, "") << line;
    EXPECT_TRUE(report.metrics.empty()) << line;
  }
}

TEST(ResultValues, AgreeByRelativeErrorOrByEquality) {
  EXPECT_TRUE(checkResults("0.3", "0.30000000000000004").agrees);
  EXPECT_TRUE(checkResults("100", "101", 0.01).agrees);
  EXPECT_EQ(checkResults("[[3],[4]]", "[[3],[5]]").relativeError, 0.2);
  EXPECT_TRUE(checkResults(R"({"a":1,"b":"x"})", R"({"b":"x","a":1})").agrees);
  for (const char* other : {"[0,1e-30]", "[0]", "0", "\"[0,0]\"", ""}) {
    EXPECT_FALSE(checkResults("[0,0]", other).agrees) << other;
  }
}

MeasuredConfiguration timed(int64_t run, std::vector<double> seconds) {
  return {.id = {run, 1}, .command = {"bench"}, .series = {{kWallTime, "s", std::move(seconds)}}};
}

std::string gateOn(const MeasuredConfiguration& base, const MeasuredConfiguration& head,
                   const Criteria& criteria = {}) {
  return whyGateFails({judge(&base, &head, criteria)}, 0.05);
}

TEST(SampleGate, ClosesOnlyOnARiseThatIsLargeAndNotNoise) {
  const MeasuredConfiguration base = timed(1, {100, 101, 102, 103, 104});
  EXPECT_EQ(gateOn(base, timed(2, {110, 111, 112, 113, 114})), "2.1 is worse by 9.8%");
  EXPECT_EQ(gateOn(base, timed(2, {105, 105, 106, 106, 106})), "");
  EXPECT_EQ(gateOn(base, timed(2, {90, 95, 112, 113, 114})), "");
  EXPECT_EQ(gateOn(base, timed(2, {50, 51, 52, 53, 54})), "");
  EXPECT_NE(gateOn(base, timed(2, {50, 51, 52, 53, 54}), {.higherIsBetter = true}), "");
}

TEST(SampleGate, IsNeverPassedForLackOfEvidence) {
  const MeasuredConfiguration base = timed(1, {100});
  EXPECT_NE(gateOn(base, timed(2, {200})), "");
  EXPECT_NE(gateOn(base, base), "");
  EXPECT_NE(gateOn(base, {.id = {2, 1}, .error = "crashed"}), "");
  EXPECT_NE(gateOn(base, timed(2, {100}), {.metric = "steps"}), "");
  MeasuredConfiguration wrong = timed(2, {50});
  wrong.result = "1";
  EXPECT_EQ(gateOn(base, wrong), "2.1 gave another result");
}

TEST(DeclaredBenchmarks, RunBaseAndHeadInTurnAndSurviveFailures) {
  const TemporaryDirectory folder;
  const fs::path head = folder.path() / "head";
  const fs::path base = folder.path() / "base";
  writeFile(base / "old.sh", "printf b >>../order");
  writeFile(head / "old.sh", R"(printf h >>../order; printf '{"metric": "steps", "value": 9}')");
  writeFile(head / "new.sh", "");
  const auto [results, baseSeconds] =
      runDeclaredBenchmarks({{"broken", {"sh", "-c", "echo boom >&2; exit 4"}, 2, 0},
                             {"old", {"sh", "old.sh"}, 3, 1},
                             {"new", {"sh", "new.sh"}, 2, 0}},
                            head, base);
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results[0].error, "exited with code 4\nboom");
  EXPECT_THAT(readFile(folder.path() / "order"), ::testing::StartsWith("bhhbbhhb"));
  EXPECT_GE(results[1].seconds.size(), 3);
  EXPECT_EQ(baseSeconds.at("old").size(), results[1].seconds.size());
  EXPECT_THAT(results[1].metrics, ElementsAre(Pair("steps", 9)));
  EXPECT_EQ(results[2].seconds.size(), 2);
  EXPECT_TRUE(!baseSeconds.contains("new") && results[2].error.empty());
}

TEST(DeclaredBenchmarks, ADifferenceGetsAsManySamplesAsItTakesToConfirmIt) {
  const TemporaryDirectory folder;
  writeFile(folder.path() / "base/bench.sh", "");
  writeFile(folder.path() / "head/bench.sh", "sleep 0.5");
  const auto [results, baseSeconds] = runDeclaredBenchmarks(
      {{"slower", {"sh", "bench.sh"}, 4, 0}}, folder.path() / "head", folder.path() / "base");
  EXPECT_GE(results.at(0).seconds.size(), 5);
  EXPECT_NE(judgeBenchmark(baseSeconds.at("slower"), results[0].seconds), Shift::tooFew);
}

TEST(DeclaredBenchmarks, AFailureQuotesItsFirstErrorOrElseItsEnd) {
  const TemporaryDirectory folder;
  const auto [results, baseSeconds] = runDeclaredBenchmarks(
      {{"named", {"sh", "-c", "echo 0; echo error: why; seq 30; false"}, 1, 0},
       {"unnamed", {"sh", "-c", "seq 30; false"}, 1, 0}},
      folder.path());
  EXPECT_EQ(results.at(0).error, "exited with code 1\nerror: why\n1\n2\n3\n4\n5\n6\n7\n8\n9");
  EXPECT_EQ(results.at(1).error, "exited with code 1\n21\n22\n23\n24\n25\n26\n27\n28\n29\n30");
}

std::vector<std::string> poorChecks(const std::vector<FitnessCheck>& checks) {
  std::vector<std::string> names;
  for (const FitnessCheck& check : checks) {
    if (!check.advice.empty()) names.push_back(check.name);
  }
  return names;
}

TEST(Fitness, ReadsWhatTheKernelShows) {
  const TemporaryDirectory folder;
  const fs::path& root = folder.path();
  EXPECT_THAT(poorChecks(checkSystem(root, {2, 3}, 4)), ElementsAre());
  writeFile(root / "proc/loadavg", "3.50 1.00 0.50 2/300 999\n");
  writeFile(root / "sys/class/power_supply/BAT0/type", "Battery\n");
  writeFile(root / "sys/class/power_supply/BAT0/status", "Discharging\n");
  writeFile(root / "sys/fs/cgroup/cpu.max", "50000 100000\n");
  writeFile(root / "sys/devices/system/cpu/cpu2/cpufreq/scaling_cur_freq", "1200000\n");
  writeFile(root / "sys/devices/system/cpu/cpu2/cpufreq/scaling_governor", "powersave\n");
  const std::vector<FitnessCheck> checks = checkSystem(root, {2, 3}, 4);
  EXPECT_THAT(poorChecks(checks), ElementsAre("load", "battery", "throttling", "frequency"));
  EXPECT_THAT(checks.back().finding, HasSubstr("1.20 GHz"));
}

TEST(Fitness, TellsNoiseFromDrift) {
  using Times = std::vector<double>;
  EXPECT_THAT(poorChecks(checkSteadiness(Times{100, 101, 100, 99, 100, 101})), ElementsAre());
  EXPECT_THAT(poorChecks(checkSteadiness(Times{80, 120, 80, 120, 80, 120})), ElementsAre("noise"));
  EXPECT_THAT(poorChecks(checkSteadiness(Times{100, 101, 102, 104, 105, 106})),
              ElementsAre("drift"));
}

}  // namespace
}  // namespace benchwarmer
