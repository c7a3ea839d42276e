#pragma once

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "storage/queue/job_log.hpp"

namespace benchwarmer {

// Thrown by a job that may not go on before a known time. It does not count as a failure.
struct Postponed : std::exception {
  explicit Postponed(std::chrono::seconds delay) : wait(delay) {}
  std::chrono::seconds wait;
};

struct QueueOptions {
  int workers = 16;
  int workersPerGroup = 2;
  std::chrono::milliseconds firstRetry = std::chrono::seconds(1);  // Doubles, up to 256 times this.
};

// Runs each job at least once, so jobs must be safe to repeat. A lane's jobs run one at a time, in
// order. One that throws is tried again later, for three days; it holds up its lane for its first
// few tries only, and never a worker or another lane. Thread-safe.
class JobQueue {
 public:
  using Work = std::function<void(const QueuedJob&)>;

  // Jobs left from an earlier process are due at once.
  JobQueue(const std::filesystem::path& file, QueueOptions options = {});
  ~JobQueue();

  void start(Work work);
  // Waits for the jobs in hand.
  void stop();

  // Durable on return. Does nothing, and returns false, if its id was added in the past week.
  bool add(const QueuedDelivery& delivery, Lane lane);
  bool knows(const std::string& deliveryId) { return log_.contains(deliveryId); }

  // Merges with an equal task of the lane that has not begun.
  void nudge(Task task, Lane lane);

  size_t size() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    QueuedJob job;
    uint64_t order = 0;
    Clock::time_point addedAt = Clock::now();
    Clock::time_point dueAt;
    int failures = 0;

    bool isDelivery() const { return std::holds_alternative<QueuedDelivery>(job.work); }
  };
  struct Line {
    std::list<Entry> entries;
    const Entry* running = nullptr;
  };

  void append(QueuedJob job);
  Entry* nextDue(Clock::time_point& wakeAt);
  void serve();
  bool attempt(Entry& entry);

  const QueueOptions options_;
  JobLog log_;
  Work work_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Lane, Line> lanes_;
  std::map<int64_t, int> runningInGroup_;
  uint64_t appended_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace benchwarmer
