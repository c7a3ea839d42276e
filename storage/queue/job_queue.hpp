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
  using Work = std::function<void(const Job&)>;

  // Jobs left from an earlier process are due at once.
  JobQueue(const std::filesystem::path& file, QueueOptions options = {});
  ~JobQueue();

  void start(Work work);
  // Waits for the jobs in hand.
  void stop();

  // Durable on return. Does nothing, and returns false, if the key was added in the past week.
  bool add(const Job& job);
  bool knows(const std::string& key) { return log_.contains(key); }

  // For work that its owner would ask for again after a restart: it is kept in memory only, and
  // merges with a job of the same key that has not begun.
  void nudge(Job job);

  size_t size() const;

 private:
  using Clock = std::chrono::steady_clock;
  using LaneId = std::pair<int64_t, int64_t>;

  struct Entry {
    Job job;
    bool durable = false;
    uint64_t order = 0;
    Clock::time_point addedAt = Clock::now();
    Clock::time_point dueAt;
    int failures = 0;
  };
  struct Lane {
    std::list<Entry> entries;
    const Entry* running = nullptr;
  };

  void append(Job job, bool durable);
  Entry* nextDue(Clock::time_point& wakeAt);
  void serve();
  bool attempt(Entry& entry);

  const QueueOptions options_;
  JobLog log_;
  Work work_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::map<LaneId, Lane> lanes_;
  std::map<int64_t, int> runningInGroup_;
  uint64_t appended_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace benchwarmer
