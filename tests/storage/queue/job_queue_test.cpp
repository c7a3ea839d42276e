#include "storage/queue/job_queue.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>

#include "storage/system/files.hpp"
#include "tests/support/server_process.hpp"

namespace benchwarmer {
namespace {

using ::testing::ElementsAre;
using testing::eventually;

class Queue : public ::testing::Test {
 protected:
  void open(QueueOptions options = {.firstRetry = std::chrono::milliseconds(1)}) {
    queue.emplace(folder.path() / "queue.db", options);
  }

  // Records the jobs that `work` lets through.
  void start(const JobQueue::Work& work = [](const Job&) {}) {
    queue->start([this, work](const Job& job) {
      work(job);
      const std::lock_guard lock(mutex);
      done.push_back(job.key + job.payload);
    });
  }

  std::vector<std::string> awaitDone(size_t count) {
    std::vector<std::string> seen;
    EXPECT_TRUE(eventually([&] {
      const std::lock_guard lock(mutex);
      seen = done;
      return seen.size() >= count;
    }));
    return seen;
  }

  TemporaryDirectory folder;
  std::mutex mutex;
  std::vector<std::string> done;
  std::atomic<int> tries = 0;
  std::optional<JobQueue> queue;
};

TEST_F(Queue, ResumesInOrderAndRemembersKeys) {
  open();
  EXPECT_TRUE(queue->add({"a", "", "1"}));
  queue->add({"b", "", "2"});
  queue->nudge({"forgotten"});
  open();
  start();
  EXPECT_THAT(awaitDone(2), ElementsAre("a1", "b2"));
  open();
  EXPECT_FALSE(queue->add({"a"}));
  EXPECT_EQ(queue->size(), 0);
}

TEST_F(Queue, AFailingJobKeepsItsPlaceAtFirstAndThenStepsAside) {
  open();
  for (const char* key : {"flaky", "broken", "last"}) queue->add({key});
  start([&](const Job& job) {
    if (job.key == "broken" || (job.key == "flaky" && ++tries < 4)) throw std::runtime_error("no");
  });
  EXPECT_THAT(awaitDone(2), ElementsAre("flaky", "last"));
  open();
  EXPECT_EQ(queue->size(), 1);
}

TEST_F(Queue, AJobThatWaitsHoldsNoWorker) {
  open({.workers = 1, .firstRetry = std::chrono::hours(1)});
  queue->add({.key = "postponed", .lane = 1});
  queue->add({.key = "behind it", .lane = 1});
  queue->add({.key = "failed", .lane = 2});
  queue->add({.key = "free", .lane = 3});
  start([](const Job& job) {
    if (job.key == "postponed") throw Postponed(std::chrono::hours(1));
    if (job.key == "failed") throw std::runtime_error("no");
  });
  EXPECT_THAT(awaitDone(1), ElementsAre("free"));
}

TEST_F(Queue, AGroupThatHangsLeavesWorkersForOthers) {
  open({.workers = 3});
  std::latch released(1);
  for (int lane = 0; lane < 5; ++lane) queue->add({std::to_string(lane), "", "", 1, lane});
  queue->add({.key = "other", .group = 2});
  start([&](const Job& job) {
    if (job.group == 1) released.wait();
  });
  EXPECT_THAT(awaitDone(1), ElementsAre("other"));
  released.count_down();
  awaitDone(6);
}

TEST_F(Queue, NudgesMergeUnlessTheJobHasBegun) {
  open();
  for (int i = 0; i < 3; ++i) queue->nudge({"again"});
  start([&](const Job& job) {
    if (++tries == 1) queue->nudge(job);
  });
  ASSERT_TRUE(eventually([&] { return queue->size() == 0; }));
  EXPECT_EQ(tries, 2);
}

TEST_F(Queue, RacingAddsOfOneKeyRunItOnce) {
  open();
  start();
  std::vector<std::jthread> adders(8);
  for (std::jthread& adder : adders) {
    adder = std::jthread([&] {
      for (int i = 0; i < 25; ++i) tries += queue->add({std::to_string(i), "", "", i, i}) ? 1 : 0;
    });
  }
  adders.clear();
  EXPECT_EQ(tries, 25);
  EXPECT_EQ(awaitDone(25).size(), 25);
}

}  // namespace
}  // namespace benchwarmer
