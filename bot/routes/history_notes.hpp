#pragma once

#include <string>
#include <vector>

#include "storage/runs/records.hpp"

// What a reader must know to believe a point of the history, in a few words each.
namespace benchwarmer {

// For where the pull request's number is shown beside it.
std::string titleWithoutPull(const CommitFacts& commit);

// "spans 3 commits". Empty if the step to the point is one commit, as far as is known.
std::string describeSpan(const HistoryPoint& point);

// What failed, or was not measured or confirmed.
std::vector<std::string> notesOnTotals(const HistoryPoint& point);

}  // namespace benchwarmer
