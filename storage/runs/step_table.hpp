#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/comparison/history_step.hpp"
#include "analysis/support/json.hpp"
#include "storage/database/database.hpp"

namespace benchwarmer {

// The step that leads to a run in history, and which runs were compared for it.
struct StoredStep : HistoryStep {
  std::string base;  // A commit.
  int baseNumber = 0;
  int headNumber = 0;
};

std::string writeStep(const StoredStep& step);
StoredStep readStep(json::View object);

// The index's rows on steps. `key` is a repository's.
class StepTable {
 public:
  using ByRun = std::unordered_map<int64_t, StoredStep>;

  explicit StepTable(Database& index) : index_(index) {}

  // Does nothing if the index no longer has the run.
  void save(int64_t runId, StoredStep step);
  std::optional<StoredStep> whole(int64_t runId);
  ByRun withoutItems(int64_t key);

  // By run: the steps in which something has that name afterwards, or had it before.
  std::unordered_multimap<int64_t, ItemStep> naming(int64_t key, const CostItem& item);

 private:
  StoredStep readTotals(const std::string& text);

  Database& index_;
};

}  // namespace benchwarmer
