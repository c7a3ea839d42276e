#include "config/repository_config.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace benchwarmer {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kEveryKey = R"(project = "./proofs/"
targets = ["Verify", "Extra"]
prepare = "lake build Aeneas"
threshold = "3.5 %"
floor = 250
gate = 5
budget = "0.5%"
confirm-seconds = 60
enabled = false
every-pull-request = true
runs-on = ["self-hosted", "big"]
forks-run-on = "sandboxed"
max-runners = 20
share-after-seconds = 300
weekly = "fri 17:30 UTC"

[[benchmark]]
name = "parse"
command = "lake exe bench"
samples = 9
)";

std::string complaintAbout(std::string_view toml) {
  try {
    parseRepositoryConfig(toml);
  } catch (const ConfigError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(RepositoryConfig, ReadsEveryKey) {
  const RepositoryConfig expected{.project = "proofs",
                                  .targets = {"Verify", "Extra"},
                                  .prepare = {"lake build Aeneas"},
                                  .threshold = 0.035,
                                  .floorHeartbeats = 250,
                                  .gate = 0.05,
                                  .budget = 0.005,
                                  .confirmSeconds = 60,
                                  .benchmarks = {{"parse", {"sh", "-c", "lake exe bench"}, 9, 1}},
                                  .enabled = false,
                                  .everyPullRequest = true,
                                  .runsOn = {"self-hosted", "big"},
                                  .forksRunOn = {"sandboxed"},
                                  .maxRunners = 20,
                                  .shareAfterSeconds = 300,
                                  .weeklyMinute = (4 * 24 + 17) * 60 + 30};
  EXPECT_EQ(parseRepositoryConfig(kEveryKey), expected);
  EXPECT_EQ(parseRepositoryConfig(formatRepositoryConfig(expected)), expected);
  EXPECT_EQ(parseRepositoryConfig(formatRepositoryConfig({}), expected), RepositoryConfig{});
  EXPECT_EQ(parseRepositoryConfig(""), RepositoryConfig{});
}

TEST(RepositoryConfig, AFileSavedOnWindowsReadsTheSame) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : kEveryKey) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(parseRepositoryConfig(saved), parseRepositoryConfig(kEveryKey));
  EXPECT_THAT(parseRepositoryConfig("prepare = '''\r\na\r\nb'''").prepare, ElementsAre("a\nb"));
}

TEST(RepositoryConfig, OverridesOnlyWhatItNames) {
  const RepositoryConfig config =
      parseRepositoryConfig("gate = false\nweekly = false", parseRepositoryConfig(kEveryKey));
  EXPECT_FALSE(config.gate);
  EXPECT_FALSE(config.weeklyMinute);
  EXPECT_EQ(config.floorHeartbeats, 250);
  EXPECT_FALSE(parseRepositoryConfig("floor = 'Auto'", config).floorHeartbeats);
}

TEST(RepositoryConfig, MistakesAreNamedWithTheirLine) {
  EXPECT_EQ(complaintAbout("\ntreshold = 2"),
            "benchwarmer.toml, line 2: unknown key 'treshold'. Did you mean 'threshold'?");
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"Runs_On = 'a'", "Did you mean 'runs-on'?"},
      {"colour = 1", "line 1: unknown key 'colour'"},
      {"\n\nfloor = '100'", "line 3: 'floor' must be a number"},
      {"floor = nan", "'floor' must be a number"},
      {"gate = 0.05", R"("0.05%" or "5%")"},
      {"budget = '0.05'", R"("0.05%" or "5%")"},
      {"[[benchmark]]\nsamples = 1001", "line 2: 'samples' must be a whole number from 1 to 1000"},
      {"[[benchmark]]\nname = '" + std::string(201, 'a') + "'", "at most 200 bytes"},
      {"gate = true", "must be a percentage"},
      {"gate = 5%", "line 1"},
      {"gate = “5%”", "line 1"},
      {"é = 1", "line 1"},
      {"[[[benchmark]]", "line 1"},
      {"targets = [\n'A',\n3]", "line 3: 'targets' must be text"},
      {"runs-on = []", "at least one"},
      {"project = '../other'", "a folder of the repository"},
      {"max-runners = 0", "from 1 to 256"},
      {"weekly = 'Monday 25:00'", "a day and a time"},
      {"weekly = 'Monday 6:00 pm'", "a day and a time"},
      {"[benchmark]\nname = 'a'", "double brackets"},
      {"[[benchmark]]\nname = 'a'", "needs a 'name' and a 'command'"},
      {"[[benchmark]]\nthreshold = 2", "go above the first [[benchmark]]"},
      {std::string("g\0a\0", 4), "UTF-8"},
      {std::string(3000, '.'), "too large"},
      {std::string(40'000, '#'), "too large"}};
  for (const auto& [toml, complaint] : mistakes) {
    EXPECT_THAT(complaintAbout(toml), HasSubstr(complaint)) << toml;
  }
}

TEST(RepositoryConfig, RefusesMoreBenchmarksThanARunMayHold) {
  std::string toml;
  const auto add = [&](int number) {
    toml += "[[benchmark]]\ncommand = 'true'\nname = '" + std::to_string(number) + "'\n";
  };
  for (int number = 0; number < 200; ++number) add(number);
  EXPECT_EQ(complaintAbout(toml), "accepted");
  add(200);
  EXPECT_THAT(complaintAbout(toml), HasSubstr("line 601: there may be 200 benchmarks at most"));
}

RC_GTEST_PROP(RepositoryConfig, ADamagedFileIsReadOrRefusedByName, (size_t place, char letter)) {
  std::string damaged(kEveryKey);
  damaged[place % damaged.size()] = letter;
  const std::string outcome = complaintAbout(damaged);
  RC_ASSERT(outcome == "accepted" || outcome.starts_with("benchwarmer.toml"));
}

RC_GTEST_PROP(RepositoryConfig, AnyCommandSurvivesFormatting, ()) {
  const auto command = *rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127));
  const RepositoryConfig config{.prepare = {"é" + command}};
  RC_ASSERT(parseRepositoryConfig(formatRepositoryConfig(config)) == config);
}

}  // namespace
}  // namespace benchwarmer
