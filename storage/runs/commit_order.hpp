#pragma once

#include <vector>

#include "storage/runs/records.hpp"

namespace benchwarmer {

// One point a commit, with its last run in `runs`, which are grouped by commit. A commit comes
// after its ancestors, whatever their clocks said; where ancestry is unknown, time decides.
std::vector<HistoryPoint> inCommitOrder(std::vector<StoredRun> runs,
                                        const std::vector<CommitFacts>& commits);

}  // namespace benchwarmer
