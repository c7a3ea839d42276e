#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "storage/database/database.hpp"
#include "storage/queue/job.hpp"

namespace benchwarmer {

// The queue's part on disk. Thread-safe; writes that arrive together share one flush.
class JobLog {
 public:
  explicit JobLog(const std::filesystem::path& file);

  // False if its id is known.
  bool add(const QueuedDelivery& delivery, Lane lane);
  // Drops the payload, and remembers the id for a week.
  void finish(const std::string& id);

  bool contains(const std::string& id);
  std::string payloadOf(const std::string& id);
  // In order, without their payloads.
  std::vector<QueuedJob> unfinished();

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
