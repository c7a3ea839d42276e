#pragma once

#include <optional>
#include <string>

#include "analysis/report/reports.hpp"
#include "storage/runs/run_store.hpp"

namespace benchwarmer::bot {

struct Week {
  RunStore& store;
  const Repository& repository;
  std::string webUrl;              // Of the repository.
  std::optional<StoredRun> start;  // Nothing if nothing earlier was measured.
  StoredRun end;
  Thresholds thresholds;
};

// What changed and which commits did it, the trend, and then where the project stands.
report::Document describeWeek(const Week& week, report::Options options);

}  // namespace benchwarmer::bot
