#pragma once

#include <vector>

#include "storage/runs/records.hpp"

namespace benchwarmer {

// One point a commit. `runs` are grouped by commit, the latest last. A commit comes after its
// ancestors, whatever their clocks said; where ancestry is unknown, time decides, and then the
// order of upload. A point has the commit's latest run by the next point's method, or else its
// latest.
std::vector<HistoryPoint> inCommitOrder(std::vector<StoredRun> runs,
                                        const std::vector<CommitFacts>& commits);

}  // namespace benchwarmer
