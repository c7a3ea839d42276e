#include <fmt/format.h>

#include "analysis/formats/part_files.hpp"
#include "analysis/sharing/inputs.hpp"
#include "analysis/support/text.hpp"
#include "bot/requests/calendar.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/runs/data_directory.hpp"
#include "tests/bot/conversations/conversation.hpp"
#include "tests/support/run_text.hpp"
#include "tests/support/server_samples.hpp"

// First looks and shards, with parts that the tests make up.
namespace benchwarmer::testing {
namespace {

constexpr int kShards = 3;
constexpr int kUsers = 60;

// `Low`, and many slow modules that import it.
benchwarmer::Run wideProject(int costOfLast = 1000) {
  std::string text = "Low 1s low=1000";
  for (int i = 10; i < 10 + kUsers; ++i) {
    text += fmt::format("\nUser{} 30s <Low proof{}={}", i, i, i == 9 + kUsers ? costOfLast : 1000);
  }
  benchwarmer::Run run = runFromText(text);
  run.machine.cores = 1;
  return run;
}

class Sharing : public Conversation {
 protected:
  void SetUp() override {
    Conversation::SetUp();
    base = github.push(kRepo, {{"benchwarmer.toml", "max-runners = 3\ngate = '5%'"}});
    benchwarmer::Run run = wideProject();
    run.cacheDigest = digest;
    github.saveCache(kRepo, "benchwarmer/acme/proofs/" + digest);
    github.finish(github.awaitDispatch(base), archiveOf(run));
    awaitCheck(base);
    pull = github.openPull(kRepo, {.changes = {{run.modules[0].path, "-- changed"}}});
    head = github.head(kRepo, pull);
  }

  // By their mode.
  std::map<std::string, fake::WorkflowRun> awaitJobs(int count) {
    std::map<std::string, fake::WorkflowRun> jobs;
    while (std::ssize(jobs) < count) {
      const fake::WorkflowRun job = github.awaitDispatch();
      jobs[job.inputs.at("mode")] = job;
    }
    return jobs;
  }

  std::map<std::string, fake::WorkflowRun> ask() {
    say(pull, "!bench");
    return awaitJobs(kShards + 1);
  }

  // Every module writes what it was expected to, unless `surprise` says that `Low` does not.
  static Part partFor(const fake::WorkflowRun& job, bool surprise = false) {
    const std::vector<std::string_view> words = split(job.inputs.at("mode"), ' ');
    const benchwarmer::Run whole = wideProject(5000);
    Part part{{whole, {.base = job.inputs.at("base")}}, parseShard(words.at(1))};
    if (words.size() > 2) part.again = {std::string(words[2])};
    part.run.modules.clear();
    const ImportGraph graph = importGraphOf(whole);
    InputDigests inputs(whole, graph);
    for (const size_t i : graph.order) {
      const Module& module = whole.modules[i];
      const Products offered{1, 1, 1, 1};
      const Provenance provenance{inputs.of(i), surprise && i == 0 ? Products{2, 2, 2, 2} : offered,
                                  offered};
      inputs.settle(i, offered);
      part.wholeRun.push_back(module.name);
      if (static_cast<int>(i) % part.shard.count + 1 != part.shard.number) continue;
      part.run.modules.push_back(module);
      part.provenance[module.name] = provenance;
    }
    std::ranges::sort(part.wholeRun);
    std::ranges::sort(part.run.modules, {}, &Module::name);
    return part;
  }

  void finishShard(const fake::WorkflowRun& job, bool surprise = false) {
    ASSERT_EQ(github.finish(job, archiveOf(toPartFiles(partFor(job, surprise)))).status, 200);
  }

  static std::string firstLook() {
    FirstLook look{wideProject()};
    for (const Module& module : look.run.modules) {
      if (module.name != "Low") look.downstream.push_back({module.name, false, true});
    }
    return archiveOf(toFirstLookFiles(look));
  }

  size_t partsOnDisk() const {
    return filesBelow(stateDirectory(server.dataDirectory()) / "parts", ".tgz").size();
  }

  size_t runsOfHead() const {
    return filesBelow(server.dataDirectory() / kRepo / head, ".gz").size();
  }

