#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "analysis/model/evidence.hpp"
#include "tests/fake_github/fake_github.hpp"
#include "tests/support/server_process.hpp"

namespace benchwarmer::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

inline const std::string kRepo = "acme/proofs";
inline const std::string kUnchanged = "Nothing got slower";
inline const std::string kSlower = "1 proof got slower";
inline constexpr double kUsualCost = 10'000;

// One module, in which `Example.slow`, on line 7, takes this many heartbeats.
Run runCosting(double heartbeats);
std::string artifactCosting(double heartbeats = kUsualCost);
// As the job would hand it over: with evidence against the base that it was given.
std::string artifactFrom(const fake::WorkflowRun& job, const Run& run, Evidence evidence = {});

fake::Files projectWith(const std::string& config);

// The real server as the App of `acme`, which has the Lean project kRepo. The tests play the people
// and the workflow runs. Helpers that take no repository mean kRepo.
class Conversation : public ::testing::Test {
 protected:
  void SetUp() override;
  void restart();

  // Waits until the deliveries so far have been handled and a few passes have gone by.
  void settle();
  // GitHub has seen no workflow run, check, comment or reaction of the App's.
  void expectNothingWasStarted();
  void awaitLog(const std::string& text);

  // Pushes, and lets the run of that commit finish. Returns the commit.
  std::string pushMeasured(const fake::Files& changes = {{"README", "measured"}},
                           double cost = kUsualCost, const std::string& message = "Change");
  void finish(const fake::WorkflowRun& job, double cost = kUsualCost);
  void finishRunOf(const std::string& sha, double cost = kUsualCost);

  int64_t say(int pull, const std::string& text, const std::string& author = "maintainer");
  // Says `!bench`, and gives the run that measures the head.
  fake::WorkflowRun bench(int pull, const std::string& repository = kRepo);
  std::string awaitReply(int pull, const std::string& text);
  std::vector<std::string> replies(int pull);

  // The commit's `count`th check, once it is completed.
  fake::CheckRun awaitCheck(const std::string& sha, size_t count = 1);
  size_t countCalls(const std::string& method, const std::string& partOfTarget);
  void awaitStatus(const std::string& path, int status);

  // Changes the bot's database while the server is stopped, which is how tests let time pass.
  void rewindLedger(const std::string& sql);

  fake::FakeGitHub github;
  ServerProcess server;
};

}  // namespace benchwarmer::testing
