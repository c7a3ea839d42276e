#pragma once

#include <memory>
#include <optional>

#include "analysis/comparison/comparison.hpp"
#include "storage/runs/run_store.hpp"

// Anyone can ask for a page, and a page of a large project takes hundreds of megabytes. So all work
// on whole runs takes turns, among runs of like size, and a small project never waits for a large.
namespace benchwarmer {

struct ComparedRuns {
  std::shared_ptr<const Artifact> base;
  std::shared_ptr<const Artifact> head;
  Comparison comparison;
};

// Take one before loading a run, and keep it for as long as anything made from the run. A thread
// holds one at a time.
class WorkTurn {
 public:
  // Waits. Throws http::Error 503 if too many are waiting already.
  explicit WorkTurn(const StoredRun& run, const std::optional<StoredRun>& other = std::nullopt);
  WorkTurn(const WorkTurn&) = delete;
  WorkTurn& operator=(const WorkTurn&) = delete;
  ~WorkTurn();

  // The latest comparisons are kept, so those who waited for the same one share it.
  std::shared_ptr<const ComparedRuns> compare(RunStore& store, const StoredRun& base,
                                              const StoredRun& head,
                                              const Thresholds& thresholds) const;

 private:
  struct Room;
  static Room& roomFor(int64_t entries);

  Room& room_;
};

}  // namespace benchwarmer