  const std::string digest = std::string(64, 'a');
  std::string base;
  std::string head;
  int pull = 0;
};

TEST_F(Sharing, AFirstLookGivesWayToTheMergedReportThroughARestartAndALostShard) {
  const auto jobs = ask();
  EXPECT_EQ(jobs.at("changes 1/3").inputs.at("cache_digests"), digest);
  EXPECT_EQ(jobs.at("changes 1/3").inputs.at("trusted"), "false");
  github.finish(jobs.at("first-look"), firstLook());
  EXPECT_THAT(awaitReply(pull, "provisional"), HasSubstr("on 3 runners"));
  finishShard(jobs.at("changes 1/3"));
  restart();
  github.conclude(jobs.at("changes 2/3").id, "failure");
  finishShard(jobs.at("changes 3/3"));
  const fake::WorkflowRun again = awaitJobs(1).at("changes 2/3");
  settle();
  EXPECT_EQ(github.state().checks.back().status, "in_progress");
  EXPECT_EQ(runsOfHead(), 0);

  finishShard(again);
  EXPECT_EQ(awaitCheck(head).conclusion, "failure");
  EXPECT_THAT(replies(pull), ElementsAre(AllOf(HasSubstr("proof69"), Not(HasSubstr("⏳")))));
  EXPECT_EQ(runsOfHead(), 1);
  EXPECT_TRUE(eventually([&] { return partsOnDisk() == 0; }));
  EXPECT_THAT(server.get("/-/api/repositories/acme/proofs/runs?q=" + head).body,
              HasSubstr(R"("trusted":false)"));
}

TEST_F(Sharing, ALateFirstLookChangesNothingAndTheReportKeepsAShardsProfile) {
  const auto jobs = ask();
  Part traced = partFor(jobs.at("changes 1/3"));
  traced.evidence.traces = {{"Low"}};
  std::vector<ArtifactFile> files = toPartFiles(traced);
  files.push_back({profilePathInArtifact("Low"), R"({"meta": "of a shard"})"});
  github.finish(jobs.at("changes 1/3"), archiveOf(files));
  finishShard(jobs.at("changes 2/3"));
  finishShard(jobs.at("changes 3/3"));
  const std::string report = awaitReply(pull, "proof69");
  github.awaitRuns();
  EXPECT_EQ(github.state().runs.at(jobs.at("first-look").id).conclusion, "cancelled");
  github.upload(jobs.at("first-look"), firstLook());
  settle();
  EXPECT_THAT(replies(pull), ElementsAre(report));
  EXPECT_EQ(partsOnDisk(), 0);
  EXPECT_EQ(readArtifactFile(server.dataDirectory() / kRepo / head / "1.tar.gz",
                             profilePathInArtifact("Low")),
            R"({"meta": "of a shard"})");
}

TEST_F(Sharing, AShardThatKeepsFailingGivesNoVerdictAndABadFirstLookIsIgnored) {
  const auto jobs = ask();
  github.finish(jobs.at("first-look"), "no archive");
  finishShard(jobs.at("changes 1/3"));
  finishShard(jobs.at("changes 3/3"));
  github.finish(jobs.at("changes 2/3"), archiveOf(wideProject()));
  Part unstarted{.shard = {2, 3}};
  unstarted.run.failure = "The disk is full.";
  github.finish(awaitJobs(1).at("changes 2/3"), archiveOf(toPartFiles(unstarted)));
  github.conclude(awaitJobs(1).at("changes 2/3").id, "cancelled");
  EXPECT_THAT(awaitReply(pull, "there is no verdict"), HasSubstr("share 2 of 3"));
  EXPECT_EQ(awaitCheck(head).conclusion, "failure");
  EXPECT_EQ(runsOfHead(), 0);
}

TEST_F(Sharing, ProductsThatChangeBringAFurtherRoundAndAtLastOneOrdinaryJob) {
  auto jobs = ask();
  jobs.erase("first-look");
  for (int round = 1; round <= 3; ++round) {
    if (round > 1) jobs = awaitJobs(kShards);
    EXPECT_EQ(jobs.begin()->first, round == 1 ? "changes 1/3" : "changes 1/3 Low");
    for (const auto& [mode, job] : jobs) finishShard(job, true);
  }
  const fake::WorkflowRun whole = awaitJobs(1).at("");
  github.finish(whole, artifactFrom(whole, wideProject()));
  EXPECT_EQ(awaitCheck(head).conclusion, "success");
}

TEST_F(Sharing, AskingAgainKeepsTheShardsAndCancellingStopsThem) {
  const auto jobs = ask();
  finishShard(jobs.at("changes 1/3"));
  say(pull, "!bench");
  awaitReply(pull, "superseded");
  settle();
  EXPECT_EQ(countCalls("POST", "/dispatches"), 1 + jobs.size());
  EXPECT_EQ(countCalls("POST", "/cancel"), 0);
  EXPECT_EQ(partsOnDisk(), 1);
  say(pull, "!bench cancel");
  github.awaitRuns();
  EXPECT_TRUE(eventually([&] { return partsOnDisk() == 0; }));
}

TEST_F(Sharing, APushASmallChangeAndABaseWhoseCacheIsGoneAreOneJobEach) {
  const int small = github.openPull(kRepo, {.changes = {{wideProject().modules[1].path, "--"}}});
  EXPECT_EQ(bench(small).inputs.at("mode"), "");
  const std::string pushed = github.push(kRepo, {{wideProject().modules[0].path, "--"}});
  EXPECT_EQ(github.awaitDispatch(pushed).inputs.at("mode"), "");
  github.edit([](fake::State& state) { state.cacheKeys.clear(); });
  EXPECT_EQ(bench(pull).inputs.at("mode"), "");
  settle();
  EXPECT_THAT(github.state().runs, SizeIs(4));
}

TEST_F(Sharing, TheWeeklyRunIsSharedAndTrusted) {
  rewindLedger(
      fmt::format("UPDATE branches SET unreported_since = unreported_since - {0}, "
                  "weekly_due_at = weekly_due_at - {0}",
                  2 * bot::kSecondsInWeek));
  const auto jobs = awaitJobs(kShards);
  EXPECT_EQ(jobs.at("weekly 3/3").inputs.at("trusted"), "true");
  EXPECT_EQ(jobs.at("weekly 3/3").inputs.at("cache_digests"), digest);
  for (const auto& [mode, job] : jobs) finishShard(job);
  github.waitUntil("the weekly issue", [](const fake::State& state) {
    return state.issues.back().body.find("proof69") != std::string::npos;
  });
  EXPECT_THAT(server.get("/-/api/repositories/acme/proofs/runs?q=" + base).body,
              AllOf(HasSubstr(R"("run":2)"), Not(HasSubstr(R"("trusted":false)"))));
}

class OwnCache : public Conversation {
 protected:
  void SetUp() override {
    Conversation::SetUp();
    github.createRepository(kLibrary, [] {
      fake::Files files = fake::leanProjectFiles();
      files["lake-manifest.json"] = R"({"packages": [], "name": "mathlib"})";
      return files;
    }());
    pull = github.openPull(kLibrary);
  }

