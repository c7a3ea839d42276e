#include "tests/runner/experiments/terminal.hpp"

namespace benchwarmer {
namespace {

using ::testing::HasSubstr;

using ProfileCommand = AtTheTerminal;

TEST_F(ProfileCommand, NeverCountsWarmupsOrLetsTheChildIntoItsJson) {
  const json::Document profile =
      jsonOf({"profile", "--verbose", "--warmup", "2", "--repeat", "3", "--", "sh", "-c",
              "printf x | tee -a calls; echo '}' >&2"});
  EXPECT_EQ(readFile(folder.path() / "calls"), "xxxxx");
  EXPECT_EQ(profile["schema"].string(), "benchwarmer.profile/v1");
  EXPECT_EQ(profile["samples_ms"].items().size(), 3);
  EXPECT_EQ(profile["summary"]["count"].integer(), 3);
  EXPECT_EQ(profile["warnings"].items().at(0)["code"].string(), "few_samples");
}

TEST_F(ProfileCommand, AFailingSampleGivesAPartialReportAndItsExitCode) {
  const ProcessResult result =
      type({"profile", "--warmup", "0", "--output", "out/profile.json", "--", "sh", "-c",
            "[ ! -e once ] && touch once || { echo broken; exit 7; }"});
  EXPECT_EQ(result.exitCode, 7);
  EXPECT_THAT(result.out, HasSubstr("    broken"));
  const json::Document profile(readFile(folder.path() / "out/profile.json"));
  EXPECT_EQ(profile["requested_repeats"].integer(), 5);
  EXPECT_EQ(profile["completed_repeats"].integer(), 2);
  EXPECT_EQ(profile["failure"]["phase"].string(), "sample");
}

TEST_F(ProfileCommand, AFailingWarmupGivesNoSummary) {
  const json::Document profile = jsonOf({"profile", "--", "false"}, 1);
  EXPECT_THAT(profile.root().dump(), HasSubstr(R"("samples_ms":[],"summary":null)"));
  EXPECT_EQ(profile["failure"]["phase"].string(), "warmup");
  EXPECT_EQ(type({"profile", "--", "./missing"}).exitCode, 127);
}

TEST_F(ProfileCommand, InterleavesTwoCommandsAndKeepsANamedRun) {
  const json::Document profile =
      jsonOf({"profile", "--name", "duel", "--warmup", "0", "--repeat", "4", "--", "sh", "-c",
              "printf a >>calls", ":::", "sh", "-c", "printf b >>calls"});
  EXPECT_EQ(readFile(folder.path() / "calls"), "abbaabba");
  EXPECT_EQ(profile["second"]["samples_ms"].items().size(), 4);
  EXPECT_TRUE(profile["comparison"]["p_value"].isNumber());
  EXPECT_EQ(jsonOf({"compare", "duel"})["comparisons"].items().size(), 2);
}

TEST_F(ProfileCommand, ReportsOnlyMemoryThatIsTheChilds) {
  EXPECT_THAT(type({"profile", "--", "true"}).out, ::testing::Not(HasSubstr("peak_memory")));
  EXPECT_THAT(
      type({"profile", "--repeat", "1", "--", "dd", "if=/dev/zero", "bs=200M", "count=1"}).out,
      ::testing::ContainsRegex("peak_memory +2[0-9][0-9] MB"));
}

TEST_F(ProfileCommand, TimingsGoToStderr) {
  EXPECT_THAT(type({"profile", "--timings", "--", "true"}).err,
              ::testing::ContainsRegex("environment.*preparation.*lock wait.*command.*total"));
}

// Root imports Middle, which imports Leaf, and Other. Each notes in a file that it was built.
struct InALakeProject : AtTheTerminal {
  InALakeProject() {
    writeFile(folder.path() / "lakefile.toml",
              "name = \"p\"\ndefaultTargets = [\"Root\"]\n"
              "[[lean_lib]]\nname = \"Root\"\nsrcDir = \"src\"\n");
    writeModule("Root", "import Root.Middle\nimport Root.Other\n");
    writeModule("Root/Middle", "import Root.Leaf\n");
    writeModule("Root/Leaf", "");
    writeModule("Root/Other", "");
  }

  void writeModule(const std::string& path, const std::string& code) const {
    writeFile(folder.path() / "src" / (path + ".lean"), code + "#eval IO.FS.withFile \"" +
                                                            fs::path(path).filename().string() +
                                                            ".builds\" .append (·.putStr \"x\")\n");
  }

  size_t builds(const std::string& module) const {
    return readFile(folder.path() / (module + ".builds")).size();
  }
};

TEST_F(InALakeProject, ProfileRebuildsWhatTheScenarioSays) {
  const json::Document touched =
      jsonOf({"profile", "--touch", "src/Root/Middle.lean", "--warmup", "0", "--repeat", "1"});
  EXPECT_EQ(touched["command"].dump(), R"(["lake","build"])");
  EXPECT_THAT(touched["toolchain"].string(), HasSubstr("Lean 4"));
  const auto counts = [&] {
    return std::vector{builds("Leaf"), builds("Middle"), builds("Other"), builds("Root")};
  };
  EXPECT_THAT(counts(), ::testing::ElementsAre(1, 2, 1, 2));
  jsonOf({"profile", "--warm", "--repeat", "1"});
  EXPECT_THAT(counts(), ::testing::ElementsAre(1, 2, 1, 2));
  jsonOf({"profile", "--cold", "--warmup", "0", "--repeat", "1"});
  EXPECT_THAT(counts(), ::testing::ElementsAre(2, 3, 2, 3));
}

TEST_F(InALakeProject, ProjectRunsAndTheirBenchmarksShareTheHistory) {
  writeFile(folder.path() / "benchwarmer.toml",
            "targets = [\"Root.Leaf\"]\n[[benchmark]]\nname = \"idle\"\ncommand = [\"true\"]\n");
  jsonOf({"run"});
  jsonOf({"baseline", "--pin", "project"});
  jsonOf({"run"});
  const json::Document trend = jsonOf({"trend", "project"});
  const std::vector<json::View> lines = trend["trends"].items();
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0]["metric"].string(), "heartbeats");
  EXPECT_EQ(lines[1]["configuration"]["benchmark"].string(), "idle");
  EXPECT_EQ(lines[1]["points"].items().size(), 2);
  EXPECT_EQ(jsonOf({"compare", "project", "--baseline"})["schema"].string(),
            "benchwarmer.compare/v1");
  EXPECT_EQ(jsonOf({"compare", "1.2", "2.2"})["schema"].string(), "benchwarmer.compare-samples/v1");
}

}  // namespace
}  // namespace benchwarmer
