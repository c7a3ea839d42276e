#include <fmt/format.h>

#include "runner/system/machine.hpp"
#include "tests/runner/experiments/terminal.hpp"

namespace benchwarmer {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// The benchmark reports its own cost, so that no verdict here depends on a clock.
struct HistoryCommands : AtTheTerminal {
  void sweep(int factor, const std::string& result = "{size}") const {
    const std::string script = fmt::format(
        R"(echo '{{"metric": "steps", "value": '$(({{size}} * {{slowness}} * {}))'}}'; )"
        R"(echo '{{"result": {}}}')",
        factor, result);
    const ProcessResult swept =
        type({"sweep", "--suite", "sort", "--param", "size=[10,20]", "--param", "slowness=3,1",
              "--samples", "4", "--warmup", "0", "--", "sh", "-c", script});
    ASSERT_EQ(swept.exitCode, 0) << swept.err;
  }

  static std::string column(const json::Document& comparison, const char* field) {
    std::string text;
    for (const json::View row : comparison["comparisons"].items()) {
      text += row["head"]["id"].string() + ":" + row[field].dump() + " ";
    }
    return text;
  }
};

TEST_F(HistoryCommands, EachCommandHasAnExample) {
  for (const std::string name : {"run", "report", "compare", "profile", "files", "trace", "sweep",
                                 "list", "show", "baseline", "trend", "env"}) {
    const ProcessResult help = type({name, "--help"});
    EXPECT_EQ(help.exitCode, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  benchwarmer " + name));
  }
}

TEST_F(HistoryCommands, AMistakeGetsASuggestion) {
  EXPECT_THAT(type({"comapre", "a", "b"}).err, HasSubstr("Did you mean 'compare'?"));
  EXPECT_THAT(type({"run", "--bsae=main"}).err, HasSubstr("Did you mean '--base'?"));
  EXPECT_THAT(type({"zzz"}).err, HasSubstr("there is no command 'zzz'.\n"));
  for (const char* command : {"run", "files", "compare"}) {
    EXPECT_THAT(type({command, "a", "--fail-if-regression", "0.05"}).err,
                HasSubstr(R"("0.05%" or "5%")"));
  }
}

TEST_F(HistoryCommands, AnyResultCanBeMarkdownAndAMetricGoesByEitherName) {
  sweep(1);
  for (const char* command : {"show", "trend", "compare"}) {
    EXPECT_THAT(type({command, "sort", "--markdown"}).out, HasSubstr("| Run |")) << command;
  }
  for (const char* metric : {"cpu_time", "cpu_seconds"}) {
    const json::Document trend = jsonOf({"trend", "sort", "--metric", metric});
    EXPECT_EQ(trend["trends"].items().at(0)["metric"].string(), "cpu_time");
  }
}

TEST_F(HistoryCommands, MisuseExitsWithTwoAndLeavesNothing) {
  const std::vector<std::vector<std::string>> misuses{
      {},
      {"nonsense"},
      {"profile", "--repeat", "0", "--", "true"},
      {"profile", "--cold", "--warm"},
      {"profile", "--", "true", ":::"},
      {"sweep", "--", "true"},
      {"sweep", "--suite", "a", "--param", "size=1,2", "--", "echo", "{sise}"},
      {"sweep", "--suite", "a", "--cpus", "9999", "--", "true"},
      {"compare", "a", "b", "--fail-if-regression", "much"},
      {"compare", "a", "b", "--fail-if-total", "0.05"},
      {"run", "--fail-if-regression", "5%"},
      {"list", "--json", "--markdown"},
      {"list", "--", "true"}};
  for (const std::vector<std::string>& words : misuses) {
    const ProcessResult result = type(words);
    EXPECT_EQ(result.exitCode, 2) << result.err;
    EXPECT_EQ(result.out, "");
  }
  EXPECT_EQ(type({"show"}).exitCode, 1);
  EXPECT_TRUE(jsonOf({"list"})["suites"].items().empty());
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(HistoryCommands, ASweepKeepsSamplesAndItsEnvironmentOutOfGitsSight) {
  testing::git(folder.path(), {"init", "--quiet", "--initial-branch=main"});
  const std::string commit = testing::commitAll(folder.path(), "Begin");
  const std::string cpu = std::to_string(allowedCpus().back());
  const json::Document swept =
      jsonOf({"sweep", "--suite", "pinned", "--samples", "2", "--cpus", cpu, "--priority", "19",
              "--", "sh", "-c", R"(echo noise; printf '{"result": [%s, %s]}' $(nproc) $(nice))"});
  EXPECT_EQ(swept["schema"].string(), "benchwarmer.sweep/v1");
  const json::Document shown = jsonOf({"show", "1.1"});
  const json::View run = shown["runs"].items().at(0);
  EXPECT_EQ(run["measurements"].dump(), swept["measurements"].dump());
  EXPECT_EQ(run["measurements"].items().at(0)["result"].dump(), "[1,19]");
  EXPECT_EQ(run["environment"]["commit"].string(), commit);
  EXPECT_EQ(run["environment"]["branch"].string(), "main");
  EXPECT_EQ(run["environment"]["affinity"].dump(), "[" + cpu + "]");
  EXPECT_EQ(testing::git(folder.path(), {"status", "--porcelain", "--ignored"}), "");
}

TEST_F(HistoryCommands, ArgumentsReachTheProgramUntouched) {
  type({"sweep", "--suite", "words", "--samples", "1", "--param", "text=a b;$HOME", "--", "touch",
        "--", "{text}", "[1,2]", "--json"});
  for (const char* name : {"a b;$HOME", "[1,2]", "--json"}) {
    EXPECT_TRUE(fs::exists(folder.path() / name)) << name;
  }
}

TEST_F(HistoryCommands, OneConfigurationFailingSparesTheOthers) {
  const json::Document swept = jsonOf({"sweep", "--suite", "a", "--param", "code=5,0", "--samples",
                                       "3", "--", "sh", "-c", "exit {code}"},
                                      1);
  const std::vector<json::View> measurements = swept["measurements"].items();
  EXPECT_EQ(measurements.at(0)["error"].string(), "exited with code 5");
  EXPECT_EQ(measurements.at(1)["summaries"]["wall_time"]["count"].integer(), 3);
}

TEST_F(HistoryCommands, AnInterruptedSweepKeepsWhatItHas) {
  type({"sweep", "--suite", "a", "--warmup", "0", "--", "sh", "-c", "kill -INT $PPID"});
  const json::Document shown = jsonOf({"show", "1"});
  const json::View measurement = shown["runs"].items().at(0)["measurements"].items().at(0);
  EXPECT_EQ(measurement["error"].string(), "was stopped early");
  EXPECT_EQ(measurement["summaries"]["wall_time"]["count"].integer(), 1);
}

TEST_F(HistoryCommands, CompareRanksASuiteWithinMatchingKeys) {
  sweep(1);
  EXPECT_EQ(column(jsonOf({"compare", "sort", "--metric", "steps"}), "change"),
            "1.2:null 1.4:1 1.1:2 1.3:5 ");
  EXPECT_EQ(
      column(jsonOf({"compare", "sort", "--metric", "steps", "--match", "size"}), "results_agree"),
      "1.2:null 1.1:true 1.4:null 1.3:true ");
  EXPECT_EQ(column(jsonOf({"compare", "sort", "--metric", "steps", "--match", "slowness=1"}),
                   "results_agree"),
            "1.2:null 1.4:false ");
  EXPECT_EQ(
      column(jsonOf({"compare", "sort", "1.4", "--metric", "steps", "--match", "size"}), "verdict"),
      R"(1.4:"reference" 1.3:"worse" )");
  EXPECT_THAT(type({"compare", "sort", "--metric", "stops"}).err, HasSubstr("steps"));
}

TEST_F(HistoryCommands, TheGateWeighsTheLatestRunAgainstTheBaseline) {
  const std::vector<std::string> gate{
      "compare", "sort", "--baseline", "--metric", "steps", "--fail-if-regression", "5%"};
  sweep(100);
  EXPECT_THAT(type(gate).err, HasSubstr("has no baseline"));
  EXPECT_THAT(type({"baseline", "--pin", "1", "--note", "as released"}).out,
              HasSubstr("current  as released"));
  sweep(104);
  EXPECT_EQ(type(gate).exitCode, 0);
  sweep(106);
  EXPECT_TRUE(jsonOf(gate, 3)["gate_failed"].boolean());
  sweep(100, "0");
  EXPECT_THAT(type(gate).err, HasSubstr("4.1 gave another result"));
  EXPECT_EQ(jsonOf({"compare", "2.1", "3.1", "--metric", "steps"})["comparisons"].items().size(),
            1);
}

TEST_F(HistoryCommands, TrendMarksWhereTheLevelChanged) {
  for (const int factor : {10, 10, 10, 15, 15}) sweep(factor);
  type({"baseline", "--pin", "1"});
  const json::Document trend =
      jsonOf({"trend", "1.2", "--metric", "steps", "--window", "1", "--baseline"});
  const json::View line = trend["trends"].items().at(0);
  EXPECT_EQ(line["change_points"].dump(), R"([{"id":"4.2","index":3,"before":100,"after":150}])");
  EXPECT_EQ(line["points"].items().at(4)["window_change"].number(), 0);
  EXPECT_EQ(line["points"].items().at(4)["baseline_change"].number(), 0.5);
  const ProcessResult drawn = type({"trend", "1.2", "--metric", "steps"});
  EXPECT_THAT(drawn.out, HasSubstr("    ▁▁▁██\n       ^\n"));
  EXPECT_THAT(drawn.err, HasSubstr("benchwarmer compare 3.2 4.2"));
  EXPECT_EQ(jsonOf({"trend", "--limit", "2"})["trends"].items().at(3)["points"].items().size(), 2);
  EXPECT_EQ(jsonOf({"show", "sort", "--limit", "2"})["runs"].items().at(1)["id"].string(), "4");
  EXPECT_EQ(jsonOf({"list"})["suites"].items().at(0)["runs"].integer(), 5);
}

TEST_F(HistoryCommands, DatabaseChoosesTheFileAndSuggestionsRememberIt) {
  const ProcessResult swept =
      type({"sweep", "--database", "my runs.db", "--suite", "a", "--", "true"});
  EXPECT_THAT(swept.err, HasSubstr("benchwarmer --database 'my runs.db' trend a"));
  EXPECT_EQ(jsonOf({"list", "--database", "my runs.db"})["suites"].items().size(), 1);
  EXPECT_EQ(jsonOf({"list"})["suites"].items().size(), 0);
}

TEST_F(HistoryCommands, ColourAndRedrawingAreOnlyForTerminals) {
  const auto onTerminal = [&](const char* noColour) {
    return outputOf(
        {{"script", "--quiet", "--command", "\"$PROGRAM\" profile -- true", "/dev/null"},
         folder.path(),
         {{"PROGRAM", testing::builtProgram("benchwarmer")},
          {"TERM", "xterm"},
          {"NO_COLOR", noColour}}});
  };
  EXPECT_THAT(onTerminal(""), ::testing::AllOf(HasSubstr("\x1b[1m"), HasSubstr("\r\x1b[K")));
  EXPECT_THAT(onTerminal("1"), Not(HasSubstr("\x1b[1m")));
  const ProcessResult piped = type({"profile", "--", "true"});
  EXPECT_THAT(piped.out + piped.err, Not(HasSubstr("\x1b")));
}

TEST_F(HistoryCommands, EnvMakesEveryCheck) {
  std::string names;
  const json::Document env = jsonOf({"env"});
  for (const json::View check : env["checks"].items()) names += check["name"].string() + " ";
  EXPECT_EQ(names, "timer noise drift load affinity battery throttling frequency ");
}

}  // namespace
}  // namespace benchwarmer