  static benchwarmer::Run reached(double cost) {
    benchwarmer::Run run = runCosting(cost);
    run.modulesLeftOut = 8000;
    return run;
  }

  static constexpr const char* kLibrary = "acme/mathlib";
  int pull = 0;
};

TEST_F(OwnCache, WithNoBaseRunOneJobBringsBothSidesWhichServeNoOtherRequest) {
  for (int asked = 1; asked <= 2; ++asked) {
    const fake::WorkflowRun job = bench(pull, kLibrary);
    EXPECT_EQ(job.inputs.at("mode"), "reach");
    std::vector<ArtifactFile> files =
        toArtifactFiles(reached(2 * kUsualCost), {.base = job.inputs.at("base")});
    files.push_back(toArtifactFiles(reached(kUsualCost), {}, kOwnBaseFile).at(0));
    github.finish(job, archiveOf(files));
    EXPECT_THAT(awaitCheck(job.inputs.at("sha"), asked).title, HasSubstr(kSlower));
    EXPECT_THAT(github.state().runs, SizeIs(asked));
  }
}

TEST_F(OwnCache, AJobThatBringsNoBaseIsNeverComparedInPartWithAWholeOne) {
  const fake::WorkflowRun partial = bench(pull, kLibrary);
  github.finish(partial, artifactFrom(partial, reached(kUsualCost)));
  github.awaitComment(kLibrary, pull, "lacks the same part of its base");

  finish(bench(pull, kLibrary), 2 * kUsualCost);
  finishRunOf(github.tip(kLibrary));
  github.awaitComment(kLibrary, pull, kSlower);
}

}  // namespace
}  // namespace benchwarmer::testing
