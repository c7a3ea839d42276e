#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "storage/database/database.hpp"

namespace benchwarmer {

struct Job {
  std::string key;
  std::string kind;
  std::string payload;
  int64_t group = 0;  // No group can take up all the workers.
  int64_t lane = 0;   // Within its group.
};

// The queue's part on disk. Thread-safe; writes that arrive together share one flush.
class JobLog {
 public:
  explicit JobLog(const std::filesystem::path& file);

  // False if the key is known.
  bool add(const Job& job);
  // Drops the payload, and remembers the key for a week.
  void finish(const std::string& key);

  bool contains(const std::string& key);
  std::string payloadOf(const std::string& key);
  // In order, without their payloads.
  std::vector<Job> unfinished();

 private:
  struct Write {
    std::function<void()> statements;
    std::promise<void> done;
  };
  void write(std::function<void()> statements);

  Database database_;
  std::mutex waitingMutex_;
  std::vector<Write> waiting_;
  bool flushing_ = false;
  std::condition_variable flushed_;
};

}  // namespace benchwarmer
