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

// A delivery's id and payload, or "task".
std::string labelOf(const QueuedJob& job) {
  const auto* delivery = std::get_if<QueuedDelivery>(&job.work);
  return delivery != nullptr ? delivery->id + delivery->payload : "task";
}

class Queue : public ::testing::Test {
 protected:
  void open(QueueOptions options = {.firstRetry = std::chrono::milliseconds(1)}) {
    queue.emplace(folder.path() / "queue.db", options);
  }

  // Records the jobs that `work` lets through.
  void start(const JobQueue::Work& work = [](const QueuedJob&) {}) {
    queue->start([this, work](const QueuedJob& job) {
      work(job);
      const std::lock_guard lock(mutex);
      done.push_back(labelOf(job));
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
  EXPECT_TRUE(queue->add({"a", "", "1"}, {}));
  queue->add({"b", "", "2"}, {});
  queue->nudge({Task::Kind::checkTip}, {});
  open();
  start();
  EXPECT_THAT(awaitDone(2), ElementsAre("a1", "b2"));
  open();
  EXPECT_FALSE(queue->add({"a"}, {}));
  EXPECT_EQ(queue->size(), 0);
}

TEST_F(Queue, AFailingJobKeepsItsPlaceAtFirstAndThenStepsAside) {
  open();
  for (const char* key : {"flaky", "broken", "last"}) queue->add({key}, {});
  start([&](const QueuedJob& job) {
    if (labelOf(job) == "broken" || (labelOf(job) == "flaky" && ++tries < 4)) {
      throw std::runtime_error("no");
    }
  });
  EXPECT_THAT(awaitDone(2), ElementsAre("flaky", "last"));
  open();
  EXPECT_EQ(queue->size(), 1);
}

TEST_F(Queue, AJobThatWaitsHoldsNoWorker) {
  open({.workers = 1, .firstRetry = std::chrono::hours(1)});
  queue->add({"postponed"}, {0, 1});
  queue->add({"behind it"}, {0, 1});
  queue->add({"failed"}, {0, 2});
  queue->add({"free"}, {0, 3});
  start([](const QueuedJob& job) {
    if (labelOf(job) == "postponed") throw Postponed(std::chrono::hours(1));
    if (labelOf(job) == "failed") throw std::runtime_error("no");
  });
  EXPECT_THAT(awaitDone(1), ElementsAre("free"));
}

TEST_F(Queue, AGroupThatHangsLeavesWorkersForOthers) {
  open({.workers = 3});
  std::latch released(1);
  for (int lane = 0; lane < 5; ++lane) queue->add({std::to_string(lane)}, {1, lane});
  queue->add({"other"}, {2});
  start([&](const QueuedJob& job) {
    if (job.lane.group == 1) released.wait();
  });
  EXPECT_THAT(awaitDone(1), ElementsAre("other"));
  released.count_down();
  awaitDone(6);
}

TEST_F(Queue, EqualTasksMergeUnlessOneHasBegun) {
  const Task task{Task::Kind::watchRun, 7};
  open();
  for (int i = 0; i < 3; ++i) queue->nudge(task, {});
  queue->nudge({task.kind, task.subject + 1}, {});
  start([&](const QueuedJob& job) {
    if (++tries == 1) queue->nudge(task, job.lane);
  });
  ASSERT_TRUE(eventually([&] { return queue->size() == 0; }));
  EXPECT_EQ(tries, 3);
}

TEST_F(Queue, RacingAddsOfOneKeyRunItOnce) {
  open();
  start();
  std::vector<std::jthread> adders(8);
  for (std::jthread& adder : adders) {
    adder = std::jthread([&] {
      for (int i = 0; i < 25; ++i) tries += queue->add({std::to_string(i)}, {i, i}) ? 1 : 0;
    });
  }
  adders.clear();
  EXPECT_EQ(tries, 25);
  EXPECT_EQ(awaitDone(25).size(), 25);
}

}  // namespace
}  // namespace benchwarmer
